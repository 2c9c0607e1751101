//! Keeps a syntax error in one place from making a fix in another place sure.
//!
//! The gate relaxes some conditions for a text that does not parse, wherever the error is. So a fix that the text can
//! parse without is not sure if its error has no sure fix once the text parses.

use std::collections::BTreeSet;

use manifix_check::{Checker, Content};
use manifix_diagnostic::{Diagnostic, Fix, Patch, Span};
use manifix_gate::Objection;
use manifix_yaml::{Document, split_documents};

/// The most parses that are spent on finding the fixes that a text can parse without. Any others count as needed.
const MAX_PARSES: usize = 32;

/// Takes `diagnostics` through the gate, and looks again at their sure fixes if `document` does not parse.
pub(crate) fn review(checker: &Checker, document: &str, content: Content, diagnostics: &mut [Diagnostic]) {
    manifix_gate::review(checker, document, content, diagnostics);
    let doubted = doubted(checker, document, content, diagnostics);
    if doubted.is_empty() {
        return;
    }
    for index in doubted {
        manifix_gate::refuse_all(&mut diagnostics[index..=index], Objection::AwaitsSyntax);
    }
    // The fixes that are left have so far passed only together with those.
    manifix_gate::review(checker, document, content, diagnostics);
}

/// The indices of the diagnostics whose sure fix is not needed for the text to parse, and whose error has no sure fix
/// once it does.
fn doubted(checker: &Checker, document: &str, content: Content, diagnostics: &[Diagnostic]) -> Vec<usize> {
    let sure_fix_at = |index: usize| Some((index, sure_fix(&diagnostics[index])?));
    let (indices, fixes): (Vec<usize>, Vec<&Fix>) = (0..diagnostics.len()).filter_map(sure_fix_at).unzip();
    if fixes.len() < 2 || parses(document) {
        return Vec::new();
    }
    let is_needed = needed_to_parse(document, &fixes);
    if !is_needed.contains(&false) {
        return Vec::new();
    }

    let patch = patch_of(&fixes, &is_needed);
    let text = patch.apply(document);
    let parsed = Document::parse(&text, Span::new(0, text.len()));
    let mut later = manifix_repair::diagnose(checker, &text, checker.check(&parsed));
    manifix_gate::review(checker, &text, content, &mut later);

    let source_map = patch.source_map();
    later.retain(|found| found.is_error() && sure_fix(found).is_none());
    let doubts = BTreeSet::from_iter(
        later
            .iter()
            .map(|error| source_map.nearest_source(error.span.start).start),
    );

    let mut doubted = Vec::new();
    for (index, is_needed) in indices.into_iter().zip(is_needed) {
        let has_doubt = doubts.range(diagnostics[index].span.range()).next().is_some();
        if has_doubt && !is_needed {
            doubted.push(index);
        }
    }
    doubted
}

fn sure_fix(diagnostic: &Diagnostic) -> Option<&Fix> {
    diagnostic.fixes.iter().find(|fix| fix.sure)
}

/// Says of each fix whether `document` parses only with it. Runs of fixes are left out, and halved if that fails.
fn needed_to_parse(document: &str, fixes: &[&Fix]) -> Vec<bool> {
    let halves = |start: usize, end: usize| [start..start.midpoint(end), start.midpoint(end)..end];
    let mut is_needed = vec![true; fixes.len()];
    let mut runs = Vec::from(halves(0, fixes.len()));
    for _ in 0..MAX_PARSES {
        let Some(run) = runs.pop() else { break };
        is_needed[run.clone()].fill(false);
        if parses(&patch_of(fixes, &is_needed).apply(document)) {
            continue;
        }
        is_needed[run.clone()].fill(true);
        if run.len() > 1 {
            runs.extend(halves(run.start, run.end));
        }
    }
    is_needed
}

fn patch_of(fixes: &[&Fix], is_taken: &[bool]) -> Patch {
    let mut patch = Patch::default();
    for (fix, _) in fixes.iter().zip(is_taken).filter(|(_, is_taken)| **is_taken) {
        patch.add(&fix.edits);
    }
    patch
}

/// Whether `text` is one document that parses.
fn parses(text: &str) -> bool {
    matches!(split_documents(text)[..], [whole] if Document::parse(text, whole).is_ok())
}
