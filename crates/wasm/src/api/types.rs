//! The options and results of `check` and `fix`. Their comments are published with their TypeScript types.

use manifix_engine::report::{Problem, problems};
use manifix_engine::{Files, Fixed, Workspace};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct CheckResult {
    pub(super) diagnostics: Vec<Problem>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(super) struct FixOptions {
    /// Apply the best of the uncertain fixes too.
    guess: Option<bool>,
    /// Mend warnings as well as errors.
    warnings: Option<bool>,
}

impl From<FixOptions> for manifix_engine::FixOptions {
    fn from(options: FixOptions) -> Self {
        Self::default()
            .guess(options.guess.unwrap_or_default())
            .warnings(options.warnings.unwrap_or_default())
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FixResult {
    pub(super) text: String,
    /// The titles of the fixes that were applied.
    pub(super) applied: Vec<String>,
    /// What is left, placed in the new text.
    pub(super) diagnostics: Vec<Problem>,
}

impl FixResult {
    pub(super) fn of(workspace: &Workspace, fixed: &Fixed) -> Self {
        Self {
            text: workspace.text(fixed.file).to_owned(),
            applied: fixed.titles(),
            diagnostics: problems(workspace, &workspace.check(fixed.file)),
        }
    }
}
