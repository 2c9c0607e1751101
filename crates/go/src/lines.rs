//! Whole lines of a user's text, for fixes that add or move them.

use manifix_diagnostic::{Edit, Span};

/// Where the line that holds `offset` starts. A byte order mark is not part of it.
pub fn start(text: &str, offset: usize) -> usize {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    text[..offset].rfind('\n').map_or(first.min(offset), |end| end + 1)
}

/// Adds lines above the one that holds `offset`, indented as that one is.
pub fn insert_above<'a>(text: &str, offset: usize, lines: impl IntoIterator<Item = &'a str>) -> Edit {
    let start = start(text, offset);
    let rest = &text[start..];
    let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
    let lines = lines
        .into_iter()
        .map(|line| [if line.is_empty() { "" } else { indent }, line, ending(text)].concat());
    Edit::insert(start, lines.collect::<String>())
}

/// The same, but only if what starts at `offset` is first on its line, so that markers there would be its own.
pub fn attach(text: &str, offset: usize, lines: &[&str]) -> Option<Edit> {
    text[start(text, offset)..offset]
        .trim()
        .is_empty()
        .then(|| insert_above(text, offset, lines.iter().copied()))
}

/// Removes a comment, and its line if nothing else is on it.
pub fn remove(text: &str, comment: Span) -> Edit {
    let start = start(text, comment.start);
    let code = text[start..comment.start].trim_end();
    let next_line = text[comment.end..]
        .find('\n')
        .map_or(text.len(), |end| comment.end + end + 1);
    Edit::delete(Span::new(
        start + code.len(),
        if code.is_empty() { next_line } else { comment.end },
    ))
}

/// That of the first line.
pub fn ending(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}
