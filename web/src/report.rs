use manifix_diagnostic::Severity;
use manifix_diagnostic::report::{Fix, Problem};
use manifix_protocol::Revision;

/// What was found in one revision.
#[derive(Debug, PartialEq, Eq)]
pub struct Report {
    pub revision: Revision,
    pub problems: Vec<Problem>,
}

impl Report {
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    pub(crate) fn has_sure_fix(&self) -> bool {
        self.error_fixes().any(|fix| fix.sure)
    }

    pub(crate) fn has_only_guesses(&self) -> bool {
        self.error_fixes().next().is_some() && !self.has_sure_fix()
    }

    fn error_fixes(&self) -> impl Iterator<Item = &Fix> {
        self.problems.iter().filter(|problem| problem.severity == Severity::Error).flat_map(|problem| &problem.fixes)
    }
}
