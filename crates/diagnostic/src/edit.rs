use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::Span;

/// Replaces a span of a text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty_at(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Edits that can be applied together, because no two touch the same bytes.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    edits: BTreeMap<Span, String>,
    /// For each edit, what it writes in the patched text, and what it replaces in the original.
    written: OnceCell<Vec<(Span, Span)>>,
}

impl Patch {
    /// A patch of one fix's edits.
    pub fn of(edits: &[Edit]) -> Self {
        let mut patch = Self::default();
        patch.add(edits);
        patch
    }

    /// Takes all of `edits`, or none if one collides with an edit already taken.
    pub fn add(&mut self, edits: &[Edit]) -> bool {
        if edits.iter().any(|edit| self.collides(edit.span)) {
            return false;
        }
        self.written.take();
        for edit in edits {
            self.edits.entry(edit.span).or_default().push_str(&edit.text);
        }
        true
    }

    fn collides(&self, span: Span) -> bool {
        let before = self.edits.range(..=span).next_back();
        let after = self.edits.range(span..).next();
        before.is_some_and(|(other, _)| *other == span || other.end > span.start)
            || after.is_some_and(|(other, _)| other.start < span.end)
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for (span, replacement) in &self.edits {
            result.push_str(&text[copied..span.start]);
            result.push_str(replacement);
            copied = span.end;
        }
        result + &text[copied..]
    }

    /// Where a span of the patched text was before, unless the patch wrote one of its ends.
    pub fn origin(&self, span: Span) -> Option<Span> {
        let start = self.origin_of_byte(span.start)?;
        let end = if span.is_empty() { start } else { self.origin_of_byte(span.end - 1)? + 1 };
        Some(Span::new(start, end))
    }

    /// Where an offset of the patched text was before or, if the patch wrote it, where that edit starts.
    pub fn nearest_origin(&self, offset: usize) -> usize {
        match self.last_edit_before(offset) {
            Some((written, replaced)) if offset < written.end => replaced.start,
            Some((written, replaced)) => replaced.end + (offset - written.end),
            None => offset,
        }
    }

    fn origin_of_byte(&self, offset: usize) -> Option<usize> {
        match self.last_edit_before(offset) {
            Some((written, replaced)) => Some(replaced.end + offset.checked_sub(written.end)?),
            None => Some(offset),
        }
    }

    /// The last edit whose text starts at or before `offset` in the patched text.
    fn last_edit_before(&self, offset: usize) -> Option<(Span, Span)> {
        let written = self.written.get_or_init(|| {
            let (mut old, mut new) = (0, 0);
            Vec::from_iter(self.edits.iter().map(|(span, replacement)| {
                let start = new + (span.start - old);
                (old, new) = (span.end, start + replacement.len());
                (Span::new(start, new), *span)
            }))
        });
        written[..written.partition_point(|(span, _)| span.start <= offset)].last().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn applies_edits_in_text_order() {
        let patch = Patch::of(&[Edit::insert(5, "!"), Edit::replace(Span::new(0, 1), "J")]);
        assert_eq!(patch.apply("hello"), "Jello!");
    }

    #[test]
    fn refuses_a_whole_fix_when_one_edit_collides() {
        let mut patch = Patch::of(&[Edit::delete(Span::new(2, 5))]);
        assert!(!patch.add(&[Edit::insert(0, "x"), Edit::insert(3, "y")]));
        assert!(!patch.add(&[Edit::delete(Span::new(1, 3))]));
        assert!(patch.add(&[Edit::insert(2, "<"), Edit::insert(5, ">")]));
        assert!(!patch.add(&[Edit::insert(5, "?")]));
        assert_eq!(patch.apply("0123456"), "01<>56");
    }

    #[test]
    fn traces_untouched_text_back() {
        let patch = Patch::of(&[Edit::insert(0, "  "), Edit::delete(Span::new(2, 4))]);
        assert_eq!(patch.apply("abcdef"), "  abef");
        assert_eq!(patch.origin(Span::new(2, 4)), Some(Span::new(0, 2)));
        assert_eq!(patch.origin(Span::new(4, 6)), Some(Span::new(4, 6)));
        assert_eq!(patch.origin(Span::new(1, 3)), None);
        assert_eq!([1, 3, 5].map(|offset| patch.nearest_origin(offset)), [0, 1, 5]);
    }
}
