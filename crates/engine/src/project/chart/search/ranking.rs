//! Tries the candidates for one target, and ranks those that help.

use manifix_check::Checker;
use manifix_diagnostic::{Edit, Patch};
use manifix_helm::Fault;

use super::Target;
use super::assessment::{Assessment, error_offsets};
use super::candidate::{Candidate, Mistake, Remedy, Support};
use super::costs::{self, Cost};
use super::effect::{Effect, Trials};
use super::propose;
use super::wording::Symptom;
use crate::project::chart::draft::Draft;
use crate::project::chart::run::{Document, Run};
use crate::project::chart::source_line::SourceLine;
use crate::project::chart::{faults, placement};

/// In one step, the most faults and the most documents of the target that candidates are made for.
const MAX_SYMPTOMS: usize = 3;
/// The most bytes of previews that are checked for one document in one step. The nearest candidates come first.
const MAX_PREVIEW_BYTES: usize = 6 << 20;
/// Of the candidates for one symptom, how many are rendered: of those with a preview, and of those without.
const MAX_PREVIEWED_TRIALS: usize = 8;
const MAX_BLIND_TRIALS: usize = 12;
/// Candidates with the same preview may still differ in other documents, so this many of them are rendered.
const MAX_TRIALS_PER_PREVIEW: usize = 3;

/// A candidate that helps.
pub(super) struct Trial {
    pub(super) candidate: Candidate,
    pub(super) symptom: Symptom,
    pub(super) effect: Effect,
    /// Whether the target renders and parses with it.
    pub(super) is_readable: bool,
    /// Equal for two edits of one draft that lead to the same data.
    data: u64,
    /// That of the edit, less what it gains.
    cost: Cost,
}

/// Never empty. The best comes first.
pub(super) struct Ranking {
    trials: Vec<Trial>,
    /// False if the budget ran out before all candidates were tried.
    is_complete: bool,
}

impl Ranking {
    /// `None` if no candidate helps. `run` is of `draft`.
    pub(super) fn new(trials: &mut Trials, draft: &Draft, run: &Run, target: &Target) -> Option<Self> {
        let mut ranker = Ranker {
            trials,
            draft,
            run,
            target,
            helpful: Vec::new(),
            is_complete: true,
        };
        let templates = &run.rendering.templates;
        let is_of_target = |fault: &&Fault| target.has(fault, &run.rendering);
        let mendable = run.rendering.faults.iter().filter(|fault| faults::may_be_mended(fault));
        for fault in mendable.filter(is_of_target).take(MAX_SYMPTOMS) {
            ranker.try_for_fault(fault);
        }
        if let Target::Template(name) = target {
            let index = templates.iter().position(|template| template.name == *name)?;
            for document in run.faulty_documents(index).take(MAX_SYMPTOMS) {
                ranker.try_for_document(document);
                if !ranker.helpful.is_empty() {
                    break;
                }
            }
        }

        ranker.helpful.sort_by_key(|trial| trial.cost);
        ranker.drop_cures_of_other_errors();
        let is_complete = ranker.is_complete && ranker.trials.has_budget();
        let trials = ranker.helpful;
        (!trials.is_empty()).then_some(Self { trials, is_complete })
    }

    pub(super) fn winner(&self) -> &Trial {
        &self.trials[0]
    }

    /// The winner, and then each rival that leads to other data than those before it.
    pub(super) fn distinct(&self) -> impl Iterator<Item = &Trial> {
        let winner = self.winner();
        let is_close =
            |(_, trial): &(usize, &Trial)| trial.cost <= winner.cost + margin(&winner.candidate, &trial.candidate);
        let is_new = |(index, trial): &(usize, &Trial)| {
            let mut better = self.trials[..*index].iter();
            better.all(|better| better.data != trial.data)
        };
        self.trials
            .iter()
            .enumerate()
            .filter(is_close)
            .filter(is_new)
            .map(|(_, trial)| trial)
    }

    pub(super) fn has_clear_winner(&self) -> bool {
        self.is_complete && self.distinct().count() == 1
    }
}

/// By how much `rival` must cost more than `winner` in order to be no rival.
fn margin(winner: &Candidate, rival: &Candidate) -> Cost {
    if winner.support == Support::Evident && rival.support != Support::Evident {
        costs::EVIDENT_RIVAL_MARGIN
    } else {
        costs::RIVAL_MARGIN
    }
}

/// Whether an error of the patched text is on a line that `edits` change. Such an edit has only changed the error.
fn leaves_error_on_own_lines(checker: &Checker, text: &str, patch: &Patch, edits: &[Edit]) -> bool {
    let source_map = patch.source_map();
    error_offsets(checker, &patch.apply(text)).into_iter().any(|offset| {
        let line = SourceLine::at(text, source_map.nearest_source(offset).start);
        edits
            .iter()
            .any(|edit| edit.span.start <= line.end && line.start <= edit.span.end)
    })
}

struct Ranker<'a, 'w> {
    trials: &'a mut Trials<'w>,
    draft: &'a Draft<'a>,
    run: &'a Run,
    target: &'a Target,
    helpful: Vec<Trial>,
    is_complete: bool,
}

struct Previewed {
    candidate: Candidate,
    cost: Cost,
    data: u64,
}

impl Ranker<'_, '_> {
    fn try_for_fault(&mut self, fault: &Fault) {
        let symptom = Symptom {
            code: faults::code(fault),
            place: fault.span.unwrap_or(self.trials.chart.start()),
        };
        let candidates = propose::for_fault(self.trials, self.draft, self.run, fault);
        self.try_blind(candidates, symptom);
    }

    fn try_for_document(&mut self, document: &Document) {
        let view = self.run.view(document);
        let Some(proposal) = propose::for_document(self.draft, view, document) else {
            return;
        };
        let symptom = Symptom {
            code: proposal.code,
            place: placement::place_of(view, proposal.span),
        };
        let (with_preview, blind) = proposal.candidates.into_iter().partition(|it| it.preview.is_some());

        let mut tried_data = Vec::new();
        let mut best_cost = None;
        for previewed in self.preview(document, with_preview) {
            let is_out_of_reach = best_cost.is_some_and(|best| previewed.cost > best + costs::RIVAL_MARGIN);
            if is_out_of_reach || tried_data.len() == MAX_PREVIEWED_TRIALS {
                break;
            }
            if tried_data.iter().filter(|&&data| data == previewed.data).count() < MAX_TRIALS_PER_PREVIEW {
                tried_data.push(previewed.data);
                if self.try_one(previewed.candidate, symptom) {
                    best_cost.get_or_insert(previewed.cost);
                }
            }
        }
        self.try_blind(blind, symptom);
    }

    /// The candidates whose previews have fewer errors, best first.
    fn preview(&mut self, document: &Document, candidates: Vec<Candidate>) -> Vec<Previewed> {
        let text = self.run.view(document).text;
        let checker = &document.result.cluster.checker;
        let before = self.trials.assess_document(self.run, text);
        let affordable = (MAX_PREVIEW_BYTES / text.len().max(1)).max(1);
        self.is_complete &= candidates.len() <= affordable;

        let mut previewed = Vec::new();
        for candidate in candidates.into_iter().take(affordable) {
            let mut patch = Patch::default();
            for edit in candidate.preview.iter().flatten() {
                patch.add(std::slice::from_ref(edit));
            }
            self.trials.charge(text.len());
            let Some(after) = Assessment::with_errors_below(before.errors, checker, &patch.apply(text)) else {
                continue;
            };
            let is_in_doubt = after.errors > 0 && candidate.support != Support::Evident;
            let edits = candidate.preview.as_deref().unwrap_or_default();
            let is_sham = || is_in_doubt && leaves_error_on_own_lines(checker, text, &patch, edits);
            if !is_sham() {
                previewed.push(Previewed {
                    cost: after.cost() + candidate.cost,
                    data: after.data,
                    candidate,
                });
            }
        }
        previewed.sort_by_key(|previewed| previewed.cost);
        previewed
    }

    fn try_blind(&mut self, mut candidates: Vec<Candidate>, symptom: Symptom) {
        candidates.sort_by_key(|candidate| candidate.cost);
        for candidate in candidates.into_iter().take(MAX_BLIND_TRIALS) {
            let outranks = |trial: &Trial| {
                let is_far_likelier = trial.candidate.cost + margin(&trial.candidate, &candidate) < candidate.cost;
                is_far_likelier && !trial.effect.leaves_errors()
            };
            if !self.helpful.iter().any(outranks) {
                self.try_one(candidate, symptom);
            }
        }
    }

    /// An edit that helps on top of the best one is no rival to it. It has its turn in a later step.
    fn drop_cures_of_other_errors(&mut self) {
        if !self.helpful.first().is_some_and(|best| best.effect.leaves_errors()) {
            return;
        }
        for other in self.helpful.split_off(1) {
            let best = &self.helpful[0];
            if other.cost > best.cost + costs::RIVAL_MARGIN {
                break;
            }
            let mut edits = [&best.candidate.edits[..], &other.candidate.edits].concat();
            edits.sort_by_key(|edit| edit.span);
            let errors_of_either = best.effect.added_errors().min(other.effect.added_errors());
            let both = self.trials.effect_of(self.draft, self.run, &edits);
            if both.is_none_or(|both| both.added_errors() >= errors_of_either) {
                self.helpful.push(other);
            }
        }
    }

    /// Renders the chart with `candidate`, and keeps it if it helps.
    fn try_one(&mut self, candidate: Candidate, symptom: Symptom) -> bool {
        let Some(effect) = self.trials.effect_of(self.draft, self.run, &candidate.edits) else {
            return false;
        };
        let (has_fewer_errors, is_readable) = match self.target {
            Target::File(_) => {
                let faults = effect.chart_faults;
                (faults.after < faults.before, faults.after < costs::STOPPED_TEMPLATE)
            }
            Target::Template(name) => {
                let Some(change) = effect.change_of(name) else {
                    return false;
                };
                let after = change.assessment.after;
                let has_fewer_errors = after.errors < change.assessment.before.errors;
                (
                    has_fewer_errors && !self.only_evades(&candidate, &effect, name),
                    after.parses(),
                )
            }
        };
        let cost = effect.added_errors() + effect.added_doubts() + candidate.cost;
        let helps = has_fewer_errors && effect.added_errors() < 0 && cost < 0;
        if helps {
            self.helpful.push(Trial {
                data: effect.data(self.draft, &candidate.edits),
                candidate,
                symptom,
                effect,
                is_readable,
                cost,
            });
        }
        helps
    }

    /// Whether the edit only switches the template off, prints more before the same fault, or prints a blank in place
    /// of stopping.
    fn only_evades(&self, candidate: &Candidate, effect: &Effect, name: &str) -> bool {
        let Some(index) = effect.change_of(name).map(|change| change.index) else {
            return false;
        };
        let (Some(before), Some(after)) = (index.before, index.after) else {
            return true;
        };
        if let Mistake::Fault {
            remedy: Remedy::AllowUnset(_),
            ..
        } = candidate.mistake
        {
            return effect.leaves_errors();
        }
        if effect.rendering.syntax(candidate.place.file).is_some() {
            return false;
        }
        let has_printed = !self.run.rendering.templates[before].output.text().trim().is_empty();
        let old_fault = self
            .run
            .rendering
            .faults
            .iter()
            .find(|fault| fault.template == Some(before));
        let new_fault = effect
            .rendering
            .faults
            .iter()
            .find(|fault| fault.template == Some(after));
        let has_same_fault = old_fault
            .zip(new_fault)
            .is_some_and(|(old, new)| faults::may_be_mended(old) && old.problem == new.problem && old.span == new.span);
        has_same_fault || (has_printed && effect.rendering.templates[after].gave_no_document())
    }
}
