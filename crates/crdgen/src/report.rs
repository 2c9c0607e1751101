//! Collects the diagnostics, the assumptions and the places of the CEL rules of one run.

use manifix_diagnostic::Diagnostic;

use crate::assumption::Assumption;
use crate::output::Origin;

#[derive(Default)]
pub(crate) struct Report {
    /// Each with the index of its file.
    pub(crate) diagnostics: Vec<(usize, Diagnostic)>,
    pub(crate) assumptions: Vec<Assumption>,
    pub(crate) rule_markers: Vec<Origin>,
}

impl Report {
    pub(crate) fn push(&mut self, file: usize, diagnostic: Diagnostic) {
        self.diagnostics.push((file, diagnostic));
    }

    pub(crate) fn assume(&mut self, assumption: Assumption) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }
}
