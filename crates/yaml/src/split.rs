//! Cuts a text into documents the way kubectl does: before any YAML is parsed.

use manifix_diagnostic::Span;
use serde::de::IgnoredAny;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The span of each document, without separators. A malformed separator stays with the document that it opens.
pub fn split_documents(text: &str) -> Vec<Span> {
    let mut documents = Vec::new();
    let mut start = split_json(text, &mut documents);
    let first = start;
    let later_lines = text[first..].match_indices("\n---").map(|(found, _)| first + found + 1);
    for offset in text[first..]
        .starts_with("---")
        .then_some(first)
        .into_iter()
        .chain(later_lines)
    {
        let line = text[offset..].split_inclusive('\n').next().unwrap_or_default();
        documents.push(Span::new(start, offset));
        start = if is_bad_separator(line) {
            offset
        } else {
            offset + line.len()
        };
    }
    documents.push(Span::new(start, text.len()));
    documents.retain(|span| !span.of(text).trim_ascii().is_empty());
    documents
        .into_iter()
        .map(|span| Span::new(after_byte_order_mark(text, span.start), span.end))
        .collect()
}

/// Takes the JSON values at the start of `text`, which need no separators, and returns where they end.
fn split_json(text: &str, documents: &mut Vec<Span>) -> usize {
    let start = after_byte_order_mark(text, 0);
    let mut end = start;
    if text[start..].trim_ascii_start().starts_with('{') {
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
        while text[end..].trim_ascii_start().starts_with('{') && matches!(values.next(), Some(Ok(_))) {
            documents.push(Span::new(end, start + values.byte_offset()));
            end = start + values.byte_offset();
        }
    }
    end
}

fn after_byte_order_mark(text: &str, offset: usize) -> usize {
    offset
        + if text[offset..].starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len_utf8()
        } else {
            0
        }
}

pub(crate) fn is_bad_separator(line: &str) -> bool {
    line.strip_prefix("---")
        .map(str::trim)
        .is_some_and(|rest| !rest.is_empty() && !rest.starts_with('#'))
}
