//! "Fix all": applies fixes until none is left.

use std::hash::{BuildHasher, RandomState};

use manifix_check::Content;
use manifix_diagnostic::{Diagnostic, Fix, Patch, Severity};

use crate::{Checked, Engine};

/// Fixes that collide, or that one fault hides from view, wait for the next round. This many rounds in a row may pass
/// without leaving fewer faults than ever before.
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

    fn wants(self, diagnostic: &Diagnostic) -> bool {
        diagnostic.is_error() || (self.warnings && diagnostic.severity == Severity::Warning)
    }

    /// The diagnostics whose best fix is to be applied next. Sure fixes go first, because they may make a guess
    /// needless or better informed.
    fn next_round(self, checked: &Checked) -> Vec<(&Diagnostic, &Fix)> {
        let is_protected = |diagnostic: &Diagnostic| {
            let later = checked
                .protected
                .partition_point(|part| part.start <= diagnostic.span.start);
            checked.protected[..later]
                .last()
                .is_some_and(|part| part.contains(diagnostic.span))
        };
        let wanted = checked
            .diagnostics
            .iter()
            .filter(|found| self.wants(found) && !is_protected(found));
        let best = wanted.filter_map(|diagnostic| Some((diagnostic, diagnostic.fixes.first()?)));
        let (sure, uncertain): (Vec<_>, Vec<_>) = best.partition(|(_, fix)| fix.sure);
        if sure.is_empty() && self.guess { uncertain } else { sure }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Fixed {
    pub text: String,
    pub applied: Vec<Applied>,
    /// What is still wrong with `text`.
    pub diagnostics: Vec<Diagnostic>,
    /// What the text was before any fix.
    pub content: Content,
    /// Why errors are left, if any are.
    pub stop: Option<Stop>,
}

impl Fixed {
    pub fn titles(&self) -> Vec<String> {
        self.applied.iter().map(|applied| applied.title.clone()).collect()
    }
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
    /// The errors are in a file or a document that is never written.
    Protected,
    /// The fixes undo one another, or go on without end. They have been taken back.
    NoProgress,
}

impl Engine {
    pub fn fix(&self, text: &str, options: FixOptions) -> Fixed {
        self.fix_file(text, None, options)
    }

    /// As [`Self::fix`], for a file of which the host knows what it is.
    pub fn fix_file(&self, text: &str, known: Option<Content>, options: FixOptions) -> Fixed {
        to_fixed_point(
            &[text],
            options,
            |_| true,
            |texts| vec![self.check_file(&texts[0], known)],
        )
        .remove(0)
    }
}

/// What one round does to one text.
#[derive(Default)]
struct Round {
    patch: Patch,
    /// With offsets in the text that this round started from.
    applied: Vec<Applied>,
}

impl Round {
    fn new(checked: &Checked, options: FixOptions) -> Self {
        let mut round = Self::default();
        for (diagnostic, fix) in options.next_round(checked) {
            if round.patch.add(&fix.edits) {
                round.applied.push(Applied {
                    title: fix.title.clone(),
                    offset: diagnostic.span.start,
                });
            }
        }
        round
    }
}

/// `check` judges the texts together. Only those for which `is_wanted` holds are changed.
///
/// It ends at a text that it would end at again, so a second run changes nothing.
pub(crate) fn to_fixed_point(
    originals: &[&str],
    options: FixOptions,
    is_wanted: impl Fn(usize) -> bool,
    check: impl Fn(&[String]) -> Vec<Checked>,
) -> Vec<Fixed> {
    let mut texts: Vec<_> = originals.iter().map(|&text| text.to_owned()).collect();
    let mut checked = check(&texts);
    let contents: Vec<_> = checked.iter().map(|file| file.content).collect();
    let faults = |checked: &[Checked]| {
        checked
            .iter()
            .flat_map(|file| &file.diagnostics)
            .filter(|it| options.wants(it))
            .count()
    };

    // The rounds of each text, and the state with the fewest faults so far.
    let mut history: Vec<Vec<Round>> = texts.iter().map(|_| Vec::new()).collect();
    let (mut fewest_faults, mut best_round) = (faults(&checked), 0);
    let hasher = RandomState::new();
    let mut seen = vec![hasher.hash_one(&texts)];
    let mut is_taken_back = false;
    loop {
        let next = |(index, file)| {
            if is_wanted(index) {
                Round::new(file, options)
            } else {
                Round::default()
            }
        };
        let rounds: Vec<_> = checked.iter().enumerate().map(next).collect();
        if rounds.iter().all(|round| round.applied.is_empty()) {
            break;
        }
        texts = rounds
            .iter()
            .zip(&texts)
            .map(|(round, text)| round.patch.apply(text))
            .collect();
        history
            .iter_mut()
            .zip(rounds)
            .for_each(|(earlier, round)| earlier.push(round));
        checked = check(&texts);
        let (round_number, fingerprint) = (seen.len(), hasher.hash_one(&texts));
        if faults(&checked) < fewest_faults {
            (fewest_faults, best_round) = (faults(&checked), round_number);
        }
        if seen.contains(&fingerprint) || round_number - best_round >= MAX_ROUNDS_WITHOUT_PROGRESS {
            history.iter_mut().for_each(|rounds| rounds.truncate(best_round));
            texts = originals
                .iter()
                .zip(&history)
                .map(|(original, rounds)| replay(original, rounds))
                .collect();
            checked = check(&texts);
            is_taken_back = true;
            break;
        }
        seen.push(fingerprint);
    }

    let mut results = Vec::new();
    for (((text, checked), rounds), content) in texts.into_iter().zip(checked).zip(history).zip(contents) {
        let stop = why_errors_are_left(&checked, is_taken_back);
        results.push(Fixed {
            text,
            applied: traced_back(&rounds),
            diagnostics: checked.diagnostics,
            content,
            stop,
        });
    }
    results
}

fn replay(original: &str, rounds: &[Round]) -> String {
    rounds
        .iter()
        .fold(original.to_owned(), |text, round| round.patch.apply(&text))
}

/// The fixes of all `rounds`, each placed in the text that the first round started from.
fn traced_back(rounds: &[Round]) -> Vec<Applied> {
    let mut all = Vec::new();
    for (index, round) in rounds.iter().enumerate() {
        for Applied { title, offset } in &round.applied {
            let offset = rounds[..index].iter().rfold(*offset, |offset, earlier| {
                earlier.patch.source_map().nearest_source(offset).start
            });
            all.push(Applied {
                title: title.clone(),
                offset,
            });
        }
    }
    all
}

fn why_errors_are_left(checked: &Checked, is_taken_back: bool) -> Option<Stop> {
    let first_error = checked.diagnostics.iter().find(|diagnostic| diagnostic.is_error())?;
    let guesses = FixOptions::default().guess(true).next_round(checked);
    Some(if is_taken_back && !guesses.is_empty() {
        Stop::NoProgress
    } else if !guesses.is_empty() {
        Stop::NeedsReview
    } else if checked.protected.iter().any(|part| part.contains(first_error.span)) {
        Stop::Protected
    } else {
        Stop::NoFix
    })
}
