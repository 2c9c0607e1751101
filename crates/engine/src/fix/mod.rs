//! "Fix all": applies a round of fixes, checks again, and goes on until no fix is left.
//!
//! It ends at a text that it would end at again, so a second run changes nothing.

mod round;

use std::hash::{DefaultHasher, Hash, Hasher};

use manifix_check::Content;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileId, Files, Place, Severity};
use manifix_filetype::Language;

use crate::check::Checked;
use crate::{File, Workspace};
use round::{Round, next_fixes};

/// Fixes that collide, or that one fault hides from view, wait for the next round. This many rounds in a row may pass
/// without leaving fewer faults than ever before. Then they are taken back.
const MAX_ROUNDS_WITHOUT_PROGRESS: usize = 24;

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

/// What became of one file. Its new text is in the workspace.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixed {
    pub file: FileId,
    pub applied: Vec<Applied>,
    /// What is still wrong with the new text.
    pub diagnostics: Vec<FileDiagnostic>,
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
    /// Mends `files` in the workspace, and changes no other file. Gives one result for each, in the same order.
    pub fn fix(&mut self, files: &[FileId], options: FixOptions) -> Vec<Fixed> {
        // A fix in one Go file can change what is wrong with another, so those are mended together.
        let go_files: Vec<FileId> = files
            .iter()
            .copied()
            .filter(|&file| self.language(file) == Language::Go)
            .collect();
        let mut go_results = self.fix_together(&go_files, options).into_iter();

        let mut results = Vec::new();
        for &file in files {
            match self.language(file) {
                Language::Go => results.extend(go_results.next()),
                Language::Yaml => results.extend(self.fix_together(&[file], options)),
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
            diagnostics: self.check_text(&text),
            text,
            applied,
            stop,
        }
    }

    fn fix_together(&mut self, files: &[FileId], options: FixOptions) -> Vec<Fixed> {
        let mut checked = self.check_each(files);
        let mut rounds: Vec<Round> = Vec::new();
        let mut seen_states = vec![self.fingerprint(files)];
        let mut best = BestState {
            faults: count_faults(&checked, options),
            rounds: 0,
            texts: self.texts(files),
        };
        let mut is_taken_back = false;

        while let Some(round) = Round::plan(files, &checked, options) {
            round.apply(self, files);
            rounds.push(round);
            checked = self.check_each(files);

            let faults = count_faults(&checked, options);
            if faults < best.faults {
                best = BestState {
                    faults,
                    rounds: rounds.len(),
                    texts: self.texts(files),
                };
            }
            let state = self.fingerprint(files);
            let goes_in_circles = seen_states.contains(&state);
            if goes_in_circles || rounds.len() - best.rounds >= MAX_ROUNDS_WITHOUT_PROGRESS {
                rounds.truncate(best.rounds);
                for (&file, text) in files.iter().zip(best.texts) {
                    self.change(file, text);
                }
                checked = self.check_each(files);
                is_taken_back = true;
                break;
            }
            seen_states.push(state);
        }

        let mut results = Vec::new();
        for (index, checked) in checked.into_iter().enumerate() {
            results.push(Fixed {
                file: files[index],
                applied: round::applied_in(&rounds, index),
                stop: why_errors_are_left(&checked, is_taken_back),
                diagnostics: checked.diagnostics,
            });
        }
        results
    }

    fn check_each(&self, files: &[FileId]) -> Vec<Checked> {
        files.iter().map(|&file| self.check_file(file)).collect()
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
