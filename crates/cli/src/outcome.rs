//! How a run ends: its exit status, and the counts of its last line.

use std::process::ExitCode;

use manifix_engine::{Diagnostic, Severity};

use crate::excerpt::printable;

/// The worst one of a run is its exit status.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    #[default]
    Clean = 0,
    Errors = 1,
    CouldNotRun = 2,
}

impl Outcome {
    pub(crate) fn failure(error: &anyhow::Error) -> Self {
        eprintln!("manifix: {}", printable(&format!("{error:#}")));
        Self::CouldNotRun
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

/// What a run has found so far.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) outcome: Outcome,
    files: usize,
    errors: usize,
    warnings: usize,
    unchecked: usize,
    failures: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, diagnostics: &[Diagnostic]) {
        self.files += 1;
        for diagnostic in diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
                Severity::Info => self.unchecked += 1,
            }
        }
        if self.errors > 0 {
            self.outcome = self.outcome.max(Outcome::Errors);
        }
    }

    pub(crate) fn fail(&mut self, error: &anyhow::Error) {
        self.outcome = Outcome::failure(error);
        self.failures += 1;
    }

    /// Such as "2 errors, 1 warning in 3 files".
    pub(crate) fn summary(&self) -> String {
        let mut parts =
            vec![if self.errors == 0 { "no errors".into() } else { counted(self.errors, "error", "errors") }];
        parts.extend((self.warnings > 0).then(|| counted(self.warnings, "warning", "warnings")));
        parts.extend((self.unchecked > 0).then(|| format!("{} not checked", self.unchecked)));
        let failed = if self.failures == 0 { String::new() } else { format!("; {} failed", self.failures) };
        format!("{} in {}{failed}", parts.join(", "), counted(self.files, "file", "files"))
    }
}

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
