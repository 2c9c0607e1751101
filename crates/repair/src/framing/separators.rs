//! A `---` that is malformed or missing.

use manifix_diagnostic::{Diagnostic, Edit, Span};
use manifix_yaml::outline::Line;

use super::strays::Role;
use super::{HEADER, key};
use crate::rules::bad_separator;
use crate::splice::Splicer;

pub(super) fn faults(splicer: Splicer, lines: &[Line], roles: &[Role], margin: usize) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    // The keys of the header that the current object has had.
    let mut header = Vec::new();
    for (index, line) in lines
        .iter()
        .enumerate()
        .filter(|&(index, _)| roles[index] == Role::Manifest)
    {
        let span = line.content_span();
        let opens_object =
            |next: &Line| matches!(key(next), Some("apiVersion" | "kind")) && next.indent.len() <= margin;
        let is_before_object = lines.get(index + 1).is_some_and(opens_object);
        if let Some(edit) = malformed(line, is_before_object, splicer.style.newline) {
            header.clear();
            faults.push(bad_separator::malformed().at(span, vec![edit]));
        } else if let Some(name) = key(line).filter(|name| line.indent.len() <= margin && HEADER.contains(name)) {
            if header.contains(&name) && starts_header(&lines[index..], margin) {
                header.clear();
                faults.push(bad_separator::missing().at(span, vec![splicer.separator_above(span.start)]));
            }
            header.push(name);
        }
    }
    faults
}

/// The edit that leaves three dashes alone on their line, if this line is a try at that.
fn malformed(line: &Line, is_before_object: bool, newline: &str) -> Option<Edit> {
    let (content, span, is_flush) = (line.content, line.content_span(), line.indent.is_empty());
    if content == "---" && is_flush {
        None
    } else if is_dashes(content) && (is_before_object || is_flush) {
        Some(Edit::replace(Span::new(line.start, span.end), "---"))
    } else if let Some(rest) = content.strip_prefix("---").map(str::trim_start)
        && is_flush
        && starts_object(rest)
    {
        Some(Edit::replace(Span::new(span.start + 3, span.end - rest.len()), newline))
    } else {
        // A longer run of dashes ends a certificate or a key.
        let ends_in_separator = content.ends_with("---") && !content.ends_with("----");
        (ends_in_separator && is_before_object).then(|| Edit::insert(span.end - 3, newline))
    }
}

fn is_dashes(content: &str) -> bool {
    content != "-" && content.chars().all(|c| matches!(c, '-' | '–' | '—' | '－' | '−' | '_'))
}

fn starts_object(text: &str) -> bool {
    text.starts_with("apiVersion:") || text.starts_with("kind:") || text.starts_with('{')
}

/// Whether the next three outermost lines open an object. In flattened text, a reference has two of them.
fn starts_header(lines: &[Line], margin: usize) -> bool {
    let keys: Vec<_> = lines
        .iter()
        .filter(|line| line.indent.len() <= margin)
        .take(HEADER.len())
        .filter_map(key)
        .collect();
    HEADER.iter().all(|name| keys.contains(name))
}
