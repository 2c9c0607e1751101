//! "Fix all": applies fixes until none is left.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use manifix_diagnostic::{Diagnostic, Fix, Patch, Severity};

use crate::Engine;

/// Fixes that collide, or that one fault hides from view, wait for the next round.
const MAX_ROUNDS: usize = 24;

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

    /// Sure fixes go first, because they may make a guess needless or better informed.
    fn next_round(self, diagnostics: &[Diagnostic]) -> Vec<&Fix> {
        let wanted = |found: &&Diagnostic| found.is_error() || (self.warnings && found.severity == Severity::Warning);
        let best = diagnostics.iter().filter(wanted).filter_map(|diagnostic| diagnostic.fixes.first());
        let (sure, uncertain): (Vec<_>, Vec<_>) = best.partition(|fix| fix.sure);
        if sure.is_empty() && self.guess { uncertain } else { sure }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Fixed {
    pub text: String,
    /// The title of each fix that was applied.
    pub applied: Vec<String>,
    /// What is still wrong with `text`.
    pub diagnostics: Vec<Diagnostic>,
}

impl Engine {
    pub fn fix(&self, text: &str, options: FixOptions) -> Fixed {
        let mut fixed = Fixed { text: text.to_owned(), applied: Vec::new(), diagnostics: self.check(text) };
        let hasher = RandomState::new();
        let mut seen = HashSet::from([hasher.hash_one(text)]);
        for _ in 0..MAX_ROUNDS {
            let mut patch = Patch::default();
            let taken = options.next_round(&fixed.diagnostics).into_iter().filter(|fix| patch.add(&fix.edits));
            let titles: Vec<_> = taken.map(|fix| fix.title.clone()).collect();
            let text = patch.apply(&fixed.text);
            if !seen.insert(hasher.hash_one(&text)) {
                break;
            }
            fixed.applied.extend(titles);
            fixed.diagnostics = self.check(&text);
            fixed.text = text;
        }
        fixed
    }
}
