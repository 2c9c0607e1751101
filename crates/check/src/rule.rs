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

/// What a rule puts on its diagnostics. Code that held the whole rule would take its prose into the first download,
/// which is also why the methods of [`Rule`] are always inlined.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    code: &'static str,
    severity: Severity,
}

impl Rule {
    #[inline(always)]
    pub(crate) const fn stamp(&self) -> Stamp {
        Stamp { code: self.code, severity: self.severity }
    }

    #[inline(always)]
    pub fn diagnostic(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.severity, self.code, span, message.into())
    }

    #[inline(always)]
    pub(crate) fn finding<'a>(&self, span: Span, message: impl Into<String>) -> Finding<'a> {
        self.stamp().finding(span, message)
    }
}

impl Stamp {
    pub(crate) fn finding<'a>(self, span: Span, message: impl Into<String>) -> Finding<'a> {
        Finding { diagnostic: Diagnostic::new(self.severity, self.code, span, message.into()), cause: Cause::Other }
    }
}
