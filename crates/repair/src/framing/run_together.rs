//! A manifest whose line breaks became spaces or `\n`, as a chat tool, a web form or a log leaves it.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::outline::Line;

/// Edits that break the line before each key and dash, if it holds a whole object. Its nesting is found afterwards.
pub(super) fn breaks(line: &Line, newline: &str) -> Option<Vec<Edit>> {
    if line.content.starts_with("apiVersion: ") && line.content.contains("\\nkind: ") {
        let escape =
            |(at, _): (usize, _)| Edit::replace(Span::new(at, at + 2).shifted(line.content_span().start), newline);
        return Some(line.content.match_indices("\\n").map(escape).collect());
    }
    let words = || line.content.split(' ');
    let is_object = ["apiVersion:", "kind:"]
        .iter()
        .all(|key| words().any(|word| word == *key));
    // Nothing tells where a comment or a block of text ended.
    let is_ambiguous = words().any(|word| word.starts_with('#') || matches!(word, "|" | "|-" | ">" | ">-"));
    if !is_object || is_ambiguous || !words().next().is_some_and(is_key) {
        return None;
    }
    let (mut edits, mut at, mut last) = (Vec::new(), line.content_span().start, (0, "-"));
    let mut closer = None;
    for word in words() {
        if closer.is_none()
            && (is_key(word) || word == "-" || word == "---" || last.1 == "---")
            && last.1 != "-"
            && !word.is_empty()
        {
            edits.push(Edit::replace(Span::new(last.0, at), newline));
        }
        let opened = [('"', '"'), ('\'', '\''), ('[', ']'), ('{', '}')]
            .into_iter()
            .find(|&(opener, _)| word.starts_with(opener));
        closer = closer
            .or(opened.map(|(_, closer)| closer))
            .filter(|&closer| !word.ends_with(closer));
        last = if word.is_empty() { last } else { (at + word.len(), word) };
        at += word.len() + 1;
    }
    Some(edits)
}

fn is_key(word: &str) -> bool {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    word.strip_suffix(':').is_some_and(is_name)
}
