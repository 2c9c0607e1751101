//! One line of a template or a values file.

use manifix_diagnostic::Span;

#[derive(Clone, Copy)]
pub(super) struct SourceLine<'a> {
    file_text: &'a str,
    pub(super) start: usize,
    /// Before its line break.
    pub(super) end: usize,
}

impl<'a> SourceLine<'a> {
    /// The line that holds `offset`, or the last one if that is past the end.
    pub(super) fn at(file_text: &'a str, offset: usize) -> Self {
        let offset = file_text.floor_char_boundary(offset);
        let after_byte_order_mark = file_text.len() - file_text.trim_start_matches('\u{feff}').len();
        let start = file_text[..offset]
            .rfind('\n')
            .map_or(after_byte_order_mark, |at| at + 1);
        let line = file_text[start..].split('\n').next().unwrap_or_default();
        Self {
            file_text,
            start,
            end: start + line.trim_end_matches('\r').len(),
        }
    }

    pub(super) fn text(self) -> &'a str {
        &self.file_text[self.start..self.end]
    }

    pub(super) fn content(self) -> &'a str {
        self.text().trim_ascii()
    }

    /// How many spaces it starts with.
    pub(super) fn indent(self) -> usize {
        self.text().len() - self.text().trim_start_matches(' ').len()
    }

    pub(super) fn content_span(self) -> Span {
        let start = self.end - self.text().trim_ascii_start().len();
        Span::new(start, start + self.content().len())
    }

    /// Whether only indentation stands before `offset`.
    pub(super) fn starts_at(self, offset: usize) -> bool {
        offset <= self.content_span().start
    }

    pub(super) fn previous(self) -> Option<Self> {
        let line_break = self.file_text[..self.start].rfind('\n')?;
        Some(Self::at(self.file_text, line_break))
    }

    pub(super) fn next(self) -> Option<Self> {
        let start = self.end + self.file_text[self.end..].find('\n')? + 1;
        (start < self.file_text.len()).then(|| Self::at(self.file_text, start))
    }

    /// The lines above it, nearest first.
    pub(super) fn above(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.previous(), |line| line.previous())
    }

    pub(super) fn below(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.next(), |line| line.next())
    }

    /// Whether it starts with YAML, and not with an action or a comment.
    pub(super) fn is_literal(self) -> bool {
        let content = self.content();
        !content.is_empty() && !content.starts_with("{{") && !content.starts_with('#')
    }
}
