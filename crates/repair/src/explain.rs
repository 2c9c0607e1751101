//! Picks the cheapest explanation of a document's errors, and says how sure each part of it is.
//!
//! An explanation is a layout (which lines nest where) and then the mends of whatever that layout leaves.

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Diagnostic, Fix, Patch, SourceMap};
use manifix_schema::Schema;
use manifix_yaml::split_documents;

use crate::costs::{self, Cost};
use crate::judge::{Judge, Verdict, hides_object};
use crate::layout::{self, Layout};
use crate::{framing, mend};

/// How often mends are applied and the result judged again, to price an explanation.
const SETTLING_ROUNDS: usize = 4;
const MAX_FIXES: usize = 6;
/// Rivals are compared fault by fault. With more faults, no layout that has a rival is sure.
const MAX_WEIGHED: usize = 100;

/// A label may be named like a field, so a layout may turn this many fields into something else.
const MAX_FIELDS_LOST: usize = 2;

struct Explanation {
    /// In the coordinates of the user's text, those of the layout first.
    diagnostics: Vec<Diagnostic>,
    layout_faults: usize,
    cost: Cost,
    // The rest is of the text that is left once every mend is applied.
    text: String,
    data: u64,
    undecodable: usize,
    undecodable_lines: usize,
    duplicates: usize,
    parses: bool,
}

pub(crate) fn document(judge: &Judge, text: &str) -> Vec<Diagnostic> {
    let mut diagnostics = framing::faults(judge.schema(), text);
    if diagnostics.is_empty() {
        return single_document(judge, text);
    }
    let patch = patch_of(&diagnostics);
    let framed = patch.apply(text);
    let to_text = patch.source_map();
    for span in split_documents(&framed) {
        let to_framed = SourceMap::of_copy(span);
        let found = single_document(judge, span.of(&framed)).into_iter();
        let in_framed = found.filter_map(|diagnostic| to_framed.map_diagnostic(diagnostic));
        // A fault in what the patch wrote has no place in the user's text. It shows once the patch is applied.
        diagnostics.extend(in_framed.filter_map(|diagnostic| to_text.map_diagnostic(diagnostic)));
    }
    diagnostics
}

fn single_document(judge: &Judge, text: &str) -> Vec<Diagnostic> {
    let (errors, before) = judge.examine(text, |findings, verdict| {
        (symptoms(judge.schema(), text, findings, &verdict), verdict)
    });
    let parses = before.parses;
    let layouts = if errors.is_empty() {
        Vec::new()
    } else {
        layout::search(judge.schema(), text, parses, &errors)
    };
    let (mut explanations, is_exhaustive) = contenders(judge, text, &before, layouts);
    let duplicates = explanations[0].duplicates;
    explanations.sort_by_key(|explanation| explanation.cost);
    let winner = explanations.remove(0);
    explanations.retain(|rival| rival.cost < winner.cost + costs::MARGIN && rival.data != winner.data);
    // A key that comes to stand twice in one map silently loses a value.
    let is_trusted = is_exhaustive && winner.parses && winner.duplicates <= duplicates;
    if winner.diagnostics.len() > MAX_WEIGHED && !explanations.is_empty() {
        return weigh(winner, &[], false);
    }
    weigh(winner, &explanations, is_trusted)
}

/// The offsets of the errors, or none if another layout cannot be the cure.
fn symptoms(schema: &Schema, text: &str, findings: &[Finding], verdict: &Verdict) -> Vec<usize> {
    let errors = || findings.iter().filter(|finding| finding.is_error());
    // Its lines and columns mean nothing.
    let is_json = text.trim_start().starts_with('{');
    // Under a kind that is merely misnamed, nothing says that the layout is at fault. A second `kind` does.
    let misnames = |finding: &Finding| {
        hides_object(finding) && matches!(finding.cause, Cause::OutdatedVersion { .. } | Cause::NotAmong { .. })
    };
    let is_misnamed = verdict.duplicates == 0 && errors().any(misnames);
    let is_past_limit = !verdict.parses && errors().all(|finding| !matches!(finding.cause, Cause::Syntax));
    if is_json || is_misnamed || is_past_limit {
        return Vec::new();
    }
    // No layout gives a home to a field that this release has nowhere. One could only bury it.
    let is_homeless = |finding: &&Finding| match finding.cause {
        Cause::FieldOfOtherRelease { entry, .. } => !schema.has_field(entry.name()),
        _ => false,
    };
    errors()
        .filter(|finding| !is_homeless(finding))
        .map(|finding| finding.span.start)
        .collect()
}

/// Prices the text as it stands, then each layout that might come near the best. Also says whether the budget lasted.
fn contenders(judge: &Judge, text: &str, before: &Verdict, mut layouts: Vec<Layout>) -> (Vec<Explanation>, bool) {
    let parses = before.parses;
    let unchanged = layouts
        .iter()
        .position(|layout| layout.faults.is_empty())
        .map(|at| layouts.remove(at));
    // Oddities that the search saw are in the text as it stands, too.
    let oddity = unchanged.map_or_else(|| layouts.first().map_or(0, |layout| layout.cost), |layout| layout.cost);

    let mut explanations = vec![evaluate(
        judge,
        text,
        before,
        Layout {
            faults: Vec::new(),
            cost: oddity,
            estimate: 0,
        },
    )];
    let known_fields = if parses && !layouts.is_empty() {
        judge.known_fields(text)
    } else {
        0
    };
    let mut is_exhaustive = true;
    for layout in layouts {
        let best = explanations
            .iter()
            .map(|explanation| explanation.cost)
            .min()
            .unwrap_or_default();
        if layout.cost + layout.estimate / 2 >= best + costs::MARGIN {
            continue;
        }
        is_exhaustive = judge.has_budget();
        if !is_exhaustive && explanations.len() > 1 {
            break;
        }
        let candidate = evaluate(judge, text, before, layout);
        // Burying a block under a field that nobody can decode hides its faults, and mends none.
        let leaves_no_more = candidate.undecodable <= explanations[0].undecodable
            && candidate.undecodable_lines <= explanations[0].undecodable_lines;
        // Nor does burying it where anything goes, however many faults that silences.
        let buries_fields = || judge.known_fields(&candidate.text) + MAX_FIELDS_LOST < known_fields;
        if !parses || (candidate.parses && leaves_no_more && !buries_fields()) {
            explanations.push(candidate);
        }
    }
    // Of texts that still do not parse, the best is the one that parses furthest.
    let reach = |explanation: &Explanation| explanation.diagnostics.last().map_or(0, |last| last.span.start);
    let as_it_stands = reach(&explanations[0]);
    for explanation in explanations.iter_mut().filter(|explanation| !explanation.parses) {
        explanation.cost += if reach(explanation) > as_it_stands {
            0
        } else {
            costs::UNPARSEABLE
        };
    }
    (explanations, is_exhaustive)
}

fn evaluate(judge: &Judge, text: &str, before: &Verdict, layout: Layout) -> Explanation {
    let patch = patch_of(&layout.faults);
    let mut text = patch.apply(text);
    let mut round = mend::rank(judge, &text);
    let layout_faults = layout.faults.len();
    let mut diagnostics = layout.faults;
    let source_map = patch.source_map();
    diagnostics.extend(
        round
            .diagnostics
            .drain(..)
            .filter_map(|diagnostic| source_map.map_diagnostic(diagnostic)),
    );

    let mut cost = layout.cost;
    for _ in 0..SETTLING_ROUNDS {
        if round.patch.is_empty() {
            break;
        }
        cost += round.cost;
        text = round.patch.apply(&text);
        round = mend::rank(judge, &text);
    }
    let verdict = round.verdict;
    let undecodable = verdict
        .faults
        .iter()
        .filter(|fault| fault.undecodable_lines > 0)
        .count();
    Explanation {
        diagnostics,
        layout_faults,
        cost: cost + verdict.cost(before.hides_rules()),
        text,
        data: verdict.data,
        undecodable,
        undecodable_lines: verdict.faults.iter().map(|fault| fault.undecodable_lines).sum(),
        duplicates: verdict.duplicates,
        parses: verdict.parses,
    }
}

/// A fix stays sure only if every close rival makes it too. What the rivals do instead is offered beside it.
fn weigh(winner: Explanation, rivals: &[Explanation], is_trusted: bool) -> Vec<Diagnostic> {
    let mut diagnostics = winner.diagnostics.clone();
    let makes = |explanation: &Explanation, fix: &Fix| {
        explanation
            .diagnostics
            .iter()
            .any(|other| other.fixes.first().is_some_and(|theirs| theirs.edits == fix.edits))
    };
    for (index, diagnostic) in diagnostics.iter_mut().enumerate() {
        let Some(best) = diagnostic.fixes.first().cloned() else {
            continue;
        };
        let is_layout = index < winner.layout_faults;
        let is_left_broken = |other: &Diagnostic| {
            other.fixes.is_empty() && other.is_error() && other.span.start == diagnostic.span.start
        };
        let mends_its_line = winner.undecodable == 0 || !winner.diagnostics.iter().any(is_left_broken);
        diagnostic.fixes[0].sure &= !is_layout || (is_trusted && mends_its_line);
        for rival in rivals.iter().filter(|rival| !makes(rival, &best)) {
            diagnostic.fixes[0].sure = false;
            let is_theirs_alone = |other: &&Diagnostic| match other.fixes.first() {
                Some(fix) => !makes(&winner, fix),
                None => other.is_error() && !winner.diagnostics.iter().any(|ours| ours.span == other.span),
            };
            let distance = |other: &&Diagnostic| other.span.start.abs_diff(diagnostic.span.start);
            let Some(instead) = rival.diagnostics.iter().filter(is_theirs_alone).min_by_key(distance) else {
                continue;
            };
            match instead.fixes.first() {
                Some(fix) if diagnostic.fixes.iter().all(|ours| ours.title != fix.title) => {
                    diagnostic
                        .fixes
                        .push(Fix::new(fix.title.clone(), false, fix.edits.clone()));
                }
                // The value may simply be wrong, so say what the server would say, and keep the fix as a guess.
                None if rival.layout_faults == 0 && diagnostic.span.contains(instead.span) => {
                    let fixes = std::mem::take(&mut diagnostic.fixes);
                    *diagnostic = instead.clone();
                    diagnostic.fixes = fixes;
                }
                _ => {}
            }
        }
        diagnostic.fixes.truncate(MAX_FIXES);
    }
    diagnostics
}

fn patch_of(faults: &[Diagnostic]) -> Patch {
    let mut patch = Patch::default();
    for fix in faults.iter().filter_map(|fault| fault.fixes.first()) {
        patch.add(&fix.edits);
    }
    patch
}
