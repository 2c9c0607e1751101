//! Cuts a text into lines, and each line into its indentation and its content.

use manifix_diagnostic::Span;

use super::{Form, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub start: usize,
    /// The leading blank characters, including those that YAML does not take for indentation, such as tabs.
    pub indent: &'a str,
    /// The rest, without trailing ASCII white space.
    pub content: &'a str,
    /// Where the next line starts.
    pub end: usize,
}

impl<'a> Line<'a> {
    /// `written` is the whole line with its line break.
    fn new(start: usize, written: &'a str) -> Self {
        let line = written.trim_end_matches(['\n', '\r']);
        let after_indent = line.trim_start_matches(|c: char| c.is_whitespace() || is_zero_width(c));
        Self {
            start,
            indent: &line[..line.len() - after_indent.len()],
            content: after_indent.trim_ascii_end(),
            end: start + written.len(),
        }
    }

    pub fn content_span(&self) -> Span {
        let start = self.start + self.indent.len();
        Span::new(start, start + self.content.len())
    }

    /// Whether it is more than a blank line or a comment.
    pub fn has_data(&self) -> bool {
        !self.content.is_empty() && !self.content.starts_with('#')
    }
}

/// Whether `c` is one of the invisible characters that come along with text copied from a web page.
pub fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}')
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive('\n').scan(0, |next_start, written| {
        let line = Line::new(*next_start, written);
        *next_start = line.end;
        Some(line)
    })
}

/// The lines that hold data, without those that are the text of a block scalar.
pub fn structural_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut structural = Vec::new();
    // Inside a block scalar, the column of its key or dash.
    let mut block_scalar_owner = None;
    for line in lines(text).filter(Line::has_data) {
        if block_scalar_owner.is_some_and(|column| line.indent.len() > column) {
            continue;
        }
        let shape = Shape::read(line.content);
        let opens_block_scalar = shape.form == Form::BlockScalar;
        block_scalar_owner = opens_block_scalar.then(|| line.indent.len() + shape.owner_column());
        structural.push(line);
    }
    structural.into_iter()
}
