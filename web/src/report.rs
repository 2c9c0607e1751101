//! The result of checking one revision of a text.

use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_diagnostic::report::Fix;
use manifix_protocol::{FileContext, Problems};

#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// The [`Editor::revision`](crate::Editor::revision) that was checked.
    pub revision: u32,
    pub context: Rc<FileContext>,
    pub findings: Problems,
}

impl Report {
    pub(crate) fn has_sure_fix(&self, severity: Severity) -> bool {
        self.fixes(severity).any(|fix| fix.sure)
    }

    pub(crate) fn has_only_guesses(&self) -> bool {
        self.fixes(Severity::Error).next().is_some() && !self.has_sure_fix(Severity::Error)
    }

    fn fixes(&self, severity: Severity) -> impl Iterator<Item = &Fix> {
        let problems = self.findings.problems.iter();
        let with_severity = problems.filter(move |problem| problem.severity == severity);
        with_severity.flat_map(|problem| &problem.fixes)
    }
}
