//! What a copy from a viewer, a diff or a mail leaves at the start of every line.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::outline::{self, Line};

/// Edits that take it away, if every line has it.
pub(super) fn marks(text: &str) -> Option<Vec<Edit>> {
    let lines = || outline::lines(text).filter(|line| !line.content.is_empty());
    lines().nth(2)?;
    let lengths: [fn(&str) -> Option<usize>; 3] = [
        |line| line.starts_with('>').then_some(1),
        |line| line.starts_with('+').then_some(1),
        line_number,
    ];
    lengths.into_iter().find_map(|length| {
        // The blank after the first line's mark belongs to every mark.
        let first = lines().next()?.content;
        let gap = leading_blanks(&first[length(first)?..]);
        let mark = |line: Line| {
            let (start, length) = (line.content_span().start, length(line.content)?);
            Some(Edit::delete(Span::new(
                line.start,
                start + length + gap.min(leading_blanks(&line.content[length..])),
            )))
        };
        lines().map(mark).collect()
    })
}

fn leading_blanks(text: &str) -> usize {
    text.len() - text.trim_start_matches([' ', '\t']).len()
}

fn line_number(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < line.len() && (rest.is_empty() || rest.starts_with([' ', '\t']))).then_some(line.len() - rest.len())
}
