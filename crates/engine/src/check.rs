use manifix_diagnostic::{Diagnostic, Severity, Span};
use manifix_yaml::{Document, split_documents};

use crate::{Engine, MAX_TEXT_BYTES};

impl Engine {
    /// Everything that is wrong with `text`, in the order of the text, each with its fixes.
    pub fn check(&self, text: &str) -> Vec<Diagnostic> {
        if text.len() > MAX_TEXT_BYTES {
            let message = format!("This text is longer than the limit of {} MiB.", MAX_TEXT_BYTES >> 20);
            return vec![Diagnostic::new(Severity::Error, "too-large", Span::default(), message)];
        }
        let mut diagnostics = Vec::new();
        for span in split_documents(text) {
            let parsed = Document::parse(text, span);
            diagnostics.extend(manifix_repair::diagnose(&self.checker, text, span, self.checker.check(&parsed)));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics
    }
}
