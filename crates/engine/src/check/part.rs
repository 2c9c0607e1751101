//! The parts of a file that are YAML: all of a manifest, or each fenced block of Markdown.

use std::borrow::Cow;

use manifix_diagnostic::{Diagnostic, SourceMap, Span};

use crate::File;

pub(crate) struct Part<'a> {
    pub(crate) text: Cow<'a, str>,
    /// Leads from `text` to the file.
    pub(super) source_map: SourceMap,
    /// Where its first line starts in the file.
    #[cfg(feature = "full")]
    pub(super) start: usize,
    /// What stands before each of its lines in the file, such as the indentation of a list item or a quote's `> `.
    #[cfg(feature = "full")]
    pub(super) margin: String,
}

pub(crate) fn parts_of(file: &File) -> Vec<Part<'_>> {
    #[cfg(feature = "full")]
    if file.language == crate::Language::Markdown {
        return super::markdown::blocks(&file.text);
    }
    vec![Part {
        text: Cow::Borrowed(&file.text),
        source_map: SourceMap::of_copy(Span::new(0, file.text.len())),
        #[cfg(feature = "full")]
        start: 0,
        #[cfg(feature = "full")]
        margin: String::new(),
    }]
}

impl Part<'_> {
    /// Moves a diagnostic of this part to the file.
    pub(super) fn lower(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        #[cfg(feature = "full")]
        if !self.margin.is_empty() {
            return super::markdown::lower_with_margin(self, diagnostic);
        }
        self.source_map.map_diagnostic(diagnostic)
    }
}
