//! How a run ends: its exit status, and the counts of its last lines.

use std::process::ExitCode;

use manifix_engine::{Content, FileDiagnostic, FileReport, ObjectCounts, Role, Severity, UpdateCounts};

use crate::inputs::InputFile;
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
    /// Whether every diagnostic fails the run.
    is_strict: bool,
    is_verbose: bool,
    /// Whether any file was found in a folder.
    has_folder: bool,
    objects: ObjectCounts,
    files: usize,
    errors: usize,
    warnings: usize,
    unchecked: usize,
    failures: usize,
    skipped: Vec<Content>,
}

impl Tally {
    pub(crate) fn new(is_strict: bool, is_verbose: bool) -> Self {
        Self {
            is_strict,
            is_verbose,
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, input: &InputFile, report: &FileReport) {
        self.has_folder |= input.role == Role::Found;
        if let Some(content) = report.skipped {
            self.skipped.push(content);
            return;
        }
        self.files += 1;
        self.objects += report.objects;
        for diagnostic in &report.diagnostics {
            match diagnostic.severity {
                Severity::Error => self.errors += 1,
                Severity::Warning => self.warnings += 1,
                Severity::Info if self.shows_notes_of(input) => self.unchecked += 1,
                Severity::Info => {}
            }
            if diagnostic.is_error() || self.is_strict {
                self.outcome = self.outcome.max(Outcome::Errors);
            }
        }
    }

    /// The diagnostics that a person should see. In a folder, hundreds of notes would bury the errors.
    pub(crate) fn worth_showing(&self, input: &InputFile, report: &FileReport) -> Vec<FileDiagnostic> {
        let mut diagnostics = report.diagnostics.clone();
        if !self.shows_notes_of(input) {
            diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Info);
        }
        diagnostics
    }

    fn shows_notes_of(&self, input: &InputFile) -> bool {
        !input.role.is_found() || self.is_verbose || self.is_strict
    }

    /// For a run on a folder, such as "Objects: 40 checked, 2 not checked."
    pub(crate) fn coverage(&self) -> Option<String> {
        if !self.has_folder {
            return None;
        }
        let ObjectCounts {
            checked,
            partly_checked,
            not_checked,
        } = self.objects;
        let mut line = format!("Objects: {checked} checked");
        if partly_checked > 0 {
            line += &format!(", {partly_checked} checked in part");
        }
        if not_checked > 0 {
            line += &format!(", {not_checked} not checked");
        }
        line += ".";
        let has_left_out = partly_checked + not_checked + self.skipped.len() > 0;
        if has_left_out && !self.is_verbose {
            line += " Add --verbose to list what was not checked or skipped.";
        }
        Some(line)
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

/// Shows at a glance if the earlier files have none of the objects, say because of another namespace.
pub(crate) fn update_summary(counts: UpdateCounts) -> String {
    let existing = counted(counts.existing, "object", "objects");
    format!("Updates: {existing} with an earlier version, {} without.", counts.new)
}

/// The line of `--verbose` for a file that was skipped because of its `content`.
pub(crate) fn skip_note(name: &str, content: Content) -> String {
    let reason = match content {
        Content::Nothing => "it holds no object",
        Content::Template => "it is a template",
        Content::Patch => "it is a patch",
        _ => "it is for another tool",
    };
    format!("{name}: skipped, because {reason}.")
}
