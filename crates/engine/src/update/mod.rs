//! Compares the objects of a workspace with their earlier versions, which a host gives as a second workspace.
//!
//! `inventory` lists the objects of each side: those of plain files, and those that charts and overlays render.
//! `pairing` says which earlier object each new one updates. `compare` judges each pair and places the result in the
//! files of both sides. `go` does the same for the CRDs that Go types generate.

mod compare;
mod go;
mod inventory;
mod pairing;
mod projects;

use std::sync::Arc;

use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Place, RuleCode, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use inventory::{Contents, Inventory};

use crate::{File, FileReport, Workspace};

/// Is set in the id of a file of the earlier workspace, where a label of this one names it.
const EARLIER_BIT: u32 = 1 << 31;

/// The rules whose errors in a custom resource the server may overlook in an update.
const RATCHETED: [RuleCode; 7] = [
    RuleCode::CelRule,
    RuleCode::InvalidEnum,
    RuleCode::InvalidIngress,
    RuleCode::MissingField,
    RuleCode::RepeatedListKey,
    RuleCode::SchemaConstraint,
    RuleCode::WrongType,
];

/// How many objects have an earlier version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UpdateCounts {
    pub existing: usize,
    pub new: usize,
}

/// What the comparison shows.
#[derive(Default)]
pub(crate) struct Updates {
    by_file: FxHashMap<FileId, Vec<FileDiagnostic>>,
    /// The places that have a diagnostic. Several overlays may lead to one line of their base.
    reported: FxHashSet<(FileSpan, RuleCode)>,
    /// The places of the errors that do not stop an update.
    tolerated: FxHashSet<FileSpan>,
    counts: UpdateCounts,
}

impl Updates {
    fn add(&mut self, diagnostic: FileDiagnostic) {
        let in_file = self.by_file.entry(diagnostic.span.file).or_default();
        let is_first_here = self.reported.insert((diagnostic.span, diagnostic.code));
        // The fields that a CRD has lost are all reported on their parent.
        let is_further_break = diagnostic.code == RuleCode::BreakingCrdChange
            && !in_file
                .iter()
                .any(|known| known.span == diagnostic.span && known.message == diagnostic.message);
        if is_first_here || is_further_break {
            in_file.push(diagnostic);
        }
    }
}

impl Workspace {
    /// Has each object judged as an update of the one that `previous` has, if that has it.
    ///
    /// The inputs of `previous` are the manifests that were last applied, or what `kubectl get -o yaml` prints. Nothing
    /// is reported on them, but a label may be in one. [`Files`](crate::Files) gives its name and its text as for any
    /// other file, so the host should name them in a way that tells them from this workspace's.
    pub fn set_previous(&mut self, previous: Option<Workspace>) {
        self.previous = previous.map(Arc::new);
        self.forget_results_of_inputs();
    }

    pub fn previous(&self) -> Option<&Workspace> {
        self.previous.as_deref()
    }

    /// `None` without earlier files, or without any object.
    pub fn update_counts(&self) -> Option<UpdateCounts> {
        Some(self.updates()?.counts).filter(|counts| *counts != UpdateCounts::default())
    }

    /// The file of the earlier workspace that `id` stands for, if it stands for one.
    pub(crate) fn earlier_file(&self, id: FileId) -> Option<&File> {
        let previous = self.previous().filter(|_| id.0 & EARLIER_BIT != 0)?;
        Some(previous.file(FileId(id.0 & !EARLIER_BIT)))
    }

    /// Adds what the comparison shows to the `report` of `file`, whose diagnostics are and stay in the order of the text.
    pub(crate) fn add_updates(&self, file: FileId, report: &mut FileReport) {
        let Some(updates) = self.updates() else { return };
        let diagnostics = &mut report.diagnostics;
        for error in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            if RATCHETED.contains(&error.code) && updates.tolerated.contains(&error.span) {
                error.severity = Severity::Warning;
                error.message += " That does not stop this update, but the resource could not be created again.";
            }
        }
        let Some(found) = updates.by_file.get(&file) else {
            return;
        };
        // The refusal that such a warning foretells has come.
        let has_come = |warning: &FileDiagnostic| {
            found
                .iter()
                .any(|error| error.span.span().contains(warning.span.span()))
        };
        diagnostics.retain(|diagnostic| diagnostic.code != RuleCode::VersionLabel || !has_come(diagnostic));
        diagnostics.extend_from_slice(found);
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        // It may be a file of values, which is not checked by itself.
        report.skipped = None;
    }

    pub(crate) fn has_updates_in(&self, file: FileId) -> bool {
        self.updates()
            .is_some_and(|updates| updates.by_file.contains_key(&file))
    }

    /// The changes to the CRDs of the Go inputs, which [`Self::add_updates`] adds to the report of each.
    pub(crate) fn updates_in_go(&self) -> impl Iterator<Item = &FileDiagnostic> {
        let by_file = self.updates().into_iter().flat_map(|updates| &updates.by_file);
        let in_go = by_file.filter(|(file, _)| self.language(**file) == crate::Language::Go);
        in_go.flat_map(|(_, diagnostics)| diagnostics)
    }

    fn updates(&self) -> Option<&Updates> {
        let previous = self.previous()?;
        Some(self.cache.of_inputs.updates.get_or_init(|| {
            let mut updates = compare::all(previous, self);
            for diagnostic in go::breaking_changes(previous, self) {
                updates.add(diagnostic);
            }
            updates
        }))
    }
}

/// A place in the earlier workspace, as a label of the new one names it.
fn in_earlier(place: FileSpan) -> FileSpan {
    FileSpan {
        file: FileId(place.file.0 | EARLIER_BIT),
        ..place
    }
}
