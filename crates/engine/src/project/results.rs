//! Keeps the output and the report of each project until a file that they rest on changes.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use manifix_diagnostic::{FileDiagnostic, FileId};
use rustc_hash::FxHashMap;

use super::documents::RenderedDocument;
use super::{Project, Rendered};
use crate::ObjectCounts;

/// What one project shows.
#[derive(Default)]
pub(super) struct ProjectReport {
    pub(super) rendered: Arc<Rendered>,
    /// The files that it judges, even those without a fault. The report rests on these and on those of `rendered`.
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

    pub(super) fn rests_on(&self, file: FileId) -> bool {
        self.files.contains_key(&file) || self.rendered.files.contains(&file)
    }
}

/// By the `Chart.yaml` or the kustomization of each project.
#[derive(Default)]
pub(crate) struct ProjectResults(Mutex<FxHashMap<FileId, Arc<Slot>>>);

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
        match slot.report.get() {
            Some(report) => report.rendered.clone(),
            None => slot.rendered.get_or_init(|| Arc::new(render())).clone(),
        }
    }

    pub(super) fn report(&self, project: &Project, check: impl FnOnce() -> ProjectReport) -> Arc<ProjectReport> {
        let slot = self.slot(project);
        let report = slot.report.get_or_init(|| Arc::new(check())).clone();
        *slot.outdated.lock().unwrap_or_else(PoisonError::into_inner) = None;
        report
    }

    /// The results that still hold when `file` has another text.
    pub(crate) fn after_change_of(&self, file: FileId) -> Self {
        self.keeping(|slot| match (slot.report.get(), slot.rendered.get()) {
            (Some(report), _) => !report.rests_on(file),
            (None, Some(rendered)) => !rendered.files.contains(&file),
            (None, None) => false,
        })
    }

    /// No result holds any more.
    pub(crate) fn outdated(&self) -> Self {
        self.keeping(|_| false)
    }

    fn keeping(&self, still_holds: impl Fn(&Slot) -> bool) -> Self {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for slot in slots.values_mut() {
            if !still_holds(slot) {
                *slot = Arc::new(slot.successor());
            }
        }
        Self(Mutex::new(slots))
    }

    fn slot(&self, project: &Project) -> Arc<Slot> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.entry(project.file).or_default().clone()
    }
}

impl Slot {
    fn successor(&self) -> Self {
        let outdated = self.outdated.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Self {
            outdated: Mutex::new(self.report.get().cloned().or(outdated)),
            ..Self::default()
        }
    }
}
