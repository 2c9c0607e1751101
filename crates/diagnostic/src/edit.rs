//! Changes to a text.

use std::collections::BTreeMap;

use crate::{SourceMap, Span};

/// Replaces a span of a text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit<P = Span> {
    pub span: P,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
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
        if !self.accepts(edits) {
            return false;
        }
        for edit in edits {
            self.edits.entry(edit.span).or_default().push_str(&edit.text);
        }
        true
    }

    /// Whether none of `edits` collides with an edit already taken.
    pub fn accepts(&self, edits: &[Edit]) -> bool {
        !edits.iter().any(|edit| self.collides(edit.span))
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

    /// Each span and the text that replaces it, in order.
    pub fn edits(&self) -> impl Iterator<Item = (Span, &str)> {
        self.edits.iter().map(|(&span, text)| (span, text.as_str()))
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

    /// Leads from the patched text back to the text before.
    pub fn source_map(&self) -> SourceMap {
        let mut map = SourceMap::default();
        let mut copied = 0;
        for (&span, replacement) in &self.edits {
            map.push_copy(Span::new(copied, span.start));
            map.push_generated(replacement.len(), span);
            copied = span.end;
        }
        // A map's last segment has no end, so this stands for all the rest of the text.
        map.push_copy(Span::empty_at(copied));
        map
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
        let map = patch.source_map();
        assert_eq!(map.source(Span::new(2, 4)), Some(Span::new(0, 2)));
        assert_eq!(map.source(Span::new(4, 6)), Some(Span::new(4, 6)));
        assert_eq!(map.source(Span::new(1, 3)), None);
        assert_eq!([1, 3, 5].map(|offset| map.nearest_source(offset).start), [0, 1, 5]);
    }
}
