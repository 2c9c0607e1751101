//! The place that `yaml: line N` means.

use manifix_yaml::{Document, outline, split_documents};

use super::Candidate;

/// kubectl counts from the start of a document, and names the line before the fault as often as the fault's own.
/// So the parser's own error is the better guide, and the number only tells documents apart.
pub(super) fn candidates(text: &str, line: Option<usize>) -> Vec<Candidate> {
    let candidate = |document| match Document::parse(text, document) {
        Err(error) => {
            let own = text[document.start..error.span.start.max(document.start)]
                .matches('\n')
                .count()
                + 1;
            Some((
                line.map_or(0, |line| line.abs_diff(own)),
                Candidate {
                    span: error.span,
                    doubt: 0,
                },
            ))
        }
        Ok(_) => {
            let numbered = outline::lines(document.of(text)).nth(line?.checked_sub(1)?)?;
            Some((
                usize::MAX,
                Candidate {
                    span: numbered.content_span().shifted(document.start),
                    doubt: 1,
                },
            ))
        }
    };
    let mut candidates: Vec<_> = split_documents(text).into_iter().filter_map(candidate).collect();
    candidates.sort_by_key(|&(distance, _)| distance);
    candidates.into_iter().map(|(_, candidate)| candidate).collect()
}
