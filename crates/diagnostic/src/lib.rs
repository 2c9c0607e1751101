//! Spans, diagnostics, fixes and text edits. Knows neither YAML nor Kubernetes.

mod edit;
mod line_index;
mod order;
pub mod report;
mod span;
#[cfg(feature = "terminal")]
pub mod terminal;

pub use edit::{Edit, Patch};
pub use line_index::{LineIndex, Position};
pub use order::Order;
pub use span::Span;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The cluster refuses it.
    Error,
    /// The cluster accepts it, but it is probably not what was meant.
    Warning,
    /// It could not be checked.
    Info,
}

/// One fault: what is wrong, where, and the ways to mend it, best first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: &'static str,
    /// Plain text, with names and values between backticks.
    pub message: String,
    pub span: Span,
    pub labels: Vec<Label>,
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, span: Span, message: String) -> Self {
        Self { severity, code, message, span, labels: Vec::new(), fixes: Vec::new() }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same diagnostic, for a text that has `offset` more bytes in front.
    #[must_use]
    pub fn shifted(mut self, offset: usize) -> Self {
        let labels = self.labels.iter_mut().map(|label| &mut label.span);
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        for span in labels.chain(edits).chain([&mut self.span]) {
            *span = span.shifted(offset);
        }
        self
    }
}

/// A second place that has a part in the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// Whether it may be applied without review.
    pub sure: bool,
    /// What to look out for in a fix that is the clear winner, and yet is not sure.
    pub caution: Option<&'static str>,
    /// Sorted and disjoint.
    pub edits: Vec<Edit>,
}

impl Fix {
    pub fn new(title: String, sure: bool, mut edits: Vec<Edit>) -> Self {
        edits.order_by(|edit| edit.span);
        Self { title, sure, caution: None, edits }
    }
}
