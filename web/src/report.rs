use std::rc::Rc;

use manifix_diagnostic::Severity;
use manifix_diagnostic::report::Fix;
use manifix_protocol::{Findings, Setting};

/// What was found in one state of the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    /// How many times the text had been edited.
    pub edits: u32,
    pub setting: Rc<Setting>,
    pub findings: Findings,
}

impl Report {
    pub(crate) fn has_sure_fix(&self, severity: Severity) -> bool {
        self.fixes(severity).any(|fix| fix.sure)
    }

    pub(crate) fn has_only_guesses(&self) -> bool {
        self.fixes(Severity::Error).next().is_some() && !self.has_sure_fix(Severity::Error)
    }

    fn fixes(&self, severity: Severity) -> impl Iterator<Item = &Fix> {
        let problems = self
            .findings
            .problems
            .iter()
            .filter(move |problem| problem.severity == severity);
        problems.flat_map(|problem| &problem.fixes)
    }
}
