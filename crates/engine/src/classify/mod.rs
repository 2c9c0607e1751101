//! What a YAML file is: a manifest, a patch, a template, or something for another tool.

#[cfg(feature = "full")]
pub(crate) mod layout;

use manifix_check::Content;
use manifix_diagnostic::{FileId, Files, Span};
use manifix_filetype::Language;
use manifix_yaml::{Document, split_documents};

use crate::Workspace;

impl Workspace {
    /// What `file` is. It costs as much as a check that looks for no fixes. `None` for Go.
    pub fn classify(&self, file: FileId) -> Option<Content> {
        if self.language(file) == Language::Go {
            return None;
        }
        let by_text = || self.content_by_text(self.text(file));
        Some(self.content_by_layout(file).unwrap_or_else(by_text))
    }

    fn content_by_text(&self, text: &str) -> Content {
        let checker = &self.cluster_for("").checker;
        let mut content = Content::Nothing;
        for span in split_documents(text) {
            let document = span.of(text);
            let parsed = Document::parse(document, Span::new(0, document.len()));
            let findings = checker.check(&parsed);
            content = content.max(checker.classify(document, &parsed, &findings).content);
        }
        content
    }

    /// The small build knows of no other files.
    #[cfg(not(feature = "full"))]
    pub(crate) fn content_by_layout(&self, _file: FileId) -> Option<Content> {
        None
    }
}
