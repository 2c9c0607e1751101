//! What a copy from a mail, a diff or a viewer leaves at the start of every line: `>`, `+` or a line number.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::outline::{self, Line};

/// In a shorter text, the lines may start alike by chance.
const MIN_LINES: usize = 3;

/// The edits that remove the prefixes, if every line has one of the same sort.
pub(super) fn remove(text: &str) -> Option<Vec<Edit>> {
    if non_blank_lines(text).take(MIN_LINES).count() < MIN_LINES {
        return None;
    }
    remove_with(text, |line| line.starts_with('>').then_some(1))
        .or_else(|| remove_with(text, |line| line.starts_with('+').then_some(1)))
        .or_else(|| remove_with(text, line_number_length))
}

fn remove_with(text: &str, prefix_length: fn(&str) -> Option<usize>) -> Option<Vec<Edit>> {
    // The blanks after the first line's prefix are part of every prefix. Any further ones are indentation.
    let first = non_blank_lines(text).next()?.content;
    let gap = leading_blanks(&first[prefix_length(first)?..]);

    let mut edits = Vec::new();
    for line in non_blank_lines(text) {
        let length = prefix_length(line.content)?;
        let blanks = leading_blanks(&line.content[length..]).min(gap);
        let end = line.content_span().start + length + blanks;
        edits.push(Edit::delete(Span::new(line.start, end)));
    }
    Some(edits)
}

fn non_blank_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    outline::lines(text).filter(|line| !line.content.is_empty())
}

fn leading_blanks(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}

fn line_number_length(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.len() - rest.len();
    let is_whole_word = rest.is_empty() || rest.starts_with([' ', '\t']);
    (digits > 0 && is_whole_word).then_some(digits)
}
