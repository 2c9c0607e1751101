//! Completes a layout to a repair, by fixing what it leaves and pricing the result.

use manifix_diagnostic::{Diagnostic, Patch};

use crate::assessment::Assessment;
use crate::candidates;
use crate::checker::CandidateChecker;
use crate::costs::Cost;
use crate::layout::Layout;

/// One fix can reveal the need for another, so a layout is priced after up to this many rounds of fixes. Whatever is
/// left then costs as much as any finding without a fix.
const MAX_FIX_ROUNDS: usize = 4;

/// A layout, and the best candidates for the findings that it leaves.
pub(crate) struct Repair {
    /// What to report if this repair wins, with spans in the text before the layout. Those of the layout come first.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// How many of `diagnostics` are the layout's.
    pub(crate) layout_diagnostics: usize,
    /// The sum of its edits, its penalties and the findings that it leaves.
    pub(crate) cost: Cost,
    /// The text after all rounds of fixes.
    pub(crate) result_text: String,
    /// What is still wrong with `result_text`.
    pub(crate) result: Assessment,
}

impl Repair {
    /// `original` assesses `text`.
    pub(crate) fn new(checker: &CandidateChecker, text: &str, original: &Assessment, layout: Layout) -> Self {
        let layout_patch = patch_of_best_fixes(&layout.diagnostics);
        let mut result_text = layout_patch.apply(text);
        let mut round = candidates::rank(checker, &result_text);

        // Only the first round is reported. The user sees the later ones after applying it.
        let layout_diagnostics = layout.diagnostics.len();
        let mut diagnostics = layout.diagnostics;
        let source_map = layout_patch.source_map();
        for diagnostic in round.diagnostics.drain(..) {
            diagnostics.extend(source_map.map_diagnostic(diagnostic));
        }

        let mut cost = layout.cost;
        for _ in 0..MAX_FIX_ROUNDS {
            if round.patch.is_empty() {
                break;
            }
            cost += round.cost;
            result_text = round.patch.apply(&result_text);
            round = candidates::rank(checker, &result_text);
        }
        cost += round.assessment.remaining_cost(original);
        Self {
            diagnostics,
            layout_diagnostics,
            cost,
            result_text,
            result: round.assessment,
        }
    }
}

/// The first fix of each diagnostic, except those that collide with an earlier one.
pub(crate) fn patch_of_best_fixes(diagnostics: &[Diagnostic]) -> Patch {
    let mut patch = Patch::default();
    for diagnostic in diagnostics {
        if let Some(fix) = diagnostic.fixes.first() {
            patch.add(&fix.edits);
        }
    }
    patch
}
