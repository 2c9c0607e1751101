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
        to_fixed_point([text].into_iter(), options, |_| true, |texts| vec![self.check(&texts[0])]).remove(0)
    }
}

/// `check` judges the texts together. Only those for which `is_wanted` holds are changed.
pub(crate) fn to_fixed_point<'a>(
    texts: impl Iterator<Item = &'a str>,
    options: FixOptions,
    is_wanted: impl Fn(usize) -> bool,
    check: impl Fn(&[String]) -> Vec<Vec<Diagnostic>>,
) -> Vec<Fixed> {
    let mut texts: Vec<_> = texts.map(str::to_owned).collect();
    let (mut found, mut applied) = (check(&texts), vec![Vec::new(); texts.len()]);
    let hasher = RandomState::new();
    let mut seen = HashSet::from([hasher.hash_one(&texts)]);
    for _ in 0..MAX_ROUNDS {
        let round = |(index, text): (usize, &String)| {
            let mut patch = Patch::default();
            let fixes = options.next_round(&found[index]).into_iter();
            let taken = fixes.filter(|fix| is_wanted(index) && patch.add(&fix.edits));
            let titles: Vec<_> = taken.map(|fix| fix.title.clone()).collect();
            (patch.apply(text), titles)
        };
        let (patched, titles): (Vec<_>, Vec<_>) = texts.iter().enumerate().map(round).unzip();
        if !seen.insert(hasher.hash_one(&patched)) {
            break;
        }
        applied.iter_mut().zip(titles).for_each(|(applied, titles)| applied.extend(titles));
        (found, texts) = (check(&patched), patched);
    }
    let results = texts.into_iter().zip(applied).zip(found);
    results.map(|((text, applied), diagnostics)| Fixed { text, applied, diagnostics }).collect()
}
