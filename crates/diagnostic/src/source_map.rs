//! Leads from a derived text back to what the user wrote.
//!
//! A derived text is one document of a file, a text after a patch, one package of a Go paste, or a generated CRD. It
//! is checked as if it stood alone, and its source map then moves each diagnostic to the place to edit.

use crate::{Diagnostic, Edit, FileSpan, Fix, Label, Span};

/// What a source map leads to: a [`Span`] of one other text, or a [`FileSpan`] of any file.
pub trait Place: Copy {
    /// Its bytes, within its own text.
    fn span(self) -> Span;
    /// Other bytes of the same text.
    fn with_span(self, span: Span) -> Self;
    fn is_in_same_text(self, other: Self) -> bool;
}

impl Place for Span {
    fn span(self) -> Span {
        self
    }

    fn with_span(self, span: Span) -> Self {
        span
    }

    fn is_in_same_text(self, _other: Self) -> bool {
        true
    }
}

impl Place for FileSpan {
    fn span(self) -> Span {
        Span::new(self.start, self.end)
    }

    fn with_span(self, span: Span) -> Self {
        Self::new(self.file, span)
    }

    fn is_in_same_text(self, other: Self) -> bool {
        self.file == other.file
    }
}

/// Describes a derived text from start to end, as parts that are copied from a source or generated for one.
#[derive(Clone, Debug)]
pub struct SourceMap<P = Span> {
    segments: Vec<Segment<P>>,
    /// How many bytes of the derived text the segments cover.
    length: usize,
}

#[derive(Clone, Copy, Debug)]
struct Segment<P> {
    /// Where it starts in the derived text. It ends where the next one starts.
    start: usize,
    source: P,
    is_copied: bool,
}

impl<P> Default for SourceMap<P> {
    fn default() -> Self {
        Self {
            segments: Vec::new(),
            length: 0,
        }
    }
}

impl<P: Place> SourceMap<P> {
    /// The map of a text that is a copy of `source`.
    pub fn of_copy(source: P) -> Self {
        let mut map = Self::default();
        map.push_copy(source);
        map
    }

    /// The derived text goes on with the bytes of `source`, unchanged.
    pub fn push_copy(&mut self, source: P) {
        self.push(source.span().len(), source, true);
    }

    /// The derived text goes on with `length` new bytes, which were written in place of `source` or because of it.
    pub fn push_generated(&mut self, length: usize, source: P) {
        self.push(length, source, false);
    }

    /// The derived text goes on with `span` of the text that `other` describes.
    pub fn append(&mut self, other: &Self, span: Span) {
        let first = other.segments.partition_point(|segment| segment.start <= span.start);
        let from_first = &other.segments[first.saturating_sub(1)..];
        for segment in from_first.iter().take_while(|segment| segment.start < span.end) {
            let start = segment.start.max(span.start);
            let mut source = segment.source;
            if segment.is_copied {
                let Span { start: copied, end } = source.span();
                let copied = copied + (start - segment.start);
                source = source.with_span(Span::new(copied, end.max(copied)));
            }
            self.segments.push(Segment {
                start: self.length + (start - span.start),
                source,
                is_copied: segment.is_copied,
            });
        }
        self.length += span.len();
    }

    /// Each part of the derived text in turn, with what it was copied from or generated for.
    pub fn parts(&self) -> impl Iterator<Item = (Span, P)> {
        self.segments.iter().enumerate().map(|(index, segment)| {
            let end = self.segments.get(index + 1).map_or(self.length, |next| next.start);
            (Span::new(segment.start, end), segment.source)
        })
    }

    fn push(&mut self, length: usize, source: P, is_copied: bool) {
        self.segments.push(Segment {
            start: self.length,
            source,
            is_copied,
        });
        self.length += length;
    }

    /// Where `span` was copied from. `None` if one of its ends is generated, or they come from different files.
    pub fn source(&self, span: Span) -> Option<P> {
        let first_byte = self.copied_from(span.start)?;
        if span.is_empty() {
            return Some(first_byte);
        }
        let last_byte = self.copied_from(span.end - 1)?;
        let start = first_byte.span().start;
        let end = last_byte.span().start + 1;
        let is_one_stretch = first_byte.is_in_same_text(last_byte) && start < end;
        is_one_stretch.then(|| first_byte.with_span(Span::new(start, end)))
    }

    /// Where the byte at `offset` was copied from, or else the whole of what it was generated for.
    ///
    /// # Panics
    ///
    /// If nothing has been pushed.
    pub fn nearest_source(&self, offset: usize) -> P {
        self.copied_from(offset)
            .unwrap_or_else(|| self.segment_at(offset).source)
    }

    /// Moves a diagnostic of the derived text to its source. `None` if it starts in generated text.
    ///
    /// A label on generated text is dropped. So is a fix that edits generated text, and with it those that rank
    /// lower, so that a worse fix never becomes the best one.
    pub fn map_diagnostic(&self, diagnostic: Diagnostic) -> Option<Diagnostic<P>> {
        let start = Span::empty_at(diagnostic.span.start);
        let span = self.source(diagnostic.span).or_else(|| self.source(start))?;
        let labels = diagnostic.labels.into_iter().filter_map(|label| self.map_label(label));
        let fixes = diagnostic.fixes.into_iter().map_while(|fix| self.map_fix(fix));
        Some(Diagnostic {
            severity: diagnostic.severity,
            code: diagnostic.code,
            message: diagnostic.message,
            span,
            labels: labels.collect(),
            fixes: fixes.collect(),
        })
    }

    fn map_label(&self, label: Label) -> Option<Label<P>> {
        Some(Label {
            span: self.source(label.span)?,
            message: label.message,
        })
    }

    /// Moves a fix of the derived text to its source. `None` if it edits generated text.
    pub fn map_fix(&self, fix: Fix) -> Option<Fix<P>> {
        let mut edits = Vec::new();
        for edit in fix.edits {
            edits.push(Edit {
                span: self.source(edit.span)?,
                text: edit.text,
            });
        }
        Some(Fix {
            title: fix.title,
            sure: fix.sure,
            caution: fix.caution,
            edits,
        })
    }

    /// The empty place just before the byte that `offset` was copied from.
    fn copied_from(&self, offset: usize) -> Option<P> {
        let segment = self.segment_at(offset);
        let source_offset = segment.source.span().start + (offset - segment.start);
        segment
            .is_copied
            .then(|| segment.source.with_span(Span::empty_at(source_offset)))
    }

    /// An offset past the end belongs to the last segment.
    fn segment_at(&self, offset: usize) -> &Segment<P> {
        let next = self.segments.partition_point(|segment| segment.start <= offset);
        &self.segments[next - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FileId, RuleCode, Severity};

    fn in_file(file: u32, start: usize, end: usize) -> FileSpan {
        FileSpan::new(FileId(file), Span::new(start, end))
    }

    /// Bytes 0 to 5 are from file 0, 5 to 8 are generated, and 8 to 12 are from file 1.
    fn map() -> SourceMap<FileSpan> {
        let mut map = SourceMap::of_copy(in_file(0, 10, 15));
        map.push_generated(3, in_file(0, 15, 30));
        map.push_copy(in_file(1, 40, 44));
        map
    }

    #[test]
    fn only_copied_text_of_one_file_has_an_exact_source() {
        assert_eq!(map().source(Span::new(1, 5)), Some(in_file(0, 11, 15)));
        assert_eq!(map().source(Span::empty_at(12)), Some(in_file(1, 44, 44)));
        assert_eq!(map().source(Span::new(4, 6)), None);
        assert_eq!(map().source(Span::new(4, 9)), None);
        assert_eq!(map().nearest_source(6), in_file(0, 15, 30));
    }

    #[test]
    fn an_appended_map_follows_the_first() {
        let mut both = SourceMap::of_copy(in_file(2, 0, 2));
        both.append(&map(), Span::new(3, 10));
        let parts = both.parts().map(|(span, source)| (span.range(), source.start));
        assert_eq!(Vec::from_iter(parts), [(0..2, 0), (2..4, 13), (4..7, 15), (7..9, 40)]);
    }

    #[test]
    fn a_diagnostic_keeps_its_parts_in_other_files_and_loses_those_in_generated_text() {
        let fix = |start| Fix::new(String::new(), true, vec![Edit::insert(start, "x")]);
        let label = |start| Label {
            span: Span::new(start, start + 1),
            message: String::new(),
        };
        let mut diagnostic = Diagnostic::new(Severity::Error, RuleCode::Syntax, Span::new(2, 7), String::new());
        diagnostic.labels = vec![label(6), label(9)];
        diagnostic.fixes = vec![fix(8), fix(6), fix(0)];

        let mapped = map().map_diagnostic(diagnostic).unwrap();
        assert_eq!(mapped.span, in_file(0, 12, 12));
        assert_eq!(
            Vec::from_iter(mapped.labels.iter().map(|label| label.span)),
            [in_file(1, 41, 42)]
        );
        assert_eq!(
            Vec::from_iter(mapped.fixes.iter().map(|fix| fix.edits[0].span)),
            [in_file(1, 40, 40)]
        );
    }
}
