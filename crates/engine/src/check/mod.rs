//! Checks a file. Every sure fix that leaves here has been through the gate.
//!
//! A file is cut into parts that are YAML (`part`), and those into documents. Each document is checked by itself
//! (`document`), and the results are put together and moved to the file (`analysis`). Last, the objects of
//! all files are compared with each other (`references`), and with their earlier versions (`crate::update`).

mod analysis;
mod document;
mod ignore;
#[cfg(feature = "full")]
mod markdown;
mod part;
mod references;
pub(crate) mod second_look;
mod source_comment;
mod substitution;
#[cfg(feature = "full")]
mod unlisted;

use std::ops::AddAssign;

use manifix_check::Content;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, Files};
use manifix_filetype::Language;

pub(crate) use analysis::{Analysis, Protected};
pub(crate) use document::DocumentCache;
#[cfg(feature = "full")]
pub(crate) use document::{CheckedDocument, check_document, check_document_with};
#[cfg(feature = "full")]
pub(crate) use part::parts_of;
#[cfg(feature = "full")]
pub(crate) use references::References;

use crate::{File, Role, Workspace};

/// The verdict on one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileReport {
    /// What the file is, if it was found in a folder and is not meant for kubectl. It then has no diagnostics.
    pub skipped: Option<Content>,
    /// In the order of the text, each with its fixes.
    pub diagnostics: Vec<FileDiagnostic>,
    pub objects: ObjectCounts,
}

/// How JSON and the JavaScript API name the content of a skipped file.
pub fn skip_reason(skipped: Content) -> &'static str {
    match skipped {
        Content::Nothing => "no-object",
        Content::Template => "template",
        Content::Patch => "patch",
        _ => "other-tool",
    }
}

/// How far the Kubernetes objects of a file could be checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ObjectCounts {
    pub checked: usize,
    /// Those with a note, such as one on a placeholder or an encrypted value.
    pub partly_checked: usize,
    /// Those of a kind that has no schema.
    pub not_checked: usize,
}

impl AddAssign for ObjectCounts {
    fn add_assign(&mut self, other: Self) {
        self.checked += other.checked;
        self.partly_checked += other.partly_checked;
        self.not_checked += other.not_checked;
    }
}

/// How much a report takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Each object by itself. After a change, this costs only the file that changed.
    Objects,
    /// The references between objects too, for which all files are gone over.
    Workspace,
}

/// Into the order of the text.
fn sort(diagnostics: &mut [FileDiagnostic]) {
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
}

impl Workspace {
    pub fn report(&self, file: FileId) -> FileReport {
        self.report_with(file, Extent::Workspace)
    }

    pub(crate) fn report_with(&self, file: FileId, extent: Extent) -> FileReport {
        let mut report = match self.report_of_projects(file) {
            Some(report) => report.clone(),
            None => self.report_by_itself(file),
        };
        let has_references = self.language(file) == Language::Yaml && self.file(file).role != Role::Used;
        if extent == Extent::Workspace && has_references && report.skipped.is_none() {
            self.add_references(file, &mut report.diagnostics);
        }
        #[cfg(feature = "full")]
        if extent == Extent::Workspace {
            self.add_updates(file, &mut report);
        }
        if self.language(file) == Language::Yaml {
            source_comment::label_templates(self.text(file), &mut report.diagnostics);
        }
        ignore::drop_ignored(self.text(file), &mut report.diagnostics);
        report
    }

    fn report_by_itself(&self, file: FileId) -> FileReport {
        if self.file(file).role == Role::Used {
            return FileReport::default();
        }
        match self.language(file) {
            #[cfg(feature = "full")]
            Language::Go => FileReport {
                diagnostics: self.check_go(file),
                ..FileReport::default()
            },
            #[cfg(feature = "full")]
            Language::Yaml => {
                let mut report = self.analysis(file).report.clone();
                self.excuse_if_unlisted(file, &mut report);
                report
            }
            _ => self.analysis(file).report.clone(),
        }
    }

    /// The diagnostics of [`Self::report`].
    pub fn check(&self, file: FileId) -> Vec<FileDiagnostic> {
        self.report(file).diagnostics
    }

    /// Does the slow part of checking `file`, and keeps the result. A host with threads may call it from all of them.
    pub fn prepare(&self, file: FileId) {
        #[cfg(feature = "full")]
        self.prepare_project_of(file);
        if self.language(file) != Language::Go && self.file(file).role != Role::Used {
            self.analysis(file);
        }
    }

    /// What `file` is. `None` for Go.
    pub fn classify(&self, file: FileId) -> Option<Content> {
        (self.language(file) != Language::Go).then(|| self.analysis(file).protected.content)
    }

    /// As [`Self::check`], for a manifest that is not a file of the workspace.
    pub fn check_text(&self, text: &str) -> Vec<Diagnostic> {
        let mut scratch = self.clone();
        let file = scratch.add(File::new("", text).with_language(Language::Yaml));
        scratch.check(file).into_iter().map(Diagnostic::without_files).collect()
    }
}
