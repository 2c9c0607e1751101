//! Decides whether a fix may be applied without review.
//!
//! Repair ranks fixes on the assumption that one of them is right. The gate assumes nothing: it compares the text
//! before and after, knows no costs, and refuses whatever it has no reason to allow. It only ever takes "sure" away.
//!
//! The conditions are in `conditions`, `pairing` and `placement`. `words` and `side` only read a text for them, and
//! this file decides which fixes are tried together.

mod conditions;
mod objection;
mod pairing;
mod placement;
mod side;
mod words;

pub use objection::Objection;

use manifix_check::{Checker, Content};
use manifix_diagnostic::{Diagnostic, Fix, Patch, RuleCode, Span};

use conditions::{Claim, Refusal};

/// How often one document's fixes are tried together. Those that are not cleared by then are not sure.
const MAX_TRIALS: usize = 16;

/// Leaves `sure` set only on the fixes of `document` that meet every condition.
pub fn review(checker: &Checker, document: &str, content: Content, diagnostics: &mut [Diagnostic]) {
    if let Some(objection) = Objection::to_editing(content) {
        return refuse_all(diagnostics, objection);
    }
    // These three groups are applied apart, so each has to hold by itself.
    let (mut mends, mut migrations, mut of_warnings) = (Vec::new(), Vec::new(), Vec::new());
    for diagnostic in diagnostics {
        let group = match diagnostic.code {
            RuleCode::UnservedVersion | RuleCode::DeprecatedVersion | RuleCode::FormerField => &mut migrations,
            _ if diagnostic.is_error() => &mut mends,
            _ => &mut of_warnings,
        };
        group.extend(diagnostic.fixes.iter_mut().filter(|fix| fix.sure));
    }
    review_together(checker, document, Claim::Mend, mends);
    review_together(checker, document, Claim::Migration, migrations);
    review_together(checker, document, Claim::Mend, of_warnings);
}

/// Makes every sure fix a "maybe".
pub fn refuse_all(diagnostics: &mut [Diagnostic], objection: Objection) {
    let fixes = diagnostics.iter_mut().flat_map(|diagnostic| &mut diagnostic.fixes);
    fixes.filter(|fix| fix.sure).for_each(|fix| refuse(fix, objection));
}

fn refuse(fix: &mut Fix, objection: Objection) {
    fix.sure = false;
    fix.caution = Some(objection.caution());
}

/// A text with two faults parses only once both are mended, so fixes are tried together. Those that draw an objection
/// drop out, and the others are tried again.
fn review_together(checker: &Checker, document: &str, claim: Claim, mut pending: Vec<&mut Fix>) {
    for _ in 0..MAX_TRIALS {
        if pending.is_empty() {
            return;
        }
        let mut patch = Patch::default();
        let (mut tried, mut colliding) = (Vec::new(), Vec::new());
        for fix in pending {
            if patch.add(&fix.edits) {
                tried.push(fix)
            } else {
                colliding.push(fix)
            }
        }
        let refusals = conditions::refusals(checker, document, &patch, claim);
        if refusals.is_empty() {
            tried.clear();
        } else {
            blame(&refusals, &mut tried);
            tried.retain(|fix| fix.sure);
        }
        pending = tried;
        pending.append(&mut colliding);
    }
    pending
        .into_iter()
        .for_each(|fix| refuse(fix, Objection::TooManyAtOnce));
}

/// Refuses the fix whose edit is nearest to each refusal. One without a place falls on all, if no other has one.
fn blame(refusals: &[Refusal], fixes: &mut [&mut Fix]) {
    let mut edits: Vec<(Span, usize)> = Vec::new();
    for (index, fix) in fixes.iter().enumerate() {
        edits.extend(fix.edits.iter().map(|edit| (edit.span, index)));
    }
    edits.sort_by_key(|&(span, _)| span);

    let mut is_any_blamed = false;
    for refusal in refusals {
        let Some(place) = refusal.place else { continue };
        let next = edits.partition_point(|(span, _)| span.start <= place.start);
        let neighbours = &edits[next.saturating_sub(1)..edits.len().min(next + 1)];
        let gap = |span: Span| span.start.saturating_sub(place.end) + place.start.saturating_sub(span.end);
        let Some(&(_, culprit)) = neighbours.iter().min_by_key(|&&(span, _)| gap(span)) else {
            continue;
        };
        if fixes[culprit].sure {
            refuse(fixes[culprit], refusal.objection);
        }
        is_any_blamed = true;
    }
    if !is_any_blamed {
        fixes.iter_mut().for_each(|fix| refuse(fix, refusals[0].objection));
    }
}
