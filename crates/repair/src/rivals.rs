//! Decides which fixes of the cheapest repair stay sure, given the repairs that came close.
//!
//! A rival is a repair that ends in other data and costs less than [`costs::MARGIN`] more. A fix stays sure only if
//! every rival makes it too. What a rival does instead is offered beside it.

use manifix_diagnostic::{Diagnostic, Fix};

use crate::repair::Repair;
use crate::{costs, wording};

/// The most fixes that one diagnostic offers, to keep the choice readable. The best are kept.
const MAX_FIXES: usize = 6;
/// The most diagnostics in a document that are compared with rivals, since each is compared with all of a rival's.
/// With more, no layout that has a rival is sure.
const MAX_COMPARED_DIAGNOSTICS: usize = 100;

/// The diagnostics to report. `others` are the repairs that lost, cheapest first.
pub(crate) fn reconcile(winner: Repair, others: Vec<Repair>, mut may_layout_be_sure: bool) -> Vec<Diagnostic> {
    let mut rivals = others;
    rivals
        .retain(|other| other.cost < winner.cost + costs::MARGIN && other.result.data_hash != winner.result.data_hash);
    if winner.diagnostics.len() > MAX_COMPARED_DIAGNOSTICS && !rivals.is_empty() {
        rivals.clear();
        may_layout_be_sure = false;
    }

    let mut diagnostics = winner.diagnostics.clone();
    for (index, diagnostic) in diagnostics.iter_mut().enumerate() {
        let Some(best_fix) = winner.diagnostics[index].fixes.first() else {
            continue;
        };
        let is_layout_fix = index < winner.layout_diagnostics;
        if is_layout_fix && (!may_layout_be_sure || leaves_line_broken(&winner, diagnostic)) {
            diagnostic.fixes[0].sure = false;
        }
        for rival in &rivals {
            if makes_fix(rival, best_fix) {
                continue;
            }
            diagnostic.fixes[0].sure = false;
            if let Some(alternative) = nearest_disagreement(&winner, rival, diagnostic) {
                offer_alternative(diagnostic, alternative, rival);
            }
        }
        diagnostic.fixes.truncate(MAX_FIXES);
    }
    diagnostics
}

/// Whether the result cannot be decoded, and an error without a fix starts just where `diagnostic` does.
fn leaves_line_broken(repair: &Repair, diagnostic: &Diagnostic) -> bool {
    let is_unfixed_error_here =
        |other: &Diagnostic| other.fixes.is_empty() && other.is_error() && other.span.start == diagnostic.span.start;
    repair.result.undecodable_findings() > 0 && repair.diagnostics.iter().any(is_unfixed_error_here)
}

fn makes_fix(repair: &Repair, fix: &Fix) -> bool {
    let mut best_fixes = repair.diagnostics.iter().filter_map(|other| other.fixes.first());
    best_fixes.any(|other| other.edits == fix.edits)
}

/// Of the fixes and errors that only the rival has, the one that is nearest to `diagnostic`.
fn nearest_disagreement<'r>(winner: &Repair, rival: &'r Repair, diagnostic: &Diagnostic) -> Option<&'r Diagnostic> {
    let is_only_in_rival = |theirs: &&Diagnostic| match theirs.fixes.first() {
        Some(fix) => !makes_fix(winner, fix),
        None => theirs.is_error() && !winner.diagnostics.iter().any(|ours| ours.span == theirs.span),
    };
    let distance = |theirs: &&Diagnostic| theirs.span.start.abs_diff(diagnostic.span.start);
    rival.diagnostics.iter().filter(is_only_in_rival).min_by_key(distance)
}

/// Adds to `diagnostic` what the `rival` has in its place.
fn offer_alternative(diagnostic: &mut Diagnostic, alternative: &Diagnostic, rival: &Repair) {
    if let Some(fix) = alternative.fixes.first() {
        let unsure = Fix::new(fix.title.clone(), false, fix.edits.clone());
        wording::list_fix_once(diagnostic, unsure);
    } else if rival.layout_diagnostics == 0 && diagnostic.span.contains(alternative.span) {
        // The value may simply be wrong, so say what the server would say, and keep the fix as a guess.
        let fixes = std::mem::take(&mut diagnostic.fixes);
        *diagnostic = alternative.clone();
        diagnostic.fixes = fixes;
    }
}
