//! Mends for the findings of a text that parses: each candidate is applied, judged again, and ranked by what it gains.

mod former;
mod go_value;
mod homes;
mod joins;
mod migrate;
mod missing;
mod pairs;
mod relocate;
mod remove;
mod scalar;
mod shape;
mod spelling;

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Diagnostic, Edit, Fix, Patch, Span};
use manifix_schema::Schema;

use crate::costs::{self, Cost};
use crate::framing;
use crate::judge::{Effect, Judge, Verdict};
use crate::splice::Splicer;

/// How many of a finding's cheapest candidates are judged.
const MAX_CANDIDATES: usize = 8;

/// One candidate fix.
struct Mend {
    title: String,
    edits: Vec<Edit>,
    cost: Cost,
    /// The text in which it may bring other faults to light.
    scope: Span,
    /// Whether only the author can tell that it is right, however well it scores.
    needs_review: bool,
    /// A better account of the fault than the finding's, if this is the mend.
    diagnosis: Option<Diagnostic>,
}

impl Mend {
    fn new(title: impl Into<String>, edits: Vec<Edit>, cost: Cost) -> Self {
        Self {
            title: title.into(),
            edits,
            cost,
            scope: Span::default(),
            needs_review: false,
            diagnosis: None,
        }
    }

    fn revealing(self, scope: Span) -> Self {
        Self { scope, ..self }
    }

    fn for_review(self, needs_review: bool) -> Self {
        Self { needs_review, ..self }
    }

    fn diagnosed(self, diagnosis: Diagnostic) -> Self {
        Self {
            diagnosis: Some(diagnosis),
            ..self
        }
    }
}

/// What every proposer of mends works with.
struct Workbench<'a> {
    judge: &'a Judge<'a>,
    schema: &'a Schema,
    splicer: Splicer<'a>,
}

impl<'a> Workbench<'a> {
    fn new(judge: &'a Judge<'a>, text: &'a str) -> Self {
        Self {
            judge,
            schema: judge.schema(),
            splicer: Splicer::new(text),
        }
    }
}

/// A text's diagnostics, and the best mends of its errors as one patch.
pub(crate) struct Round {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) patch: Patch,
    pub(crate) cost: Cost,
    /// Of the text before the patch.
    pub(crate) verdict: Verdict,
}

pub(crate) fn rank(judge: &Judge, text: &str) -> Round {
    judge.examine(text, |findings, verdict| {
        let mut round = Round {
            diagnostics: Vec::new(),
            patch: Patch::default(),
            cost: 0,
            verdict,
        };
        if findings.is_empty() || framing::has_hidden_breaks(text) {
            round.diagnostics = findings.iter().map(|finding| finding.to_diagnostic()).collect();
            return round;
        }
        let bench = Workbench::new(judge, text);
        // A field is often missing only because it is misspelt or astray, so such findings go first.
        let mut order: Vec<_> = (0..findings.len()).collect();
        order.sort_by_key(|&index| {
            !matches!(
                findings[index].cause,
                Cause::UnknownField { .. } | Cause::WrongType { .. }
            )
        });
        let mut reported: Vec<_> = findings.iter().map(|finding| Some(finding.to_diagnostic())).collect();
        let mut has_mend = vec![false; findings.len()];
        for index in order {
            let Some(diagnostic) = reported[index].take() else {
                continue;
            };
            let ranked = rank_mends(&bench, findings, index, &round.verdict);
            if let Some((best, effect)) = ranked.first() {
                has_mend[index] = true;
                for &other in effect.resolved.iter().filter(|&&other| !has_mend[other]) {
                    reported[other].take_if(|other| other.severity >= diagnostic.severity);
                }
                if diagnostic.is_error() && round.patch.add(&best.edits) {
                    round.cost += best.cost;
                }
            }
            reported[index] = Some(with_fixes(diagnostic, ranked));
        }
        round.diagnostics = reported.into_iter().flatten().collect();
        round
    })
}

fn propose(bench: &Workbench, finding: &Finding, others: &[Finding]) -> Vec<Mend> {
    match &finding.cause {
        // These are offered only once they have been judged.
        Cause::UnknownField { .. } | Cause::NotAmong { .. } if !bench.judge.has_budget() => Vec::new(),
        Cause::UnknownField { entry, parent } => match former::mend(bench, *entry, *parent) {
            Some(mend) => vec![mend],
            None => {
                let mut mends = relocate::stray_field(bench, *entry, *parent);
                let cheapest_move = mends.iter().map(|mend| mend.cost).min();
                mends.extend(spelling::of_key(bench, *entry, *parent));
                mends.extend(spelling::by_shared_word(bench, *entry, *parent, cheapest_move));
                mends.extend(spelling::as_comment(*entry));
                mends.extend(pairs::of_item(bench, *entry, *parent));
                mends.extend(
                    others
                        .iter()
                        .filter_map(|other| relocate::to_gap(bench, *entry, &other.cause)),
                );
                mends.extend(migrate::to_version_with(bench, *entry));
                if mends.is_empty() {
                    mends.extend(spelling::of_stray_key(bench, *entry));
                }
                mends
            }
        },
        // The author may as well have meant that other release, so the finding stands and a move is a guess.
        Cause::FieldOfOtherRelease { entry, parent } => {
            let moves = relocate::stray_field(bench, *entry, *parent).into_iter();
            moves
                .map(|mend| Mend {
                    diagnosis: None,
                    needs_review: true,
                    ..mend
                })
                .collect()
        }
        Cause::WrongType { node, .. } if let Some(mend) = go_value::mend(bench, *node) => vec![mend],
        Cause::WrongType { node, expected } => {
            let mut mends = scalar::mends(bench, *node, *expected);
            mends.extend(shape::mends(bench, *node, *expected));
            mends.extend(pairs::of_map(bench, *node, *expected));
            mends.extend(spelling::of_key_above(bench, *node));
            let moves = relocate::out_of_free_form(bench, *node);
            // That the key is a field nearby speaks against keeping it where it is.
            mends
                .iter_mut()
                .for_each(|mend| mend.cost += if moves.is_empty() { 0 } else { costs::SHIFT });
            mends.into_iter().chain(moves).collect()
        }
        Cause::MissingField { parent, path, values } => missing::mends(bench, *parent, path, values),
        Cause::NotAmong { node, choices } => spelling::of_value(bench, *node, choices),
        Cause::OutdatedVersion { root, kind } => migrate::mends(bench, *root, kind),
        Cause::Excluded { entry } => remove::field(bench, *entry).into_iter().collect(),
        Cause::DuplicateKey { lost, kept } => joins::duplicate_key(bench, *lost, *kept)
            .or_else(|| remove::overwritten(bench, *lost))
            .into_iter()
            .collect(),
        Cause::SplitItem { item } => joins::split_item(bench, *item).into_iter().collect(),
        Cause::Syntax | Cause::ValidationRule | Cause::Other => Vec::new(),
    }
}

/// The mends of the `index`th finding that gain anything, best first.
fn rank_mends(bench: &Workbench, findings: &[Finding], index: usize, before: &Verdict) -> Vec<(Mend, Effect)> {
    let finding = &findings[index];
    let mut mends = propose(bench, finding, findings);
    mends.sort_by_key(|mend| mend.cost);
    mends.truncate(MAX_CANDIDATES);
    // A warning is cheap to leave standing, but whoever asks for its fix wants it gone.
    let wanted = if finding.is_error() { 0 } else { costs::INVALID };
    let judged = mends.into_iter().filter_map(|mend| {
        let mut effect = if bench.judge.has_budget() {
            let patch = Patch::of(&mend.edits);
            let after = Some(bench.judge.verdict(&patch.apply(bench.splicer.text))).filter(|after| after.parses)?;
            before.effect_of(&patch, mend.scope, &after)
        } else if mend.scope.is_empty() {
            // A value rewritten in place mends itself and nothing else.
            Effect {
                resolved: vec![index],
                gain: before.faults[index].cost.into(),
            }
        } else {
            return None;
        };
        effect.gain += i64::from(wanted) - i64::from(mend.cost);
        (effect.gain > 0 && effect.resolved.contains(&index)).then_some((mend, effect))
    });
    let mut ranked: Vec<_> = judged.collect();
    ranked.sort_by_key(|(_, effect)| -effect.gain);
    ranked
}

fn with_fixes(mut diagnostic: Diagnostic, mut ranked: Vec<(Mend, Effect)>) -> Diagnostic {
    let Some((best, effect)) = ranked.first() else {
        return diagnostic;
    };
    // Leaving the fault as it is gains nothing, and is a rival too.
    let (best_gain, runner_up) = (effect.gain, ranked.get(1).map_or(0, |(_, effect)| effect.gain));
    let is_sure = !best.needs_review && best_gain - runner_up >= costs::MARGIN.into();
    if let Some(diagnosis) = best.diagnosis.clone().filter(|_| best_gain >= costs::MARGIN.into()) {
        diagnostic = diagnosis;
    }
    ranked.retain(|(_, effect)| best_gain - effect.gain < i64::from(if is_sure { 1 } else { 2 * costs::MARGIN }));
    diagnostic.fixes.extend(
        ranked
            .into_iter()
            .map(|(mend, _)| Fix::new(mend.title, is_sure, mend.edits)),
    );
    diagnostic
}
