//! A manifest whose line breaks became spaces or `\n`, as a chat tool, a web form or a log leaves it.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::outline::Line;

/// The edits that put the line breaks back, if `line` holds a whole object. The layout search finds the nesting.
pub(super) fn restore_breaks(line: &Line, newline: &str) -> Option<Vec<Edit>> {
    if line.content.starts_with("apiVersion: ") && line.content.contains("\\nkind: ") {
        return Some(unescape_breaks(line, newline));
    }
    let words = || line.content.split(' ');
    let has_word = |wanted: &str| words().any(|word| word == wanted);
    let is_object = words().next().is_some_and(is_key) && has_word("apiVersion:") && has_word("kind:");
    // Nothing tells where a comment or a block scalar ended.
    let is_ambiguous = words().any(|word| word.starts_with('#') || matches!(word, "|" | "|-" | ">" | ">-"));
    (is_object && !is_ambiguous).then(|| break_between_words(line, newline))
}

fn unescape_breaks(line: &Line, newline: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (offset, escape) in line.content.match_indices("\\n") {
        let start = line.content_span().start + offset;
        edits.push(Edit::replace(Span::new(start, start + escape.len()), newline));
    }
    edits
}

/// Breaks the line before each key and dash, and around each `---`, except inside quotes and brackets.
fn break_between_words(line: &Line, newline: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut previous: Option<(&str, usize)> = None;
    let mut awaited_closer = None;
    let mut next_start = line.content_span().start;
    for word in line.content.split(' ') {
        let start = next_start;
        next_start += word.len() + 1;
        if word.is_empty() {
            continue;
        }
        if let Some((previous_word, previous_end)) = previous {
            let starts_line = is_key(word) || word == "-" || word == "---" || previous_word == "---";
            if starts_line && previous_word != "-" && awaited_closer.is_none() {
                edits.push(Edit::replace(Span::new(previous_end, start), newline));
            }
        }
        if awaited_closer.is_none() {
            awaited_closer = closer_for(word);
        }
        if awaited_closer.is_some_and(|closer| word.ends_with(closer)) {
            awaited_closer = None;
        }
        previous = Some((word, start + word.len()));
    }
    edits
}

/// The character that closes the quote or bracket that `word` starts with.
fn closer_for(word: &str) -> Option<char> {
    match word.chars().next()? {
        quote @ ('"' | '\'') => Some(quote),
        '[' => Some(']'),
        '{' => Some('}'),
        _ => None,
    }
}

fn is_key(word: &str) -> bool {
    let Some(name) = word.strip_suffix(':') else {
        return false;
    };
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
}
