//! A rule, as the rule reference describes it.

use crate::{Diagnostic, RuleCode, Severity, Span};

/// A kind of fault.
#[derive(Debug)]
pub struct Rule {
    pub code: RuleCode,
    pub severity: Severity,
    /// Markdown. The first sentence stands alone as a summary.
    pub explanation: &'static str,
    /// A text that breaks this rule and no other. Empty if no such text is small enough to show.
    pub bad: &'static str,
    /// The same text, mended.
    pub good: &'static str,
}

/// A rule without its prose.
///
/// Code that holds on to a whole [`Rule`] takes its explanation and examples into the page's first download. For the
/// same reason, the methods of [`Rule`] are always inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleId {
    pub code: RuleCode,
    pub severity: Severity,
}

impl Rule {
    pub fn has_examples(&self) -> bool {
        !self.bad.is_empty()
    }

    /// The first sentence of its explanation.
    pub fn summary(&self) -> &'static str {
        let mut sentences = self.explanation.split_inclusive(". ");
        sentences.next().unwrap_or_default().trim_end()
    }

    #[inline(always)]
    pub const fn id(&self) -> RuleId {
        RuleId {
            code: self.code,
            severity: self.severity,
        }
    }

    #[inline(always)]
    pub fn diagnostic(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.severity, self.code, span, message.into())
    }
}
