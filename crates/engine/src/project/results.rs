//! Keeps the output and the report of each project until a file that they rest on changes.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use manifix_diagnostic::{FileDiagnostic, FileId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::documents::RenderedDocument;
use super::{Project, Rendered};
use crate::ObjectCounts;

/// What one project shows.
#[derive(Default)]
pub(super) struct ProjectReport {
    /// `None` if the check had no need of the output as one text.
    pub(super) rendered: Option<Arc<Rendered>>,
    /// The files that it was rendered from, if there is no `rendered` to tell.
    pub(super) sources: Vec<FileId>,
    /// The files that it judges, even those without a fault.
    pub(super) files: FxHashMap<FileId, FileVerdict>,
    /// Held so that a document that comes out the same after a change is not checked again.
    pub(super) documents: Vec<RenderedDocument>,
    /// Held so that another project with the same CRDs does not compile them again.
    pub(super) crds: crate::definitions::RenderedCrds,
}

/// What one project says of one of its files.
#[derive(Clone, Default)]
pub(super) struct FileVerdict {
    /// A sure fix is one that is right for this project. `verdicts` tries it on the others.
    pub(super) diagnostics: Vec<FileDiagnostic>,
    /// The objects that begin in this file.
    pub(super) objects: ObjectCounts,
    /// The selectors in this kustomization that match something. No other overlay's warning on one of them stands.
    pub(super) matched_entries: Vec<manifix_diagnostic::Span>,
}

impl ProjectReport {
    /// Adds a diagnostic to the verdict on the file that it is in.
    pub(super) fn add(&mut self, diagnostic: FileDiagnostic) {
        let verdict = self.files.entry(diagnostic.span.file).or_default();
        verdict.diagnostics.push(diagnostic);
    }

    pub(super) fn has_errors(&self) -> bool {
        let mut diagnostics = self.files.values().flat_map(|verdict| &verdict.diagnostics);
        diagnostics.any(FileDiagnostic::is_error)
    }

    /// The files that it rests on. One may come more than once.
    pub(super) fn dependencies(&self) -> impl Iterator<Item = FileId> {
        let rendered_from = self.rendered.iter().flat_map(|rendered| &rendered.files);
        self.files.keys().chain(&self.sources).chain(rendered_from).copied()
    }
}

#[derive(Default)]
pub(crate) struct ProjectResults(Mutex<Slots>);

/// Changes are only noted, and take effect at the next question. So a run of them goes over the projects once.
#[derive(Clone, Default)]
struct Slots {
    /// By the `Chart.yaml` or the kustomization of each project.
    by_project: FxHashMap<FileId, Arc<Slot>>,
    changed_files: FxHashSet<FileId>,
    are_all_outdated: bool,
}

#[derive(Default)]
struct Slot {
    rendered: OnceLock<Arc<Rendered>>,
    report: OnceLock<Arc<ProjectReport>>,
    /// Its documents stay known until the next report is made.
    outdated: Mutex<Option<Arc<ProjectReport>>>,
}

impl ProjectResults {
    pub(super) fn rendered(&self, project: &Project, render: impl FnOnce() -> Rendered) -> Arc<Rendered> {
        let slot = self.slot(project);
        match slot.report.get().and_then(|report| report.rendered.as_ref()) {
            Some(rendered) => rendered.clone(),
            None => slot.rendered.get_or_init(|| Arc::new(render())).clone(),
        }
    }

    pub(super) fn report(&self, project: &Project, check: impl FnOnce() -> ProjectReport) -> Arc<ProjectReport> {
        let slot = self.slot(project);
        let report = slot.report.get_or_init(|| Arc::new(check())).clone();
        *slot.outdated.lock().unwrap_or_else(PoisonError::into_inner) = None;
        report
    }

    /// Outdates the results that rest on `file`, which has another text.
    pub(crate) fn note_change_of(&mut self, file: FileId) {
        self.lock().changed_files.insert(file);
    }

    pub(crate) fn outdate_all(&mut self) {
        self.lock().are_all_outdated = true;
    }

    fn lock(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn slot(&self, project: &Project) -> Arc<Slot> {
        let mut slots = self.lock();
        slots.apply_changes();
        slots.by_project.entry(project.file).or_default().clone()
    }
}

impl Clone for ProjectResults {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}

impl Slots {
    fn apply_changes(&mut self) {
        let changed_files = std::mem::take(&mut self.changed_files);
        let are_all_outdated = std::mem::take(&mut self.are_all_outdated);
        if changed_files.is_empty() && !are_all_outdated {
            return;
        }
        for slot in self.by_project.values_mut() {
            if are_all_outdated || !slot.holds_after(&changed_files) {
                *slot = Arc::new(slot.successor());
            }
        }
    }
}

impl Slot {
    fn holds_after(&self, changed_files: &FxHashSet<FileId>) -> bool {
        match (self.report.get(), self.rendered.get()) {
            (Some(report), _) => !report.dependencies().any(|file| changed_files.contains(&file)),
            (None, Some(rendered)) => !rendered.files.iter().any(|file| changed_files.contains(file)),
            (None, None) => false,
        }
    }

    fn successor(&self) -> Self {
        let outdated = self.outdated.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Self {
            outdated: Mutex::new(self.report.get().cloned().or(outdated)),
            ..Self::default()
        }
    }
}
