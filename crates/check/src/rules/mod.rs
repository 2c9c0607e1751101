//! A folder to a family, a file to a rule.

pub(crate) mod structure;

use manifix_diagnostic::{Diagnostic, Severity, Span};

use crate::{Cause, Finding};

/// A kind of fault, as the rule reference describes it.
#[derive(Debug)]
pub struct Rule {
    /// Stable: programs match on it.
    pub code: &'static str,
    pub severity: Severity,
    /// Markdown. The first sentence stands alone as a summary.
    pub explanation: &'static str,
    /// A manifest that breaks this rule and no other.
    pub bad: &'static str,
    /// The same manifest, mended.
    pub good: &'static str,
}

impl Rule {
    pub fn diagnostic(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.severity, self.code, span, message.into())
    }

    pub(crate) fn finding<'a>(&self, span: Span, message: impl Into<String>) -> Finding<'a> {
        Finding { diagnostic: self.diagnostic(span, message), cause: Cause::Other }
    }
}

pub static RULES: &[&Rule] = &[
    &structure::syntax::RULE,
    &structure::unknown_field::RULE,
    &structure::wrong_type::RULE,
    &structure::missing_field::RULE,
    &structure::invalid_enum::RULE,
    &structure::unknown_kind::RULE,
    &structure::unserved_version::RULE,
    &structure::not_checked::RULE,
];
