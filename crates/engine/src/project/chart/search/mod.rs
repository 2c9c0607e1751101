//! Finds the edits of a chart's source that take its errors away.
//!
//! An error in the output is seldom on the line to edit: `nindent 10` for 12 shows as an unknown field, or as a syntax
//! error many lines on. So the cause is found by trying.
//!
//! 1. `propose/` makes candidates near the origins of the errors of one template, or of one file that does not parse.
//! 2. `ranking` checks the preview of each, renders the chart with the best few (`effect`), and ranks those by what is
//!    still wrong (`assessment`) and by how likely the edit is. Every price is in `costs`.
//! 3. The winner becomes a diagnostic (`wording`), and `certainty` decides whether its fix is sure.
//! 4. The winner goes into the draft, and the search goes on with the errors that are left.
//!
//! Each step takes time in the size of the chart, so a step for each of many errors would be quadratic. Many faulty
//! templates are searched a few at a time (`groups`), and many evident faults in one step (`batch`).

mod assessment;
mod batch;
mod candidate;
mod certainty;
mod costs;
mod effect;
mod groups;
mod named_values;
mod propose;
mod ranking;
mod wording;

use std::cell::OnceCell;

use manifix_diagnostic::{Diagnostic, Edit, FileDiagnostic, FileId, FileSpan, Fix, Patch};
use manifix_helm::{Fault, Rendering};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use super::faults;
use super::run::{Chart, Document, Run};
use super::usage::Usage;
use assessment::Assessment;
use candidate::Support;
use effect::Trials;
use ranking::{Ranking, Trial};

/// The most fixes that one diagnostic offers.
const MAX_FIXES: usize = 3;

pub(super) struct Search<'w> {
    trials: Trials<'w>,
    /// One for each set of values, of the files as the user has them.
    original_runs: &'w [Run],
    /// Made on first use, so that a healthy chart does not pay for it.
    original: OnceCell<Draft<'w>>,
    /// What the templates of `original_runs` read. Made on first use too.
    usage: OnceCell<Usage>,
    /// With the winners so far. `None` before the first.
    edited: Option<Draft<'w>>,
    /// The targets that no edit helps, each with the output that it had then.
    given_up: FxHashSet<(Target, String)>,
    /// The errors that were left with earlier values. Other values that only print more around them need no search.
    left_earlier: FxHashSet<(Target, Symptoms)>,
    /// The fixes that were tried for leftovers, by their edits. A helper's fix comes up once for each of its uses.
    vetted: FxHashMap<Vec<Edit<FileSpan>>, Option<Fix<FileSpan>>>,
}

/// What one step of the search sets out to mend.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Target {
    /// The faults in this file that belong to no one template's run: its syntax, or its breaches of the schema.
    File(FileId),
    /// The fault that stops the template of this name, or the errors in its output.
    Template(String),
}

impl Target {
    fn has(&self, fault: &Fault, rendering: &Rendering) -> bool {
        match self {
            Self::File(file) => fault.template.is_none() && fault.span.is_some_and(|span| span.file == *file),
            Self::Template(name) => fault
                .template
                .is_some_and(|index| rendering.templates[index].name == *name),
        }
    }
}

/// What each error of a target says, and its place in the draft.
type Symptoms = Vec<(String, Option<FileSpan>)>;

pub(super) struct Mended {
    /// One for each edit, in the user's files.
    pub(super) diagnostics: Vec<FileDiagnostic>,
    /// What comes out of the draft. `None` if that has no edits.
    pub(super) run: Option<Run>,
}

impl Mended {
    fn add(&mut self, later: Self) {
        self.diagnostics.extend(later.diagnostics);
        self.run = later.run;
    }
}

struct Step {
    diagnostic: FileDiagnostic,
    support: Support,
    /// Whether the target renders and parses after it.
    is_readable: bool,
}

impl<'w> Search<'w> {
    pub(super) fn new(chart: &'w Chart<'w>, original_runs: &'w [Run]) -> Self {
        Self {
            trials: Trials::new(chart),
            original_runs,
            original: OnceCell::new(),
            usage: OnceCell::new(),
            edited: None,
            given_up: FxHashSet::default(),
            left_earlier: FxHashSet::default(),
            vetted: FxHashMap::default(),
        }
    }

    pub(super) fn draft(&self) -> &Draft<'w> {
        self.edited.as_ref().unwrap_or_else(|| self.original())
    }

    /// Moves `diagnostic` from the draft to the user's files.
    pub(super) fn to_original(&self, diagnostic: FileDiagnostic) -> FileDiagnostic {
        match &self.edited {
            Some(draft) => draft.to_original(diagnostic),
            None => diagnostic,
        }
    }

    fn original(&self) -> &Draft<'w> {
        self.original.get_or_init(|| Draft::new(self.trials.chart))
    }

    /// Mends what `original` shows, on top of the edits for earlier sets of values.
    pub(super) fn mend(&mut self, original: &Run) -> Mended {
        let mut mended = Mended {
            diagnostics: Vec::new(),
            run: self.edited.is_some().then(|| self.rerun(original)),
        };
        // Each trial would run into the same limit again.
        let is_at_limit = original.rendering.faults.iter().any(|fault| fault.is_limit());
        if is_at_limit || faults::lacks_own_values(self.trials.chart) {
            return mended;
        }
        for shortcut in [Self::mend_in_groups, Self::mend_batch] {
            if let Some(more) = shortcut(self, mended.run.as_ref().unwrap_or(original)) {
                mended.add(more);
            }
        }
        while self.trials.has_budget() {
            let run = mended.run.as_ref().unwrap_or(original);
            let is_open = |target: &Target| !self.given_up.contains(&with_output(target, run));
            let Some(target) = targets(run).find(is_open) else {
                break;
            };
            let is_hopeless = self.left_earlier.contains(&with_symptoms(&target, run));
            if !is_hopeless && let Some(more) = self.mend_target(&target, run) {
                mended.add(more);
            }
            let run = mended.run.as_ref().unwrap_or(original);
            self.given_up.insert(with_output(&target, run));
        }
        let run = mended.run.as_ref().unwrap_or(original);
        self.left_earlier
            .extend(targets(run).map(|target| with_symptoms(&target, run)));
        mended
    }

    /// Takes steps until `target` is mended, or no edit helps. `None` if the draft is left as it was.
    fn mend_target(&mut self, target: &Target, first_run: &Run) -> Option<Mended> {
        let checkpoint = self.edited.clone();
        let mut steps: Vec<Step> = Vec::new();
        let mut latest_run = None;
        loop {
            let run = latest_run.as_ref().unwrap_or(first_run);
            let is_faulty = targets(run).any(|faulty| faulty == *target);
            let Some(step) = is_faulty.then(|| self.take_step(target, run)).flatten() else {
                break;
            };
            steps.push(step);
            latest_run = Some(self.rerun(run));
        }

        // Shifting line after line can push a syntax error ahead without ever reaching its cause.
        let is_evident = |step: &Step| step.support == Support::Evident;
        if !steps.last()?.is_readable && !steps.iter().all(is_evident) {
            self.edited = checkpoint;
            return None;
        }
        // One edit may only make up for another that is wrong.
        if steps.len() > 1 {
            let doubtful = steps.iter_mut().filter(|step| !is_evident(step));
            for fix in doubtful.flat_map(|step| &mut step.diagnostic.fixes) {
                withhold(fix, Some(certainty::LEAVES_ERRORS));
            }
        }
        Some(Mended {
            diagnostics: steps.into_iter().map(|step| step.diagnostic).collect(),
            run: latest_run,
        })
    }

    /// Finds the best edit for `target`, and makes it in the draft.
    fn take_step(&mut self, target: &Target, run: &Run) -> Option<Step> {
        let draft = self.draft().clone();
        let ranking = Ranking::new(&mut self.trials, &draft, run, target)?;
        let winner = ranking.winner();

        let mut diagnostic = winner.candidate.to_diagnostic(self.trials.chart, winner.symptom);
        for trial in ranking.distinct().take(MAX_FIXES) {
            let candidate = &trial.candidate;
            let fix = Fix::new(candidate.mistake.title(), false, candidate.edits.clone());
            diagnostic.fixes.push(fix);
        }
        if ranking.has_clear_winner() && winner.candidate.support != Support::Guess {
            let caution = self.caution(run, winner);
            diagnostic.fixes[0].sure = caution.is_none();
            diagnostic.fixes[0].caution = caution;
        }

        self.edited = Some(draft.with(&winner.candidate.edits)?);
        Some(Step {
            diagnostic: draft.to_original(diagnostic),
            support: winner.candidate.support,
            is_readable: winner.is_readable,
        })
    }

    /// Why the clear winner is still not sure.
    fn caution(&mut self, run: &Run, winner: &Trial) -> Option<&'static str> {
        let Trial { candidate, effect, .. } = winner;
        if candidate.support != Support::Evident && effect.leaves_errors() {
            return Some(certainty::LEAVES_ERRORS);
        }
        let is_spacing_in_doubt = candidate.support != Support::Evident && certainty::changes_checksum(effect);
        if is_spacing_in_doubt || certainty::harms(&mut self.trials, run, effect, 0) {
            return Some(certainty::MAY_HARM_OTHER_USES);
        }
        if let Some(objection) = certainty::objection_of_gate(&mut self.trials, run, effect) {
            return Some(objection);
        }
        let is_harmful = self.harms_other_values(run, &candidate.edits, 0);
        is_harmful.then_some(certainty::MAY_HARM_OTHER_USES)
    }

    /// Whether `edits` do harm with other values than those of `run`: with those of a file under `ci/`, or with any that
    /// switch on a part of the chart.
    fn harms_other_values(&mut self, run: &Run, edits: &[Edit<FileSpan>], allowed: usize) -> bool {
        if self.changes_named_value(run, edits) {
            return true;
        }
        let Some(edits) = self.draft().original_edits(edits) else {
            return true;
        };
        let original = self.original().clone();
        let own_files = &run.values.options.values_files;
        let all = self.original_runs.iter();
        let others = all.filter(|other| other.values.options.values_files != *own_files);
        certainty::harms_other_values(&mut self.trials, &original, others, &edits, allowed)
    }

    fn rerun(&mut self, earlier: &Run) -> Run {
        let draft = self.draft().clone();
        let run = Run::new(self.trials.chart, &[earlier], &draft.tree, earlier.values.clone());
        self.trials.charge_rendering(&draft, &run.rendering);
        run
    }

    /// Those fixes of a diagnostic of `document` that can be made in the source, and have the same effect there.
    pub(super) fn lowered_fixes(&mut self, run: &Run, document: &Document, found: &Diagnostic) -> Vec<Fix<FileSpan>> {
        let mut fixes = Vec::new();
        for fix in found.fixes.iter().take(MAX_FIXES) {
            let Some(edits) = propose::lower(self.draft(), run.view(document), &fix.edits) else {
                break;
            };
            if !self.vetted.contains_key(&edits) {
                let vetted = self.vet(run, document, fix, &edits);
                self.vetted.insert(edits.clone(), vetted);
            }
            let Some(vetted) = &self.vetted[&edits] else { break };
            fixes.push(vetted.clone());
        }
        fixes
    }

    fn vet(&mut self, run: &Run, document: &Document, fix: &Fix, edits: &[Edit<FileSpan>]) -> Option<Fix<FileSpan>> {
        let view = run.view(document);
        let draft = self.draft().clone();
        let effect = self.trials.effect_of(&draft, run, edits)?;
        let change = effect.change_of(&view.template.name)?.assessment;

        let checker = &document.result.cluster.checker;
        let as_it_is = Assessment::of_manifests(checker, view.text);
        let as_meant = Assessment::of_manifests(checker, &Patch::of(&fix.edits).apply(view.text));
        let meant_change = as_meant.data.wrapping_sub(as_it_is.data);
        let is_as_meant = change.after.data.wrapping_sub(change.before.data) == meant_change;
        // In a `range`, one edit of the source mends each round.
        let is_better = change.after.cost() < change.before.cost();
        // A fix that does what was meant may still bring faults to light, such as those under a misspelt key.
        if !is_as_meant && (change.after.errors > change.before.errors || !is_better) {
            return None;
        }

        let mut lowered = Fix::new(fix.title.clone(), fix.sure, edits.to_vec());
        lowered.caution = fix.caution;
        if effect.leaves_errors() {
            withhold(&mut lowered, Some(certainty::LEAVES_ERRORS));
        } else if fix.sure {
            let is_harmful = !is_as_meant
                || certainty::harms(&mut self.trials, run, &effect, 1)
                || self.harms_other_values(run, edits, 1);
            if is_harmful {
                withhold(&mut lowered, Some(certainty::MAY_HARM_OTHER_USES));
            }
        }
        Some(lowered)
    }
}

fn withhold(fix: &mut Fix<FileSpan>, caution: Option<&'static str>) {
    if fix.sure {
        fix.sure = false;
        fix.caution = caution;
    }
}

/// Files come first, since their faults hide or cause those of templates.
fn targets(run: &Run) -> impl Iterator<Item = Target> {
    let rendering = &run.rendering;
    let mendable = rendering.faults.iter().filter(|fault| faults::may_be_mended(fault));
    let of_files = mendable.clone().filter(|fault| fault.template.is_none());
    let files = of_files.filter_map(|fault| Some(Target::File(fault.span?.file)));

    let stopped = mendable.filter_map(|fault| fault.template);
    let faulty = run.documents.iter().filter(|document| document.has_errors());
    let mut seen = FxHashSet::default();
    let templates = stopped.chain(faulty.map(|document| document.template));
    let templates = templates.filter(move |&index| seen.insert(index));
    files.chain(templates.map(|index| Target::Template(rendering.templates[index].name.clone())))
}

fn with_output(target: &Target, run: &Run) -> (Target, String) {
    let output = match target {
        Target::File(_) => None,
        Target::Template(name) => run.rendering.template(name),
    };
    let text = output.map(|template| template.output.text().to_owned());
    (target.clone(), text.unwrap_or_default())
}

fn with_symptoms(target: &Target, run: &Run) -> (Target, Symptoms) {
    let rendering = &run.rendering;
    let faults = rendering.faults.iter().filter(|fault| target.has(fault, rendering));
    let mut symptoms: Symptoms = faults.map(|fault| (fault.message(), fault.span)).collect();
    if let Target::Template(name) = target
        && let Ok(index) = rendering.templates.binary_search_by(|template| template.name.cmp(name))
    {
        for document in run.faulty_documents(index) {
            let view = run.view(document);
            let errors = document
                .result
                .checked
                .diagnostics
                .iter()
                .filter(|found| found.is_error());
            symptoms.extend(errors.map(|error| (error.message.clone(), Some(view.place_at(error.span.start)))));
        }
    }
    (target.clone(), symptoms)
}
