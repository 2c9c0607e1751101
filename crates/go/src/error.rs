//! The one error of this crate.

use manifix_diagnostic::{Diagnostic, RuleCode, Severity, Span};

/// Why a text, or a marker's arguments, could not be parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyntaxError {
    pub span: Span,
    /// A whole sentence, with code between backticks.
    pub message: String,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }

    /// The diagnostic for a file that does not parse. An error in a marker is reported under another rule.
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::new(Severity::Error, RuleCode::GoSyntax, self.span, self.message.clone())
    }
}
