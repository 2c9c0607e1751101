//! The candidates that need no weighing against rivals: a word respelt or quoted, or one misplaced field moved.

use manifix_diagnostic::{Diagnostic, Edit, Place, RuleCode, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::candidate::{Candidate, Support};
use super::super::wording::Symptom;
use super::moves::Move;
use super::prints::Print;
use super::{Scene, actions, lowering, tidy};
use crate::project::chart::draft::Draft;
use crate::project::chart::placement;
use crate::project::chart::run::{Document, Run};

/// Each has a preview, and comes with the error that it mends. `run` is of `draft`.
pub(in super::super) fn evident_candidates(draft: &Draft, run: &Run, document: &Document) -> Vec<(Candidate, Symptom)> {
    let scene = Scene::new(draft, run.view(document));
    let mut prints_by_stretch: FxHashMap<Span, Vec<&Print>> = FxHashMap::default();
    for print in &scene.prints {
        for &stretch in &print.stretches {
            prints_by_stretch.entry(stretch).or_default().push(print);
        }
    }

    let is_evident = |candidate: &Candidate| candidate.support == Support::Evident;
    let diagnostics = &document.result.checked.diagnostics;
    let has_one_error = lowering::worth_trying(&scene, diagnostics).count() == 1;
    let mut visited = FxHashSet::default();
    let mut candidates = Vec::new();
    for found in lowering::worth_trying(&scene, diagnostics) {
        let candidate = match sure_edit_within_line(scene.document.text, found) {
            Some(edit) => match prints_by_stretch.get(&edit.span) {
                // In a `range`, one candidate quotes what each round prints.
                Some(prints) => (prints.iter())
                    .filter(|print| visited.insert(print.place))
                    .filter_map(|print| actions::added_quote(&scene, print, found))
                    .find(is_evident),
                None => lowering::candidate(&scene, found, 0).filter(|it| is_evident(it) && is_one_word(draft, it)),
            },
            // Beside other errors, a field may only seem misplaced because a wrong `nindent` has shifted its parent.
            None if has_one_error => sure_move(&scene, found),
            None => None,
        };
        if let Some(mut candidate) = candidate {
            tidy(draft, &mut candidate.edits);
            let place = placement::place_of(scene.document, found.span);
            candidates.push((
                candidate,
                Symptom {
                    code: found.code,
                    place,
                },
            ));
        }
    }
    candidates
}

/// For a misplaced field that is written in a template, if its best fix is sure.
fn sure_move(scene: &Scene, found: &Diagnostic) -> Option<Candidate> {
    let fix = found.fixes.first().filter(|fix| fix.sure)?;
    if found.code != RuleCode::MisplacedField || Move::of(scene, &fix.edits).is_none() {
        return None;
    }
    lowering::candidate(scene, found, 0)
}

/// The one edit of the best fix, if that is sure and moves no line.
fn sure_edit_within_line<'d>(text: &str, found: &'d Diagnostic) -> Option<&'d Edit> {
    let fix = found.fixes.first().filter(|fix| fix.sure)?;
    let [edit] = &fix.edits[..] else { return None };
    let is_within_line = !edit.text.contains('\n') && !edit.span.of(text).contains('\n');
    is_within_line.then_some(edit)
}

/// Whether it is one edit, or a pair of quotes with no action between them.
fn is_one_word(draft: &Draft, candidate: &Candidate) -> bool {
    match &candidate.edits[..] {
        [_] => true,
        [opening, closing] if opening.span.file == closing.span.file => {
            let between = opening.span.span().cover(closing.span.span());
            !draft.text_at(opening.span.with_span(between)).contains("{{")
        }
        _ => false,
    }
}
