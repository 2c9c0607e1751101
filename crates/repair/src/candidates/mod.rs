//! Finds fixes for the findings of a text that parses.
//!
//! `propose.rs` asks the other files for candidates, by the finding's cause. This file applies each candidate, checks
//! the result, and ranks the candidates by what they gain. So a proposal may be speculative: if it does not help, it
//! is dropped here.

mod candidate;
mod destinations;
mod duplicates;
mod former_fields;
mod go_value;
mod migrate;
mod missing;
mod name_value;
mod propose;
mod relocate;
mod remove;
mod scalar;
mod shape;
mod spelling;

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Diagnostic, Fix, Patch, Severity};

use crate::assessment::{Assessment, Effect};
use crate::checker::CandidateChecker;
use crate::cleanup;
use crate::costs::{self, Cost};
use candidate::{Candidate, Context};

/// The most candidates that are checked for one finding, since each takes a pass over the document. The cheapest are
/// kept.
const MAX_CANDIDATES: usize = 8;

/// One round of fixing a text.
pub(crate) struct Round {
    /// One for each finding, except those that the best fix of another resolves too.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The best candidate of each error, sure or not, unless it collides with an earlier one.
    pub(crate) patch: Patch,
    /// The cost of the candidates in `patch`.
    pub(crate) cost: Cost,
    /// The highest cost of any one of them.
    pub(crate) costliest: Cost,
    /// What is wrong with the text before `patch`.
    pub(crate) assessment: Assessment,
}

/// A candidate that resolves its finding, and leaves the text cheaper by more than its own cost.
struct Verified {
    candidate: Candidate,
    /// The indices of the findings that it resolves.
    resolved: Vec<usize>,
    gain: i64,
}

impl Verified {
    /// Whether it gains enough for its own diagnostic, if it has one, to be reported in place of the finding.
    fn names_cause(&self) -> bool {
        self.gain >= costs::MIN_GAIN_TO_REDIAGNOSE.into()
    }
}

/// Checks `text`, and finds the fixes of its findings.
pub(crate) fn rank(checker: &CandidateChecker, text: &str) -> Round {
    checker.with_findings(text, |findings, assessment| {
        let mut round = Round {
            diagnostics: findings.iter().map(Finding::to_diagnostic).collect(),
            patch: Patch::default(),
            cost: 0,
            costliest: 0,
            assessment,
        };
        if !findings.is_empty() && !cleanup::has_unusual_line_breaks(text) {
            round.add_fixes(&Context::new(checker, text), findings);
        }
        round
    })
}

impl Round {
    /// On entry there is one diagnostic for each of `findings`, in the same order.
    fn add_fixes(&mut self, cx: &Context, findings: &[Finding]) {
        let mut has_candidate = vec![false; findings.len()];
        // The findings that are not reported, because the fix of another resolves them.
        let mut is_side_effect = vec![false; findings.len()];
        for index in likely_causes_first(findings) {
            if is_side_effect[index] {
                continue;
            }
            let ranked = verified_candidates(cx, findings, index, &self.assessment);
            let Some(best) = ranked.first() else { continue };
            has_candidate[index] = true;
            let severity = match &best.candidate.diagnostic {
                Some(cause) if findings[index].caveat.is_some() && best.names_cause() => cause.severity,
                _ => findings[index].severity(),
            };
            for &other in &best.resolved {
                // Severities are ordered from the gravest. A warning does not stand in for an error.
                let is_no_graver = findings[other].severity() >= severity;
                if is_no_graver && !has_candidate[other] {
                    is_side_effect[other] = true;
                }
            }
            if severity == Severity::Error {
                let was_added = self.patch.add(&best.candidate.edits);
                if was_added {
                    self.cost += best.candidate.cost;
                    self.costliest = self.costliest.max(best.candidate.cost);
                }
            }
            attach_fixes(&mut self.diagnostics[index], ranked);
        }
        let all = std::mem::take(&mut self.diagnostics);
        for (diagnostic, is_side_effect) in all.into_iter().zip(is_side_effect) {
            if !is_side_effect {
                self.diagnostics.push(diagnostic);
            }
        }
    }
}

/// The indices of `findings`. A field is often missing only because it is misspelt or misplaced, so unknown fields
/// and wrong types come first.
fn likely_causes_first(findings: &[Finding]) -> Vec<usize> {
    let mut first = Vec::new();
    let mut rest = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        match finding.cause {
            Cause::UnknownField { .. } | Cause::WrongType { .. } => first.push(index),
            _ => rest.push(index),
        }
    }
    first.append(&mut rest);
    first
}

/// The candidates for `findings[index]` that resolve it and gain anything, best first.
fn verified_candidates(cx: &Context, findings: &[Finding], index: usize, before: &Assessment) -> Vec<Verified> {
    let finding = &findings[index];
    let mut candidates = propose::for_finding(cx, finding, findings);
    candidates.sort_by_key(|candidate| candidate.cost);
    candidates.truncate(MAX_CANDIDATES);
    if let Some(caveat) = finding.caveat {
        // The text may be right as it is. So only a fix that shows what went wrong can be sure.
        for candidate in &mut candidates {
            if !caveat.has_evidence {
                candidate.diagnostic = None;
            }
            candidate.needs_review |= candidate.diagnostic.is_none();
        }
    }

    let bonus = if finding.is_error() {
        0
    } else {
        costs::WARNING_FIX_BONUS
    };
    let mut verified = Vec::new();
    for candidate in candidates {
        let Some(effect) = try_candidate(cx, &candidate, index, before) else {
            continue;
        };
        let gain = effect.gain + i64::from(bonus) - i64::from(candidate.cost);
        if gain > 0 && effect.resolved.contains(&index) {
            verified.push(Verified {
                candidate,
                resolved: effect.resolved,
                gain,
            });
        }
    }
    verified.sort_by_key(|verified| -verified.gain);
    verified
}

/// What a candidate for the finding at `index` does. `None` if it breaks the syntax, or there is no budget to tell.
fn try_candidate(cx: &Context, candidate: &Candidate, index: usize, before: &Assessment) -> Option<Effect> {
    if !cx.checker.has_budget() {
        // A candidate with no scope rewrites a value in place. It can be trusted to resolve its finding and no other.
        return candidate.scope.is_empty().then(|| Effect {
            resolved: vec![index],
            gain: before.findings[index].cost.into(),
        });
    }
    let patch = Patch::of(&candidate.edits);
    let after = cx.checker.assess(&patch.apply(cx.splicer.text));
    after.parses.then(|| before.effect_of(&patch, candidate.scope, &after))
}

/// Offers the best of the `ranked` candidates alone if it is sure, and with its close alternatives otherwise.
fn attach_fixes(diagnostic: &mut Diagnostic, mut ranked: Vec<Verified>) {
    // Leaving the finding as it is gains nothing, and is an alternative too.
    let runner_up_gain = ranked.get(1).map_or(0, |runner_up| runner_up.gain);
    let Some(best) = ranked.first_mut() else { return };
    let best_gain = best.gain;
    let is_sure = !best.candidate.needs_review && best_gain - runner_up_gain >= costs::MARGIN.into();
    if best.names_cause()
        && let Some(better) = best.candidate.diagnostic.take()
    {
        *diagnostic = better;
    }
    if is_sure {
        ranked.truncate(1);
    }
    for Verified { candidate, gain, .. } in ranked {
        if best_gain - gain < costs::ALTERNATIVE_RANGE.into() {
            diagnostic
                .fixes
                .push(Fix::new(candidate.title, is_sure, candidate.edits));
        }
    }
}
