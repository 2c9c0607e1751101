//! Cuts a text into documents the way kubectl does: before any YAML is parsed.

use manifix_diagnostic::Span;
use serde::de::IgnoredAny;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// The span of each document, without separators. A malformed separator stays with the document that it opens.
pub fn split_documents(text: &str) -> Vec<Span> {
    let mut documents = Vec::new();
    let yaml_start = split_json(text, &mut documents);
    split_yaml(text, yaml_start, &mut documents);
    documents.retain(|document| !document.of(text).trim_ascii().is_empty());
    for document in &mut documents {
        document.start = after_byte_order_mark(text, document.start);
    }
    documents
}

/// Adds the JSON objects at the start of `text`, which need no separators, and returns where they end.
fn split_json(text: &str, documents: &mut Vec<Span>) -> usize {
    let json_start = after_byte_order_mark(text, 0);
    let mut values = serde_json::Deserializer::from_str(&text[json_start..]).into_iter::<IgnoredAny>();
    let mut start = json_start;
    while text[start..].trim_ascii_start().starts_with('{') {
        let Some(Ok(_)) = values.next() else { break };
        let end = json_start + values.byte_offset();
        documents.push(Span::new(start, end));
        start = end;
    }
    start
}

/// Adds what lies between the separators from `from` on, even if it is blank.
fn split_yaml(text: &str, from: usize, documents: &mut Vec<Span>) {
    let mut start = from;
    for separator in separator_offsets(text, from) {
        documents.push(Span::new(start, separator));
        let line = text[separator..].split_inclusive('\n').next().unwrap_or_default();
        start = if is_bad_separator(line) {
            separator
        } else {
            separator + line.len()
        };
    }
    documents.push(Span::new(start, text.len()));
}

/// Where each line starts that starts with `---`, taking `from` for the start of a line.
fn separator_offsets(text: &str, from: usize) -> Vec<usize> {
    let rest = &text[from..];
    let mut offsets = Vec::new();
    if rest.starts_with("---") {
        offsets.push(from);
    }
    for (line_break, _) in rest.match_indices("\n---") {
        offsets.push(from + line_break + 1);
    }
    offsets
}

fn after_byte_order_mark(text: &str, offset: usize) -> usize {
    if text[offset..].starts_with(BYTE_ORDER_MARK) {
        offset + BYTE_ORDER_MARK.len_utf8()
    } else {
        offset
    }
}

/// Whether `line` is `---` followed by more than a comment, which kubectl refuses.
pub(crate) fn is_bad_separator(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("---") else {
        return false;
    };
    let rest = rest.trim();
    !rest.is_empty() && !rest.starts_with('#')
}
