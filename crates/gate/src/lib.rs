//! Decides whether a fix may be applied without review.
//!
//! `manifix-repair` ranks fixes on the assumption that one of them is right. The gate assumes nothing: it compares the
//! text before and after a fix, knows no costs, and refuses whatever it has no reason to allow. A refused fix is still
//! offered, but is not sure. The gate never makes a fix sure.
//!
//! 1. This file decides which fixes are tried together, as one patch.
//! 2. `analysis.rs` checks the text before and after the patch, and `tokens/` reads each as keys, values and comments.
//! 3. `pairing.rs` finds what has become of each token, and `respelling.rs` lists how one may change.
//! 4. `conditions.rs` and `placement.rs` state what must hold, and raise an [`Objection`] where it does not.
//! 5. This file refuses the fix that is nearest to each objection (`sites.rs`), and tries the others again.

mod analysis;
mod conditions;
mod objection;
mod pairing;
mod placement;
mod respelling;
mod sites;
mod tokens;

pub use objection::Objection;

use manifix_check::{Checker, Content};
use manifix_diagnostic::{Diagnostic, Fix, Patch, RuleCode};

use conditions::{Purpose, Refusal};
use sites::EditSites;

/// The most times that a document's fixes are tried together, each time without those that were just refused. It
/// bounds the time of one check. Fixes that have not passed by then are not sure.
const MAX_TRIALS: usize = 16;

/// Leaves `sure` set only on the fixes of `document` that meet every condition.
pub fn review(checker: &Checker, document: &str, content: Content, diagnostics: &mut [Diagnostic]) {
    if let Some(objection) = Objection::to_editing(content) {
        refuse_all(diagnostics, objection);
        return;
    }
    // These three groups are applied apart, so each has to pass by itself.
    let mut error_fixes = Vec::new();
    let mut migrations = Vec::new();
    let mut warning_fixes = Vec::new();
    for diagnostic in diagnostics {
        let group = match diagnostic.code {
            RuleCode::UnservedVersion | RuleCode::DeprecatedVersion | RuleCode::FormerField => &mut migrations,
            _ if diagnostic.is_error() => &mut error_fixes,
            _ => &mut warning_fixes,
        };
        group.extend(diagnostic.fixes.iter_mut().filter(|fix| fix.sure));
    }
    review_together(checker, document, Purpose::Correction, error_fixes);
    review_together(checker, document, Purpose::Migration, migrations);
    review_together(checker, document, Purpose::Correction, warning_fixes);
}

/// Takes "sure" away from every fix that has it, and gives `objection` as the reason.
pub fn refuse_all(diagnostics: &mut [Diagnostic], objection: Objection) {
    for diagnostic in diagnostics {
        for fix in &mut diagnostic.fixes {
            refuse(fix, objection);
        }
    }
}

/// A fix that is not sure stays as it is, so it keeps the first reason that it was given.
fn refuse(fix: &mut Fix, objection: Objection) {
    if fix.sure {
        fix.sure = false;
        fix.caution = Some(objection.caution());
    }
}

/// A text with two mistakes parses only once both are fixed, so fixes are tried together. Those that draw an objection
/// drop out, and the others are tried again.
fn review_together(checker: &Checker, document: &str, purpose: Purpose, mut pending: Vec<&mut Fix>) {
    for _ in 0..MAX_TRIALS {
        if pending.is_empty() {
            return;
        }
        let mut patch = Patch::default();
        let mut tried = Vec::new();
        let mut colliding = Vec::new();
        for fix in pending {
            let was_added = patch.add(&fix.edits);
            if was_added {
                tried.push(fix);
            } else {
                colliding.push(fix);
            }
        }
        let sites = EditSites::of(&tried);
        let refusals = conditions::check(checker, document, &patch, &sites, purpose);
        if refusals.is_empty() {
            pending = colliding;
        } else {
            refuse_nearest(&refusals, &sites, &mut tried);
            tried.retain(|fix| fix.sure);
            tried.append(&mut colliding);
            pending = tried;
        }
    }
    for fix in pending {
        refuse(fix, Objection::TooManyAtOnce);
    }
}

/// Refuses the fix whose edit is nearest to each refusal. If no refusal has a span, the first falls on all the fixes.
fn refuse_nearest(refusals: &[Refusal], sites: &EditSites, fixes: &mut [&mut Fix]) {
    let mut is_any_located = false;
    for refusal in refusals {
        if let Some(span) = refusal.span
            && let Some(index) = sites.nearest_fix(span)
        {
            refuse(fixes[index], refusal.objection);
            is_any_located = true;
        }
    }
    if !is_any_located {
        for fix in fixes {
            refuse(fix, refusals[0].objection);
        }
    }
}
