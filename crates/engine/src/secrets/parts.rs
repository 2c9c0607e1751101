//! Cuts a text into the objects that were meant, which are not always the documents that kubectl would read.

use manifix_diagnostic::Span;
use manifix_yaml::split_documents;

use super::evidence::key_and_value;

/// Without the separators.
pub(super) fn split(text: &str) -> Vec<Span> {
    let mut documents = Vec::<Span>::new();
    for span in split_documents(text) {
        match documents.last_mut() {
            // `-----BEGIN` at the margin separates nothing.
            Some(last) if last.end == span.start && span.of(text).starts_with("----") => last.end = span.end,
            _ => documents.push(span),
        }
    }
    let mut parts = Vec::new();
    for document in documents {
        let mut start = document.start;
        for cut in missing_separators(document.of(text)) {
            parts.push(Span::new(start, document.start + cut));
            start = document.start + cut;
        }
        parts.push(Span::new(start, document.end));
    }
    parts
}

/// Where a further object starts: at the first key that repeats, if `apiVersion` or `kind` repeats too.
fn missing_separators(document: &str) -> Vec<usize> {
    const FIRST_KEYS: [&str; 6] = ["apiVersion", "kind", "metadata", "data", "stringData", "type"];
    let (mut cuts, mut seen, mut since_repeat) = (Vec::new(), Vec::new(), Vec::new());
    let mut first_repeat = None;
    for (offset, line) in top_lines(document) {
        let (key, _) = key_and_value(line);
        if !FIRST_KEYS.contains(&key) {
            continue;
        }
        let repeats = seen.contains(&key);
        if repeats {
            first_repeat.get_or_insert(offset);
        } else {
            seen.push(key);
        }
        if first_repeat.is_some() && !since_repeat.contains(&key) {
            since_repeat.push(key);
        }
        if repeats && matches!(key, "apiVersion" | "kind") {
            cuts.extend(first_repeat.take());
            seen = std::mem::take(&mut since_repeat);
        }
    }
    cuts
}

/// The lines that are indented no more than the first, without comments, each with its offset.
pub(super) fn top_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut offset, mut margin) = (0, None);
    text.split_inclusive('\n').filter_map(move |line| {
        let start = offset;
        offset += line.len();
        let content = line.trim_start();
        let indent = line.len() - content.len();
        let has_word = content.contains(|c: char| c.is_ascii_alphabetic());
        let is_content = has_word && !content.starts_with('#');
        // The items of a list may stand at the margin of their key.
        let is_item = content.starts_with("- ") && margin.is_some();
        (is_content && indent <= *margin.get_or_insert(indent) && !is_item).then_some((start, line))
    })
}

/// Whether `part` may be the rest of `secret`, cut off by a `---` or a file that was pasted into one of its values.
pub(super) fn may_continue(secret: &str, part: &str) -> bool {
    let has = |name: &str| {
        part.contains(&format!("\"{name}\"")) || top_lines(part).any(|(_, line)| key_and_value(line).0 == name)
    };
    let has_block = secret
        .lines()
        .any(|line| line.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>']));
    let is_object = if has("metadata") {
        has("apiVersion") || has("kind")
    } else {
        has("kind") && !has_block
    };
    !is_object && top_lines(part).next().is_some()
}
