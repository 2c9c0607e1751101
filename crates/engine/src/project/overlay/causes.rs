//! Puts symptoms down to the mistakes in kustomizations and patches whose fixes clear them up.
//!
//! A schema alone would condemn too much: Kustomize takes its own keys in any case, a patch may set an unknown key to
//! null, and a later patch may undo what an earlier one did. So a mistake counts only if its fix makes a difference.

use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Fix, Place, RuleCode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fragments;
use super::symptoms::Symptom;
use super::trial::{BRINGS_FAULT, Effect, Trials, withhold};

/// The most fixes of one mistake that are built, to put the best first. The others keep their order.
const MAX_ALTERNATIVES: usize = 4;

/// Texts are tried together after this many builds, and at once if there are more errors than this. An overlay may have
/// thousands.
const MAX_SEPARATE_TRIALS: usize = 24;

/// In a text with more mistakes than this, one that has a symptom in its own place is not tried by itself.
const MAX_SEPARATE_MISTAKES: usize = 8;

/// The mistakes in the text at `place`, by its schema.
struct Suspect {
    place: FileSpan,
    mistakes: Vec<FileDiagnostic>,
}

/// The mistakes. Their symptoms are marked as explained.
pub(super) fn find(trials: &mut Trials) -> Vec<FileDiagnostic> {
    let mut causes = Vec::new();
    let has_work = |trials: &Trials| trials.unexplained().any(Symptom::is_new_error);
    if !has_work(trials) {
        return causes;
    }
    let (overlay, examination) = (trials.overlay, trials.examination);
    let mut suspects = fragments::sources(overlay).into_iter().filter_map(|source| {
        let mut mistakes = source.diagnose(overlay, examination);
        mistakes.retain(|mistake| mistake.is_error() && !mistake.fixes.is_empty());
        let place = source.place;
        (!mistakes.is_empty()).then_some(Suspect { place, mistakes })
    });
    let errors = trials.unexplained().filter(|symptom| symptom.is_new_error()).count();
    while errors <= MAX_SEPARATE_TRIALS
        && has_work(trials)
        && trials.count() < MAX_SEPARATE_TRIALS
        && let Some(suspect) = suspects.next()
    {
        causes.extend(confirmed(trials, suspect.place, suspect.mistakes).unwrap_or_default());
    }
    if !has_work(trials) {
        return causes;
    }
    let mut suspects = Vec::from_iter(suspects);
    causes.extend(confirmed_together(trials, &mut suspects));
    for suspect in suspects {
        if has_work(trials) {
            causes.extend(confirmed(trials, suspect.place, suspect.mistakes).unwrap_or_default());
        }
    }
    causes
}

/// Tries the texts in a single build. If that brings no error, each whose own symptoms go is confirmed, and is taken out
/// of `suspects`.
fn confirmed_together(trials: &mut Trials, suspects: &mut Vec<Suspect>) -> Vec<FileDiagnostic> {
    // A duplicate key is left to `confirmed`, which words it as Kustomize does.
    let takes_part = |suspect: &Suspect| suspect.mistakes.iter().all(|it| it.code != RuleCode::DuplicateKey);
    let tried = suspects.iter().filter(|suspect| takes_part(suspect));
    let fixes = Vec::from_iter(tried.flat_map(|suspect| best_fixes(&suspect.mistakes)));
    if fixes.len() < 2 {
        return Vec::new();
    }
    let Some(effect) = trials.run(fixes).filter(|effect| effect.new_errors.is_empty()) else {
        return Vec::new();
    };
    let symptoms = &trials.examination.symptoms;
    let mut resolved_by_file: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
    for index in effect.resolved {
        let file = symptoms[index].diagnostic.span.file;
        resolved_by_file.entry(file).or_default().push(index);
    }

    let mut causes = Vec::new();
    for suspect in std::mem::take(suspects) {
        let mut own = resolved_by_file.get(&suspect.place.file).cloned().unwrap_or_default();
        own.retain(|&index| is_inside(&symptoms[index], suspect.place));
        let is_open_error = |&index: &usize| symptoms[index].is_new_error() && !trials.is_explained(index);
        // Of several mistakes, each must be seen to make a difference.
        let cured_places = places_of(symptoms, &own);
        let has_symptom = |mistake: &FileDiagnostic| cured_places.contains(&mistake.span);
        let are_all_needed = suspect.mistakes.len() == 1 || suspect.mistakes.iter().all(has_symptom);
        if takes_part(&suspect) && are_all_needed && own.iter().any(is_open_error) {
            own.into_iter().for_each(|index| trials.explain(index));
            causes.extend(suspect.mistakes);
        } else {
            suspects.push(suspect);
        }
    }
    causes
}

fn places_of(symptoms: &[Symptom], indexes: &[usize]) -> FxHashSet<FileSpan> {
    indexes.iter().map(|&index| symptoms[index].diagnostic.span).collect()
}

fn is_inside(symptom: &Symptom, source: FileSpan) -> bool {
    let place = symptom.diagnostic.span;
    place.file == source.file && (source.start..=source.end).contains(&place.start)
}

/// Those of the `mistakes` in the text at `source` that make a difference.
fn confirmed(trials: &mut Trials, source: FileSpan, mut mistakes: Vec<FileDiagnostic>) -> Option<Vec<FileDiagnostic>> {
    // A text with two mistakes parses only once both are fixed, so they are tried together first.
    let mut effect = trials.run(best_fixes(&mistakes))?;
    let cured_places = if mistakes.len() > MAX_SEPARATE_MISTAKES {
        places_of(&trials.examination.symptoms, &effect.resolved)
    } else {
        FxHashSet::default()
    };
    let mut index = 0;
    while mistakes.len() > 1 && index < mistakes.len() {
        if cured_places.contains(&mistakes[index].span) {
            index += 1;
            continue;
        }
        let left_out = mistakes.remove(index);
        match trials.run(best_fixes(&mistakes)) {
            Some(without) if errors_left(trials, &without) <= errors_left(trials, &effect) => effect = without,
            _ => {
                mistakes.insert(index, left_out);
                index += 1;
            }
        }
    }
    if let [only] = &mut mistakes[..] {
        effect = put_best_fix_first(trials, &mut only.fixes, effect);
    }

    let is_in_source = |symptom: &Symptom| is_inside(symptom, source);
    let is_harmful = effect.new_errors.iter().any(|new| {
        // Nothing under an unknown field was checked, and the gate has seen what is there.
        let was_undecoded =
            !new.is_fault() && matches!(new.diagnostic.code, RuleCode::UnknownField | RuleCode::WrongType);
        if is_in_source(new) {
            !was_undecoded && (new.is_fault() || !trials.is_build_cut_short())
        } else {
            !trials.is_build_cut_short()
        }
    });
    // A fix that breaks the build does away with symptoms elsewhere merely by hiding them.
    let symptoms = &trials.examination.symptoms;
    effect
        .resolved
        .retain(|&index| !is_harmful || is_in_source(&symptoms[index]));
    let is_open_error = |&index: &usize| symptoms[index].is_new_error() && !trials.is_explained(index);
    if !effect.resolved.iter().any(is_open_error) {
        return None;
    }

    // The checker words a duplicate key as kubectl takes it.
    for mistake in mistakes
        .iter_mut()
        .filter(|mistake| mistake.code == RuleCode::DuplicateKey)
    {
        let mut faults = symptoms.iter().map(|symptom| &symptom.diagnostic);
        if let Some(fault) = faults.find(|fault| (fault.span, fault.code) == (mistake.span, mistake.code)) {
            mistake.message.clone_from(&fault.message);
            mistake.labels.clone_from(&fault.labels);
        }
    }
    for index in effect.resolved {
        trials.explain(index);
    }
    if is_harmful {
        for fix in mistakes.iter_mut().flat_map(|mistake| &mut mistake.fixes) {
            withhold(fix, BRINGS_FAULT);
        }
    }
    Some(mistakes)
}

/// `effect` is that of the first of `fixes`. Returns that of the one which is first afterwards.
fn put_best_fix_first(trials: &mut Trials, fixes: &mut [Fix<FileSpan>], mut effect: Effect) -> Effect {
    for index in 1..fixes.len().min(MAX_ALTERNATIVES) {
        // Removing the line at fault clears up its symptoms, whatever it was meant for.
        let is_removal = fixes[index]
            .edits
            .iter()
            .all(|edit| edit.text.is_empty() && !edit.span.span().is_empty());
        if errors_left(trials, &effect) == 0 || is_removal {
            continue;
        }
        if let Some(other) = trials.run([&fixes[index]])
            && errors_left(trials, &other) < errors_left(trials, &effect)
        {
            fixes[..=index].rotate_right(1);
            effect = other;
        }
    }
    effect
}

fn best_fixes(mistakes: &[FileDiagnostic]) -> impl Iterator<Item = &Fix<FileSpan>> {
    mistakes.iter().filter_map(|mistake| mistake.fixes.first())
}

/// A fault counts for more than any number of findings, since it may hide them.
fn errors_left(trials: &Trials, effect: &Effect) -> usize {
    const FAULT_WEIGHT: usize = 1 << 16;
    let symptoms = trials.examination.symptoms.iter().enumerate();
    let staying = symptoms.filter(|(index, _)| effect.resolved.binary_search(index).is_err());
    let left = staying.map(|(_, symptom)| symptom).chain(&effect.new_errors);
    left.filter(|symptom| symptom.is_new_error())
        .map(|symptom| if symptom.is_fault() { FAULT_WEIGHT } else { 1 })
        .sum()
}
