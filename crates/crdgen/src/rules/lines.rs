//! Edits that add and remove comment lines, in the file's own indentation and line ends.

use manifix_diagnostic::{Edit, Span};

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    text[..offset].rfind('\n').map_or(first, |end| end + 1)
}

/// Adds lines above what starts at `start`, if that is the first thing on its line.
pub(super) fn add_above(text: &str, start: usize, lines: &[&str]) -> Option<Edit> {
    let at = line_start(text, start);
    let indentation = Some(&text[at..start]).filter(|before| before.trim().is_empty())?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some(Edit::insert(at, lines.iter().flat_map(|line| [indentation, line, line_end]).collect::<String>()))
}

/// Removes a comment, and its line if it is alone there.
pub(super) fn remove(text: &str, comment: Span) -> Edit {
    let start = line_start(text, comment.start);
    let code = text[start..comment.start].trim_end();
    let line_end = text[comment.end..].find('\n').map_or(text.len(), |at| comment.end + at + 1);
    Edit::delete(Span::new(start + code.len(), if code.is_empty() { line_end } else { comment.end }))
}
