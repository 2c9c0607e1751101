//! A diagnostic together with the file that it is in.

use manifix_diagnostic::{Diagnostic, Edit, Fix, Label, RuleCode, Severity, Span};
use manifix_go::Parts;

pub(crate) struct Finding {
    /// An index into [`Parts::files`]. The labels and the fixes are in this file too.
    file: usize,
    diagnostic: Diagnostic,
}

/// Whether a fix may be applied without review.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Applicability {
    Sure,
    Maybe,
}

impl Finding {
    pub(crate) fn new(file: usize, diagnostic: Diagnostic) -> Self {
        Self { file, diagnostic }
    }

    /// For a question whose answer may lie in code that was not given.
    pub(crate) fn not_checked(file: usize, span: Span, message: String) -> Self {
        let diagnostic = Diagnostic::new(Severity::Info, RuleCode::NotChecked, span, message);
        Self::new(file, diagnostic)
    }

    pub(crate) fn add_label(&mut self, span: Span, message: &str) {
        let message = message.to_owned();
        self.diagnostic.labels.push(Label { span, message });
    }

    /// Add the best fix first.
    pub(crate) fn add_fix(&mut self, title: &str, applicability: Applicability, edits: Vec<Edit>) {
        let is_sure = applicability == Applicability::Sure;
        self.diagnostic.fixes.push(Fix::new(title.to_owned(), is_sure, edits));
    }
}

/// Moves findings from `parts` to the caller's files, and sorts them by position. Each diagnostic comes with the index
/// of its file, as the crate's public functions return them.
pub(crate) fn into_diagnostics(findings: Vec<Finding>, parts: &Parts) -> Vec<(usize, Diagnostic)> {
    let mut diagnostics = Vec::with_capacity(findings.len());
    for Finding { file, diagnostic } in findings {
        diagnostics.push(parts.trace((file, diagnostic)));
    }
    diagnostics.sort_by_key(|(file, diagnostic)| (*file, diagnostic.span));
    diagnostics
}
