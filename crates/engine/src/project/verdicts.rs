//! Joins what several projects say of one file, such as a base that twenty overlays share.

use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use manifix_check::is_encrypted;
use manifix_diagnostic::{Edit, FileDiagnostic, FileId, FileSpan, Files, Fix, Patch, Place, RuleCode};
use rustc_hash::FxHashMap;

use super::results::ProjectReport;
use super::{Project, ProjectKind};
use crate::{FileReport, Workspace};

/// The most projects that are rendered again to try one fix. A fix that would take more is not sure.
const MAX_PROJECTS_TO_TRY: usize = 200;

const MAY_HARM_OTHERS: &str = "Another chart or overlay uses this file too, and may come out differently.";

/// The reports of all checked projects, by the files that they rest on.
pub(crate) struct Verdicts {
    reports: Vec<CheckedProject>,
    by_file: FxHashMap<FileId, Users>,
}

struct CheckedProject {
    project: Project,
    is_input: bool,
    is_faulty_chart: bool,
    report: Arc<ProjectReport>,
}

/// The projects that rest on one file.
#[derive(Default)]
struct Users {
    /// Indexes into [`Verdicts::reports`], in order.
    projects: Vec<usize>,
    /// `None` if they only read the file, and none judges it.
    report: OnceLock<Option<FileReport>>,
}

/// A file that is no input, and that a project has a verdict on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsedFile {
    pub id: FileId,
    /// Whether the user gave the whole project. Naming one template is no leave to write the others.
    pub may_be_mended: bool,
}

impl Workspace {
    /// The files that a host reports on besides the inputs, in the order in which they were added.
    pub fn used_files(&self) -> Vec<UsedFile> {
        let verdicts = self.verdicts();
        let mut used = Vec::new();
        for entry in self.entries().filter(|entry| !entry.file.role.is_input()) {
            let judges: Vec<&CheckedProject> = verdicts.judges_of(entry.id).collect();
            if !judges.is_empty() || self.has_updates_in(entry.id) {
                used.push(UsedFile {
                    id: entry.id,
                    may_be_mended: judges.iter().any(|judge| judge.is_input),
                });
            }
        }
        used
    }

    /// The checked projects that read `file`.
    pub fn projects_using(&self, file: FileId) -> impl Iterator<Item = &Project> {
        self.verdicts().users_of(file).map(|user| &user.project)
    }

    /// What the projects say of `file`. `None` if it is left to be judged by itself.
    pub(crate) fn report_of_projects(&self, file: FileId) -> Option<&FileReport> {
        let Some(users) = self.verdicts().by_file.get(&file) else {
            let pasted = &self.entry(file).as_pasted_kustomization;
            return pasted
                .get_or_init(|| super::overlay::report_on_pasted(self, file))
                .as_ref();
        };
        users.report.get_or_init(|| self.join_verdicts(file)).as_ref()
    }

    fn verdicts(&self) -> &Verdicts {
        self.cache.of_inputs.verdicts.get_or_init(|| Verdicts::of(self))
    }

    fn join_verdicts(&self, file: FileId) -> Option<FileReport> {
        let mut judges = Vec::from_iter(self.verdicts().judges_of(file));
        // An overlay that inflates a faulty chart sees only the symptoms of what the chart's own check explains.
        if judges.iter().any(|judge| judge.is_faulty_chart) {
            judges.retain(|judge| judge.project.kind == ProjectKind::Chart);
        }
        // A file's objects count once, however many overlays build them.
        let objects = judges.first()?.report.files[&file].objects;

        let mut diagnostics: Vec<FileDiagnostic> = Vec::new();
        let mut positions = FxHashMap::default();
        for found in judges.iter().flat_map(|judge| &judge.report.files[&file].diagnostics) {
            match positions.entry((found.span, found.code)) {
                Entry::Vacant(vacant) => {
                    vacant.insert(diagnostics.len());
                    diagnostics.push(found.clone());
                }
                Entry::Occupied(earlier) => {
                    let earlier = &mut diagnostics[*earlier.get()];
                    if found.is_error() && !earlier.is_error() {
                        *earlier = found.clone();
                    }
                }
            }
        }
        diagnostics.retain(|found| found.code != RuleCode::UnmatchedEntry || !self.matches_in_any_overlay(found.span));
        for diagnostic in &mut diagnostics {
            self.withhold_harmful_fixes(diagnostic);
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        Some(FileReport {
            diagnostics,
            objects,
            ..FileReport::default()
        })
    }

    /// Whether the entry around `place` matches something, as that of a Component may in only one of its overlays.
    fn matches_in_any_overlay(&self, place: FileSpan) -> bool {
        let judges = self.verdicts().judges_of(place.file);
        let mut matched = judges.flat_map(|judge| &judge.report.files[&place.file].matched_entries);
        matched.any(|entry| entry.contains(place.span()))
    }

    fn withhold_harmful_fixes(&self, diagnostic: &mut FileDiagnostic) {
        let edits_encrypted_file = |fix: &Fix<FileSpan>| edited_files(fix).any(|file| is_encrypted(self.text(file)));
        if diagnostic.fixes.iter().any(edits_encrypted_file) {
            diagnostic.fixes.clear();
        }
        for fix in &mut diagnostic.fixes {
            if fix.sure && !self.spares_other_projects(diagnostic.span.file, fix) {
                fix.sure = false;
                fix.caution = Some(MAY_HARM_OTHERS);
            }
        }
    }

    /// Whether each project that reads an edited file either is sure of `fix` itself, or comes out the same with it.
    fn spares_other_projects(&self, file: FileId, fix: &Fix<FileSpan>) -> bool {
        // If a file has one judge, its fixes are all that judge's, and need not be looked up there.
        let mut judges = self.verdicts().judges_of(file);
        let only_judge = judges.next().filter(|_| judges.next().is_none());
        let is_sure = |user: &CheckedProject| {
            only_judge.is_some_and(|judge| judge.project.file == user.project.file) || user.is_sure_of(file, fix)
        };
        let mut others: Vec<&CheckedProject> = Vec::new();
        for edited in edited_files(fix) {
            let users = self.verdicts().users_of(edited);
            others.extend(users.filter(|user| !is_sure(user)));
        }
        if others.is_empty() {
            return true;
        }
        if others.len() > MAX_PROJECTS_TO_TRY {
            return false;
        }
        let mended = self.with_fix(fix);
        others.iter().all(|other| {
            let before = self.render(&other.project);
            let after = mended.render(&other.project);
            after.text == before.text && after.faults.len() <= before.faults.len()
        })
    }

    /// A copy of the workspace in which `fix` has been applied.
    pub(super) fn with_fix(&self, fix: &Fix<FileSpan>) -> Self {
        let mut mended = self.clone();
        for edits in fix.edits.chunk_by(|a, b| a.span.file == b.span.file) {
            let file = edits[0].span.file;
            let edits: Vec<Edit> = edits
                .iter()
                .map(|edit| Edit::replace(edit.span.span(), &edit.text))
                .collect();
            mended.change(file, Patch::of(&edits).apply(self.text(file)));
        }
        mended
    }
}

impl Verdicts {
    fn of(workspace: &Workspace) -> Self {
        let mut reports = Vec::new();
        let mut by_file: FxHashMap<FileId, Users> = FxHashMap::default();
        for (index, member) in workspace.discovered().checked().enumerate() {
            let report = workspace.project_report(&member.project);
            for file in report.dependencies() {
                let projects = &mut by_file.entry(file).or_default().projects;
                if projects.last() != Some(&index) {
                    projects.push(index);
                }
            }
            reports.push(CheckedProject {
                project: member.project.clone(),
                is_input: member.is_input,
                is_faulty_chart: member.project.kind == ProjectKind::Chart && report.has_errors(),
                report,
            });
        }
        Self { reports, by_file }
    }

    fn users_of(&self, file: FileId) -> impl Iterator<Item = &CheckedProject> {
        let projects = self.by_file.get(&file).map_or(&[][..], |users| &users.projects);
        projects.iter().map(|&index| &self.reports[index])
    }

    /// The projects that have a verdict on `file`.
    fn judges_of(&self, file: FileId) -> impl Iterator<Item = &CheckedProject> {
        self.users_of(file)
            .filter(move |user| user.report.files.contains_key(&file))
    }
}

impl CheckedProject {
    /// Whether it offers `fix` as sure, for a fault in `file`.
    fn is_sure_of(&self, file: FileId, fix: &Fix<FileSpan>) -> bool {
        let Some(verdict) = self.report.files.get(&file) else {
            return false;
        };
        let mut own_fixes = verdict.diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes);
        own_fixes.any(|own| own.sure && own.edits == fix.edits)
    }
}

fn edited_files(fix: &Fix<FileSpan>) -> impl Iterator<Item = FileId> {
    let by_file = fix.edits.chunk_by(|a, b| a.span.file == b.span.file);
    by_file.map(|edits| edits[0].span.file)
}
