//! Checks a manifest, a document at a time. Every fix that leaves here has been through the gate.

use manifix_check::{Content, Finding, Summary, is_encrypted};
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, Files, SourceMap, Span};
use manifix_gate::Objection;
use manifix_yaml::{Document, split_documents};

use crate::Workspace;
use crate::cluster::Cluster;
use crate::rules::too_large;

/// What one document shows by itself. Its spans count from its own start, so it still holds when the document moves.
pub(crate) struct CheckedDocument {
    content: Content,
    diagnostics: Vec<Diagnostic>,
    summary: Summary,
}

/// What is wrong with a file.
pub(crate) struct Checked {
    /// In the order of the text.
    pub(crate) diagnostics: Vec<FileDiagnostic>,
    pub(crate) protected: Protected,
}

/// The parts of a file that "Fix all" leaves alone, even when it guesses.
pub(crate) struct Protected {
    /// In the order of the text.
    spans: Vec<Span>,
    /// What the file is, which is why.
    pub(crate) content: Content,
}

impl Protected {
    pub(crate) fn nothing() -> Self {
        Self {
            spans: Vec::new(),
            content: Content::Manifest,
        }
    }

    pub(crate) fn contains(&self, span: Span) -> bool {
        let next = self.spans.partition_point(|part| part.start <= span.start);
        self.spans[..next].last().is_some_and(|part| part.contains(span))
    }
}

impl Workspace {
    /// Everything that is wrong with `file`, in the order of its text, each with its fixes.
    pub fn check(&self, file: FileId) -> Vec<FileDiagnostic> {
        self.check_file(file).diagnostics
    }

    /// As [`Self::check`], for a manifest that is not a file of the workspace.
    pub fn check_text(&self, text: &str) -> Vec<Diagnostic> {
        let (diagnostics, _) = self.check_manifest(text, None);
        diagnostics
    }

    pub(crate) fn check_file(&self, file: FileId) -> Checked {
        #[cfg(feature = "full")]
        if self.language(file) == crate::Language::Go {
            return Checked {
                diagnostics: self.check_go(file),
                protected: Protected::nothing(),
            };
        }
        let (diagnostics, protected) = self.check_manifest(self.text(file), self.content_by_layout(file));
        let diagnostics = diagnostics
            .into_iter()
            .map(|diagnostic| diagnostic.in_file(file))
            .collect();
        Checked { diagnostics, protected }
    }

    fn check_manifest(&self, text: &str, content_by_layout: Option<Content>) -> (Vec<Diagnostic>, Protected) {
        match too_large(text) {
            Some(refusal) => (vec![refusal], Protected::nothing()),
            None => self.cluster_for(text).check_documents(text, content_by_layout),
        }
    }
}

impl Cluster {
    fn check_documents(&self, text: &str, content_by_layout: Option<Content>) -> (Vec<Diagnostic>, Protected) {
        let spans = split_documents(text);
        let documents = spans.iter().map(|span| span.of(text));
        let results = self
            .checked
            .get_all(documents, |document| self.check_document(document));

        let mut diagnostics = Vec::new();
        let mut summaries = Vec::new();
        let mut protected_spans = Vec::new();
        let mut content = content_by_layout.unwrap_or(Content::Nothing);
        let mut has_template = false;
        for (&span, checked) in spans.iter().zip(&results) {
            // That a file is a template is said only once.
            let is_template = checked.content == Content::Template;
            if !(is_template && has_template) {
                diagnostics.extend(checked.diagnostics_at(span));
            }
            has_template |= is_template;
            if checked.content != Content::Manifest {
                protected_spans.push(span);
            }
            content = content.max(checked.content);
            summaries.push((span.start, &checked.summary));
        }
        self.checker.relate(&summaries, &mut diagnostics);
        if content == Content::Nothing {
            diagnostics.push(manifix_check::no_object());
        }

        // If one document shows the file to be a template, say, then none of its documents may be edited.
        if let Some(objection) = Objection::to_editing(content) {
            manifix_gate::refuse_all(&mut diagnostics, objection);
            protected_spans = vec![Span::new(0, text.len())];
        }
        let has_fixes = diagnostics.iter().any(|diagnostic| !diagnostic.fixes.is_empty());
        if has_fixes && is_encrypted(text) {
            for diagnostic in &mut diagnostics {
                diagnostic.fixes.clear();
            }
        }
        (
            diagnostics,
            Protected {
                spans: protected_spans,
                content,
            },
        )
    }

    /// The whole pipeline for one document: parse, check, classify, repair, gate.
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
            findings.iter().map(Finding::to_diagnostic).collect()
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

impl CheckedDocument {
    /// Its diagnostics, for the file in which the document stands at `span`.
    fn diagnostics_at(&self, span: Span) -> Vec<Diagnostic> {
        // Most documents have none, and this runs for each of them on every keystroke.
        if self.diagnostics.is_empty() {
            return Vec::new();
        }
        let source_map = SourceMap::of_copy(span);
        let diagnostics = self.diagnostics.iter().cloned();
        diagnostics
            .filter_map(|diagnostic| source_map.map_diagnostic(diagnostic))
            .collect()
    }
}
