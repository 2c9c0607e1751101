//! What manifix makes of one case, and the figures that count such outcomes.

use manifix_engine::{Diagnostic, FixOptions, Workspace};
use serde::{Deserialize, Serialize};

use super::oracle;

pub(super) struct Outcome {
    /// The text after plain `fix`.
    pub(super) fixed: String,
    /// The text after `fix --guess`.
    pub(super) guessed: String,
    is_caught: bool,
    is_restored: bool,
    is_restored_sure: bool,
    is_wrong_sure: bool,
}

impl Outcome {
    pub(super) fn of(workspace: &Workspace, damaged: &str, intended: &str) -> Self {
        let fixed = workspace.fix_text(damaged, FixOptions::default());
        let guessed = workspace.fix_text(damaged, FixOptions::default().guess(true));

        let intended_data = oracle::data(intended);
        let is_restored_sure = oracle::data(&fixed.text) == intended_data;
        let seems_mended = fixed.text != damaged && !has_error(&fixed.diagnostics);
        Self {
            is_caught: has_error(&workspace.check_text(damaged)),
            is_restored: oracle::data(&guessed.text) == intended_data,
            is_restored_sure,
            is_wrong_sure: seems_mended && !is_restored_sure,
            fixed: fixed.text,
            guessed: guessed.text,
        }
    }

    /// The name of the worst way in which it falls short, if it does.
    pub(super) fn worst_miss(&self) -> Option<&'static str> {
        if self.is_wrong_sure {
            Some("wrong-sure")
        } else if !self.is_caught {
            Some("not-caught")
        } else if !self.is_restored {
            Some("not-restored")
        } else if !self.is_restored_sure {
            Some("not-sure")
        } else {
            None
        }
    }
}

fn has_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct Counts {
    pub(super) cases: u32,
    pub(super) caught: u32,
    pub(super) restored: u32,
    pub(super) restored_sure: u32,
    pub(super) wrong_sure: u32,
}

impl Counts {
    pub(super) fn add(&mut self, outcome: &Outcome) {
        self.cases += 1;
        self.caught += u32::from(outcome.is_caught);
        self.restored += u32::from(outcome.is_restored);
        self.restored_sure += u32::from(outcome.is_restored_sure);
        self.wrong_sure += u32::from(outcome.is_wrong_sure);
    }
}

/// A column of the table that is compared with the baseline.
#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Figure {
    Caught,
    Restored,
    RestoredSure,
    WrongSure,
}

impl Figure {
    pub(super) fn of(self, counts: Counts) -> u32 {
        match self {
            Self::Caught => counts.caught,
            Self::Restored => counts.restored,
            Self::RestoredSure => counts.restored_sure,
            Self::WrongSure => counts.wrong_sure,
        }
    }

    pub(super) fn is_worse(self, counts: Counts, baseline: Counts) -> bool {
        match self {
            Self::Caught | Self::Restored | Self::RestoredSure => self.of(counts) < self.of(baseline),
            Self::WrongSure => self.of(counts) > self.of(baseline),
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;
    use crate::score::VERSION;

    const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: app
    image: nginx
    workingDir: /srv
  - name: cache
    image: redis
";

    #[track_caller]
    fn assert_counted(damaged: &str, intended: &str, figures: &[&str], miss: Option<&str>) {
        let outcome = Outcome::of(&Workspace::bundled(VERSION), damaged, intended);
        let mut counts = Counts::default();
        counts.add(&outcome);
        let counted = Figure::VARIANTS.iter().filter(|figure| figure.of(counts) == 1);
        assert_eq!(counted.map(Figure::to_string).collect::<Vec<_>>(), figures);
        assert_eq!(outcome.worst_miss(), miss);
    }

    #[test]
    fn a_sure_fix_is_right_if_it_gives_the_intended_data_in_any_style() {
        let damaged = POD.replace("image: nginx", "imgae: 'nginx'");
        assert_counted(&damaged, POD, &["caught", "restored", "restored-sure"], None);
    }

    #[test]
    fn a_sure_fix_is_wrong_if_it_checks_clean_with_other_data() {
        let damaged = POD.replace("image: nginx", "imgae: caddy");
        assert_counted(&damaged, POD, &["caught", "wrong-sure"], Some("wrong-sure"));
    }

    #[test]
    fn a_fix_that_leaves_an_error_is_not_wrong_sure() {
        let damaged = POD
            .replace("image: nginx", "imgae: nginx")
            .replace("    image: redis\n", "");
        assert_counted(&damaged, POD, &["caught"], Some("not-restored"));
    }

    #[test]
    fn a_right_guess_is_restored_but_not_sure() {
        // The field fits either container.
        let damaged = POD
            .replace("    workingDir: /srv\n", "")
            .replace("spec:\n", "spec:\n  workingDir: /srv\n");
        assert_counted(&damaged, POD, &["caught", "restored"], Some("not-sure"));
    }

    #[test]
    fn a_text_that_is_left_alone_is_not_wrong_sure() {
        assert_counted(&POD.replace("nginx", "caddy"), POD, &[], Some("not-caught"));
    }
}
