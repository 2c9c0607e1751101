//! How a run ends: its exit status, and the counts of its last line.

use std::process::ExitCode;

use manifix_engine::{Content, FileDiagnostic, Severity};

use crate::terminal;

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
        // If even this cannot be written, the status is all that is left to say it with.
        terminal::note(&format!("manifix: {error:#}")).ok();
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
    skipped: Vec<Content>,
}

impl Tally {
    pub(crate) fn add(&mut self, diagnostics: &[FileDiagnostic]) {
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

    pub(crate) fn skip(&mut self, content: Content) {
        self.skipped.push(content);
    }

    pub(crate) fn fail(&mut self, error: &anyhow::Error) {
        self.outcome = Outcome::failure(error);
        self.failures += 1;
    }

    /// Such as "2 errors, 1 warning in 3 files".
    pub(crate) fn summary(&self) -> String {
        let mut summary = match self.errors {
            0 => "no errors".to_owned(),
            errors => counted(errors, "error", "errors"),
        };
        if self.warnings > 0 {
            summary += &format!(", {}", counted(self.warnings, "warning", "warnings"));
        }
        if self.unchecked > 0 {
            summary += &format!(", {} not checked", self.unchecked);
        }
        summary += &format!(" in {}{}", counted(self.files, "file", "files"), self.skipped_files());
        if self.failures > 0 {
            summary += &format!("; {} failed", self.failures);
        }
        summary
    }

    /// Such as "; skipped 3 files (2 of other tools, 1 template)".
    fn skipped_files(&self) -> String {
        if self.skipped.is_empty() {
            return String::new();
        }
        let mut parts = Vec::new();
        for (content, one, many) in [
            (Content::OtherTool, "of another tool", "of other tools"),
            (Content::Template, "template", "templates"),
            (Content::Patch, "patch", "patches"),
            (Content::Nothing, "with no object", "with no object"),
        ] {
            let count = self.skipped.iter().filter(|&&skipped| skipped == content).count();
            if count > 0 {
                parts.push(counted(count, one, many));
            }
        }
        format!(
            "; skipped {} ({})",
            counted(self.skipped.len(), "file", "files"),
            parts.join(", ")
        )
    }
}

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
