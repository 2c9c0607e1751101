//! What the build of one base read and found. It points to the logs of its own bases, so a diamond costs nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::FileSpan;
use manifix_filetree::{FileContent, FileTree, TreeFile};
use rustc_hash::FxHashSet;

use super::Base;
use crate::{Build, Certainty, Fault, FaultKind, Gap, GapKind, PatchUse, UsedFile, Warning, WarningKind};

#[derive(Default)]
pub(super) struct Log {
    pub(super) dependencies: Vec<Dependency>,
    bases: Vec<Arc<Base>>,
    faults: Vec<Fault>,
    gaps: Vec<Gap>,
    warnings: Vec<Warning>,
    matched: Vec<FileSpan>,
    pub(super) files: Vec<UsedFile>,
    pub(super) patches: Vec<Arc<PatchUse>>,
    /// That of a finding which depends on what has been gathered so far.
    certainty: Certainty,
    /// How many levels of kustomizations it stands for, at most.
    pub(super) height: usize,
    pub(super) has_charts: bool,
    pub(super) has_cycle: bool,
}

/// Something that was asked of the files, with the answer.
pub(super) enum Dependency {
    File(PathBuf, Option<TreeFile>),
    IsFolder(PathBuf, bool),
    FilesUnder(PathBuf, Vec<(PathBuf, TreeFile)>),
    /// The folder was entered, which is a cycle for a build that is already inside it.
    Entered(PathBuf),
}

impl Dependency {
    fn holds(&self, files: &FileTree, stack: &[PathBuf]) -> bool {
        match self {
            Self::File(path, then) => match (files.file(path), then) {
                (Some(now), Some(then)) => is_same_file(now, then),
                (now, then) => now.is_none() && then.is_none(),
            },
            Self::IsFolder(path, was_folder) => files.is_folder(path) == *was_folder,
            Self::FilesUnder(folder, then) => {
                let mut pairs = files.files_under(folder).zip(then);
                files.files_under(folder).count() == then.len()
                    && pairs.all(|((path, now), (old_path, then))| path == old_path && is_same_file(now, then))
            }
            Self::Entered(folder) => !is_cycle(folder, stack),
        }
    }
}

fn is_same_file(a: &TreeFile, b: &TreeFile) -> bool {
    let is_shared =
        matches!((&a.content, &b.content), (FileContent::Text(a), FileContent::Text(b)) if Arc::ptr_eq(a, b));
    a.id == b.id && (is_shared || a.content == b.content)
}

/// Kustomize refuses a folder that is being built, and any folder above one.
pub(super) fn is_cycle(folder: &Path, stack: &[PathBuf]) -> bool {
    let is_below = |rest: &Path| !rest.starts_with("..") && !rest.has_root();
    stack.iter().any(|open| open.strip_prefix(folder).is_ok_and(is_below))
}

impl Log {
    pub(super) fn report(&mut self, mut fault: Fault) {
        if fault.kind.depends_on_other_entries() {
            fault.certainty = self.certainty;
        } else {
            self.certainty = Certainty::AfterFault;
        }
        self.has_cycle |= matches!(*fault.kind, FaultKind::Cycle { .. });
        self.faults.push(fault);
    }

    pub(super) fn note_gap(&mut self, kind: GapKind, place: FileSpan) {
        self.certainty = self.certainty.max(Certainty::AfterGap);
        self.gaps.push(Gap { place, kind });
    }

    /// Records whether the entry at `place` matched anything.
    pub(super) fn note_match(&mut self, place: FileSpan, has_matched: bool, warning: impl FnOnce() -> WarningKind) {
        if has_matched {
            return self.matched.push(place);
        }
        self.warnings.push(Warning {
            place,
            kind: warning(),
            certainty: self.certainty,
        });
    }

    pub(super) fn include(&mut self, base: &Arc<Base>) {
        self.certainty = self.certainty.max(base.log.certainty);
        self.height = self.height.max(base.log.height + 1);
        self.has_charts |= base.log.has_charts;
        self.has_cycle |= base.log.has_cycle;
        self.bases.push(Arc::clone(base));
    }

    /// This log and those below it, each once, with a base before whatever includes it.
    fn with_bases(&self) -> Vec<&Log> {
        let mut logs = Vec::new();
        self.collect(&mut FxHashSet::default(), &mut logs);
        logs
    }

    fn collect<'a>(&'a self, seen: &mut FxHashSet<*const Base>, logs: &mut Vec<&'a Log>) {
        for base in &self.bases {
            if seen.insert(Arc::as_ptr(base)) {
                base.log.collect(seen, logs);
            }
        }
        logs.push(self);
    }

    /// Whether a build that is inside the folders of `stack` would find the same.
    pub(super) fn is_current(&self, files: &FileTree, stack: &[PathBuf]) -> bool {
        let mut dependencies = self.with_bases().into_iter().rev().flat_map(|log| &log.dependencies);
        dependencies.all(|dependency| dependency.holds(files, stack))
    }

    /// A build without objects. Of faults of one sort at one place, such as a patch's on each target, one is kept.
    pub(super) fn findings(&self) -> Build {
        let logs = self.with_bases();
        Build {
            objects: Vec::new(),
            faults: distinct(
                &logs,
                |log| &log.faults,
                |fault| (fault.place, std::mem::discriminant(&*fault.kind)),
            ),
            gaps: distinct(&logs, |log| &log.gaps, |gap| gap.place),
            warnings: distinct(&logs, |log| &log.warnings, |warning| warning.place),
            matched: distinct(&logs, |log| &log.matched, |&place| place),
            files: distinct(&logs, |log| &log.files, |file| (file.id, file.role)),
            patches: distinct(&logs, |log| &log.patches, Arc::as_ptr),
        }
    }
}

fn distinct<T: Clone, K: Eq + std::hash::Hash>(
    logs: &[&Log],
    list: impl Fn(&Log) -> &Vec<T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    let mut all = Vec::new();
    for item in logs.iter().flat_map(|log| list(log)) {
        if seen.insert(key(item)) {
            all.push(item.clone());
        }
    }
    all
}
