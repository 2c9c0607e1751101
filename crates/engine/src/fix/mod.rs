//! "Fix all": applies a round of fixes, checks again, and goes on until no fix is left.
//!
//! It ends at a text that it would end at again, so a second run changes nothing.

mod claims;
mod round;

use std::hash::{DefaultHasher, Hash, Hasher};

use manifix_check::Content;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, Files, Place, Severity};
use manifix_filetype::Language;

use crate::check::{Extent, Protected};
use crate::{File, Workspace};
use claims::Claims;
use round::{Round, next_fixes};

/// Fixes that collide, or that one fault hides from view, wait for the next round. This many rounds in a row may pass
/// without leaving fewer faults than ever before. Then they are taken back.
const MAX_ROUNDS_WITHOUT_PROGRESS: usize = 24;

/// A fix in one file can bring faults of another to light, as when it mends a CRD. So all files are gone over again
/// after a pass that changed any, up to this many passes.
const MAX_PASSES: usize = 4;

/// Which fixes to apply. By default, the sure fixes of errors.
#[derive(Clone, Copy, Debug, Default)]
pub struct FixOptions {
    guess: bool,
    warnings: bool,
}

impl FixOptions {
    /// Where no fix is sure, apply the best-ranked one.
    #[must_use]
    pub fn guess(self, guess: bool) -> Self {
        Self { guess, ..self }
    }

    /// Apply the fixes of warnings too.
    #[must_use]
    pub fn warnings(self, warnings: bool) -> Self {
        Self { warnings, ..self }
    }

    fn covers(self, diagnostic: &FileDiagnostic) -> bool {
        diagnostic.is_error() || (self.warnings && diagnostic.severity == Severity::Warning)
    }
}

/// What became of one file. Its new text, and what is still wrong with that, are in the workspace.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixed {
    pub file: FileId,
    pub applied: Vec<Applied>,
    /// Why errors are left, if any are.
    pub stop: Option<Stop>,
}

impl Fixed {
    pub fn titles(&self) -> Vec<String> {
        self.applied.iter().map(|applied| applied.title.clone()).collect()
    }
}

/// As [`Fixed`], of a text that is not a file of the workspace.
#[derive(Debug)]
#[non_exhaustive]
pub struct FixedText {
    pub text: String,
    pub applied: Vec<Applied>,
    pub diagnostics: Vec<Diagnostic>,
    pub stop: Option<Stop>,
}

#[derive(Debug)]
pub struct Applied {
    pub title: String,
    /// Where the fault was, in the text before any fix.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    NoFix,
    /// The fixes that are left are not sure.
    NeedsReview,
    /// The errors are in a file or a document that is never written, because the file has this content.
    Protected(Content),
    /// The fixes undo one another, or go on without end. They have been taken back.
    NoProgress,
}

impl Workspace {
    /// Mends `files` in the workspace, and changes no other file. Gives one result for each, in no order.
    pub fn fix(&mut self, files: &[FileId], options: FixOptions) -> Vec<Fixed> {
        let mut groups = self.groups_of(files);
        for _ in 0..MAX_PASSES {
            let mut has_changed = self.fix_groups(&mut groups, options);
            // No fix of a reference is sure.
            if options.guess {
                has_changed |= self.fix_references(&mut groups, options);
            }
            if !has_changed {
                break;
            }
        }

        let mut results = Vec::new();
        for group in &groups {
            for (index, &file) in group.files.iter().enumerate() {
                let stop = why_errors_are_left(&self.checked(file, Extent::Workspace), group.is_taken_back);
                results.push(Fixed {
                    file,
                    applied: round::applied_in(&group.rounds, index),
                    stop,
                });
            }
        }
        results
    }

    /// As [`Self::fix`], for a manifest that is not a file of the workspace.
    pub fn fix_text(&self, text: &str, options: FixOptions) -> FixedText {
        let mut scratch = self.clone();
        let file = scratch.add(File::new("", text).with_language(Language::Yaml));
        let Fixed { applied, stop, .. } = scratch.fix(&[file], options).remove(0);
        let text = scratch.text(file).to_owned();
        FixedText {
            diagnostics: scratch.check(file).into_iter().map(Diagnostic::without_files).collect(),
            text,
            applied,
            stop,
        }
    }

    /// Files that are judged together are mended together: all Go files, and those of one chart or overlay.
    fn groups_of(&self, files: &[FileId]) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut go_files = Vec::new();
        #[cfg(feature = "full")]
        let mut groups_by_project = rustc_hash::FxHashMap::default();
        for &file in files {
            #[cfg(feature = "full")]
            if let Some(project) = self.projects_using(file).next() {
                let index = *groups_by_project.entry(project.file).or_insert(groups.len());
                if index == groups.len() {
                    groups.push(Group::of(Vec::new()));
                }
                groups[index].files.push(file);
                continue;
            }
            if self.language(file) == Language::Go {
                go_files.push(file);
            } else {
                groups.push(Group::of(vec![file]));
            }
        }
        groups.push(Group::of(go_files));
        groups
    }

    /// Applies rounds to each group until it has no fix left, and tells whether any were kept.
    ///
    /// Groups that do not bear on each other take their steps together. What rests on all files is then worked out
    /// once for a step of all groups, and not once for each.
    fn fix_groups(&mut self, groups: &mut [Group], options: FixOptions) -> bool {
        let count_rounds = |groups: &[Group]| groups.iter().map(|group| group.rounds.len()).sum::<usize>();
        let rounds_before = count_rounds(groups);
        for group in groups.iter_mut() {
            group.is_finished = group.is_taken_back;
            group.history = None;
        }
        while groups.iter().any(|group| !group.is_finished) {
            let mut claims = Claims::default();
            for group in groups.iter_mut().filter(|group| !group.is_finished) {
                if claims.are_free(self, &group.files) {
                    self.plan_step(group, options);
                }
                if !group.is_finished {
                    claims.add(self, &group.files, group.step.is_some());
                }
            }
            for group in groups.iter_mut() {
                self.take_step(group);
            }
        }
        count_rounds(groups) > rounds_before
    }

    /// Judges the state that `group` is in, and either gives it its next step or finishes it.
    fn plan_step(&self, group: &mut Group, options: FixOptions) {
        let files = &group.files;
        let checked = self.check_each(files, Extent::Objects);
        let round = Round::plan(files, &checked, options);
        if round.is_none() && group.history.is_none() {
            group.is_finished = true;
            return;
        }
        let faults = count_faults(&checked, options);
        let present = || BestState {
            faults,
            rounds: group.rounds.len(),
            texts: self.texts(files),
        };
        let history = group.history.get_or_insert_with(|| History {
            seen_states: Vec::new(),
            best: present(),
        });
        if faults < history.best.faults {
            history.best = present();
        }
        let state = self.fingerprint(files);
        let goes_in_circles = history.seen_states.contains(&state);
        history.seen_states.push(state);
        if goes_in_circles || group.rounds.len() - history.best.rounds >= MAX_ROUNDS_WITHOUT_PROGRESS {
            group.step = group.history.take().map(|history| Step::TakeBack(history.best));
        } else {
            group.is_finished = round.is_none();
            group.step = round.map(Step::Apply);
        }
    }

    fn take_step(&mut self, group: &mut Group) {
        match group.step.take() {
            None => {}
            Some(Step::Apply(round)) => {
                round.apply(self, &group.files);
                group.rounds.push(round);
            }
            Some(Step::TakeBack(best)) => {
                group.rounds.truncate(best.rounds);
                group.is_taken_back = true;
                group.is_finished = true;
                for (&file, text) in group.files.iter().zip(best.texts) {
                    self.change(file, text);
                }
            }
        }
    }

    /// Applies one round to each group, and tells whether any had one. All are planned before any is applied, so that
    /// the references of the workspace are checked once, and not again after each file.
    fn fix_references(&mut self, groups: &mut [Group], options: FixOptions) -> bool {
        let mut planned = Vec::new();
        for group in groups.iter_mut().filter(|group| !group.is_taken_back) {
            let checked = self.check_each(&group.files, Extent::Workspace);
            if let Some(round) = Round::plan(&group.files, &checked, options) {
                planned.push((group, round));
            }
        }
        let has_rounds = !planned.is_empty();
        for (group, round) in planned {
            round.apply(self, &group.files);
            group.rounds.push(round);
        }
        has_rounds
    }

    fn check_each(&self, files: &[FileId], extent: Extent) -> Vec<Checked> {
        files.iter().map(|&file| self.checked(file, extent)).collect()
    }

    fn checked(&self, file: FileId, extent: Extent) -> Checked {
        // A project offers no fix where none may be applied.
        let protected = if self.language(file) == Language::Go || self.report_of_projects(file).is_some() {
            Protected::nothing()
        } else {
            self.analysis(file).protected.clone()
        };
        Checked {
            diagnostics: self.report_with(file, extent).diagnostics,
            protected,
        }
    }

    fn texts(&self, files: &[FileId]) -> Vec<String> {
        files.iter().map(|&file| self.text(file).to_owned()).collect()
    }

    fn fingerprint(&self, files: &[FileId]) -> u64 {
        let mut hasher = DefaultHasher::new();
        for &file in files {
            self.text(file).hash(&mut hasher);
        }
        hasher.finish()
    }
}

/// Files that are mended together, and what has been done to them so far.
#[derive(Default)]
struct Group {
    files: Vec<FileId>,
    rounds: Vec<Round>,
    is_taken_back: bool,
    /// This and the next two are of the present pass.
    is_finished: bool,
    /// `None` until it has a round.
    history: Option<History>,
    /// Planned, and not yet taken.
    step: Option<Step>,
}

impl Group {
    fn of(files: Vec<FileId>) -> Self {
        Self {
            files,
            ..Self::default()
        }
    }
}

enum Step {
    Apply(Round),
    TakeBack(BestState),
}

/// The states that a group has been through.
struct History {
    seen_states: Vec<u64>,
    best: BestState,
}

/// What is wrong with a file, and where it may not be edited.
struct Checked {
    diagnostics: Vec<FileDiagnostic>,
    protected: Protected,
}

/// The state with the fewest faults so far, to go back to if further rounds lead nowhere.
struct BestState {
    faults: usize,
    /// How many rounds led to it.
    rounds: usize,
    texts: Vec<String>,
}

fn count_faults(checked: &[Checked], options: FixOptions) -> usize {
    let diagnostics = checked.iter().flat_map(|file| &file.diagnostics);
    diagnostics.filter(|diagnostic| options.covers(diagnostic)).count()
}

fn why_errors_are_left(checked: &Checked, is_taken_back: bool) -> Option<Stop> {
    let first_error = checked.diagnostics.iter().find(|diagnostic| diagnostic.is_error())?;
    let has_fixes = !next_fixes(checked, FixOptions::default().guess(true)).is_empty();
    let stop = if has_fixes && is_taken_back {
        Stop::NoProgress
    } else if has_fixes {
        Stop::NeedsReview
    } else if checked.protected.contains(first_error.span.span()) {
        Stop::Protected(checked.protected.content)
    } else {
        Stop::NoFix
    };
    Some(stop)
}
