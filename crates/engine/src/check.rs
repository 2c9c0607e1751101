//! Checks a text, a document at a time. Every fix that leaves here has been through the gate.

use manifix_check::{Content, Summary, is_encrypted};
use manifix_diagnostic::{Diagnostic, Span};
use manifix_gate::Objection;
use manifix_yaml::{Document, split_documents};

use crate::{Engine, too_large};

/// What one document shows by itself, with spans from its own start.
pub(crate) struct CheckedDocument {
    content: Content,
    diagnostics: Vec<Diagnostic>,
    summary: Summary,
}

/// What a text is, and what is wrong with it.
pub struct Checked {
    pub content: Content,
    /// In the order of the text, each with its fixes.
    pub diagnostics: Vec<Diagnostic>,
    /// The parts that "Fix all" leaves alone, even when it guesses.
    pub(crate) protected: Vec<Span>,
}

impl Checked {
    pub(crate) fn manifest(diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            content: Content::Manifest,
            diagnostics,
            protected: Vec::new(),
        }
    }
}

impl Engine {
    /// Everything that is wrong with `text`, in the order of the text, each with its fixes.
    pub fn check(&self, text: &str) -> Vec<Diagnostic> {
        self.check_file(text, None).diagnostics
    }

    /// As [`Self::check`], and says what the text is. The host may know that from the files around it.
    pub fn check_file(&self, text: &str, known: Option<Content>) -> Checked {
        if let Some(refusal) = too_large(text) {
            return Checked::manifest(vec![refusal]);
        }
        self.for_text(text, |engine| engine.check_documents(text, known))
    }

    /// What `text` is, at the price of a check without fixes.
    pub fn classify(&self, text: &str) -> Content {
        let content_of = |span: Span| {
            let document = span.of(text);
            let parsed = Document::parse(document, Span::new(0, document.len()));
            self.checker
                .classify(document, &parsed, &self.checker.check(&parsed))
                .content
        };
        split_documents(text)
            .into_iter()
            .map(content_of)
            .max()
            .unwrap_or(Content::Nothing)
    }

    fn check_documents(&self, text: &str, known: Option<Content>) -> Checked {
        let spans = split_documents(text);
        let results = self.checked.all(spans.iter().map(|span| span.of(text)), |document| {
            self.check_document(document)
        });
        let content = results
            .iter()
            .map(|checked| checked.content)
            .chain(known)
            .max()
            .unwrap_or(Content::Nothing);

        let (mut diagnostics, mut protected) = (Vec::new(), Vec::new());
        let mut has_template = false;
        for (span, checked) in spans.iter().zip(&results) {
            // That a file is a template is said once.
            let is_repeat = has_template && checked.content == Content::Template;
            has_template |= checked.content == Content::Template;
            if !is_repeat {
                diagnostics.extend(
                    checked.diagnostics.iter().filter_map(|found| {
                        manifix_diagnostic::SourceMap::of_copy(*span).map_diagnostic(found.clone())
                    }),
                );
            }
            if checked.content != Content::Manifest {
                protected.push(*span);
            }
        }
        let summaries = spans
            .iter()
            .zip(&results)
            .map(|(span, checked)| (span.start, &checked.summary));
        self.checker.relate(&Vec::from_iter(summaries), &mut diagnostics);
        if content == Content::Nothing {
            diagnostics.push(manifix_check::no_object());
        }

        // What one document shows of a file holds for the others too.
        if let Some(objection) = Objection::to_editing(content) {
            manifix_gate::refuse_all(&mut diagnostics, objection);
            protected = vec![Span::new(0, text.len())];
        }
        if diagnostics.iter().any(|diagnostic| !diagnostic.fixes.is_empty()) && is_encrypted(text) {
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fixes.clear());
        }
        Checked {
            content,
            diagnostics,
            protected,
        }
    }

    fn check_document(&self, document: &str) -> CheckedDocument {
        let parsed = Document::parse(document, Span::new(0, document.len()));
        let findings = self.checker.check(&parsed);
        let classified = self.checker.classify(document, &parsed, &findings);
        let content = classified.content;
        if let Some(cause) = classified.cause {
            return CheckedDocument {
                content,
                diagnostics: vec![cause],
                summary: Summary::default(),
            };
        }
        let summary = parsed
            .as_ref()
            .map(|parsed| self.checker.summarize(parsed))
            .unwrap_or_default();
        let mut diagnostics = if content == Content::Encrypted {
            findings.into_iter().map(|finding| finding.to_diagnostic()).collect()
        } else {
            manifix_repair::diagnose(&self.checker, document, findings)
        };
        manifix_gate::review(&self.checker, document, content, &mut diagnostics);
        CheckedDocument {
            content,
            diagnostics,
            summary,
        }
    }
}
