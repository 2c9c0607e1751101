//! Edits whole lines of a Go file, for fixes that add or move comments.

use manifix_diagnostic::{Edit, Span};

/// Where the line that holds `offset` starts. A byte order mark is not part of the first line.
pub fn start(text: &str, offset: usize) -> usize {
    if let Some(line_break) = text[..offset].rfind('\n') {
        return line_break + 1;
    }
    let byte_order_mark_length = text.len() - text.trim_start_matches('\u{feff}').len();
    byte_order_mark_length.min(offset)
}

/// Adds lines above the one that holds `offset`, indented as that one is.
pub fn insert_above<'a>(text: &str, offset: usize, lines: impl IntoIterator<Item = &'a str>) -> Edit {
    let line_start = start(text, offset);
    let rest = &text[line_start..];
    let indentation = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
    let mut inserted = String::new();
    for line in lines {
        if !line.is_empty() {
            inserted.extend([indentation, line]);
        }
        inserted += ending(text);
    }
    Edit::insert(line_start, inserted)
}

/// Adds markers to the type or the field that starts at `offset`. `None` unless that is first on its line, since they
/// would then be attached to something else.
pub fn attach(text: &str, offset: usize, lines: &[&str]) -> Option<Edit> {
    let before_on_line = &text[start(text, offset)..offset];
    if !before_on_line.trim().is_empty() {
        return None;
    }
    Some(insert_above(text, offset, lines.iter().copied()))
}

/// Removes a comment, and its whole line if no code comes before it there.
pub fn remove(text: &str, comment: Span) -> Edit {
    let line_start = start(text, comment.start);
    let code = text[line_start..comment.start].trim_end();
    if !code.is_empty() {
        return Edit::delete(Span::new(line_start + code.len(), comment.end));
    }
    let next_line_start = match text[comment.end..].find('\n') {
        Some(distance) => comment.end + distance + 1,
        None => text.len(),
    };
    Edit::delete(Span::new(line_start, next_line_start))
}

/// The line ending of the text, going by its first line.
pub fn ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first_line, _)) if first_line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}
