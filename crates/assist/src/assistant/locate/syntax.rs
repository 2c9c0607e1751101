//! Lists the places that `yaml: line N` may refer to.

use manifix_diagnostic::Span;
use manifix_yaml::{Document, outline, split_documents};

use super::candidates::Candidate;

/// At most one candidate for each document, likeliest first.
///
/// kubectl counts from the start of a document, and names the line before the fault as often as the fault's own.
/// So our parser's error is the better guide, and `reported_line` only tells documents apart.
pub(super) fn candidates(text: &str, reported_line: Option<usize>) -> Vec<Candidate> {
    // Each candidate, with how many lines it is from the reported one.
    let mut by_distance = Vec::new();
    for document in split_documents(text) {
        if let Err(error) = Document::parse(text, document) {
            let error_line = line_number(text, document, error.span.start);
            let distance = reported_line.map_or(0, |line| line.abs_diff(error_line));
            by_distance.push((distance, Candidate::new(error.span, 0)));
        } else if let Some(span) = reported_line.and_then(|line| line_content(text, document, line)) {
            // The document parses, so the reported line is only a last resort.
            by_distance.push((usize::MAX, Candidate::new(span, 1)));
        }
    }
    by_distance.sort_by_key(|&(distance, _)| distance);
    by_distance.into_iter().map(|(_, candidate)| candidate).collect()
}

/// The line of `offset`, counting from 1 at the start of `document`.
fn line_number(text: &str, document: Span, offset: usize) -> usize {
    let before = &text[document.start..offset.max(document.start)];
    before.matches('\n').count() + 1
}

/// The content of a line, counting from 1 at the start of `document`.
fn line_content(text: &str, document: Span, number: usize) -> Option<Span> {
    let index = number.checked_sub(1)?;
    let line = outline::lines(document.of(text)).nth(index)?;
    Some(line.content_span().shifted(document.start))
}
