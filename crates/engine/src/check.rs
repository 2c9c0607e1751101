use manifix_check::Summary;
use manifix_diagnostic::{Diagnostic, Order, Span};
use manifix_yaml::{Document, split_documents};

use crate::{Engine, too_large};

/// What one document shows by itself, with spans from its own start.
pub(crate) struct Checked {
    diagnostics: Vec<Diagnostic>,
    is_template: bool,
    summary: Summary,
}

impl Engine {
    /// Everything that is wrong with `text`, in the order of the text, each with its fixes.
    pub fn check(&self, text: &str) -> Vec<Diagnostic> {
        if let Some(refusal) = too_large(text) {
            return vec![refusal];
        }
        self.for_text(text, |engine| engine.check_documents(text))
    }

    fn check_documents(&self, text: &str) -> Vec<Diagnostic> {
        let spans = split_documents(text);
        let results =
            self.checked.all(spans.iter().map(|span| span.of(text)), |document| self.check_document(document));
        let mut diagnostics = Vec::new();
        let mut has_template = false;
        for (span, checked) in spans.iter().zip(&results) {
            // That a file is a template is said once.
            if !(checked.is_template && std::mem::replace(&mut has_template, true)) {
                diagnostics.extend(checked.diagnostics.iter().map(|found| found.clone().shifted(span.start)));
            }
        }
        let summaries = spans.iter().zip(&results).map(|(span, checked)| (span.start, &checked.summary));
        diagnostics.extend(self.checker.relate(&Vec::from_iter(summaries)));
        diagnostics.order_by(|diagnostic| diagnostic.span.start);
        diagnostics
    }

    fn check_document(&self, document: &str) -> Checked {
        let whole = Span::new(0, document.len());
        let parsed = Document::parse(document, whole);
        let findings = self.checker.check(&parsed);
        if let Some(note) = self.checker.template(document, whole, &findings) {
            return Checked { diagnostics: vec![note], is_template: true, summary: Summary::default() };
        }
        Checked {
            summary: parsed.as_ref().map(|parsed| self.checker.summarize(parsed)).unwrap_or_default(),
            diagnostics: manifix_repair::diagnose(&self.checker, document, findings),
            is_template: false,
        }
    }
}
