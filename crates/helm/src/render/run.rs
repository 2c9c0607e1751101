//! Runs the templates of a release, and gathers what they print and what stops them.

use std::sync::Arc;

use manifix_diagnostic::{FileSpan, Span};
use manifix_template::syntax::Template;
use manifix_template::{Data, Entry, Error, Evaluator, Execution, Footprint, Map, Output, Records, Text, format};
use rustc_hash::FxHashSet;

use super::Release;
use super::plan::Planned;
use super::reuse::Reuse;
use crate::{
    Cause, Fault, Helper, Options, Problem, Purpose, RenderedTemplate, Rendering, TemplateSource, library, manifest,
    objects,
};

enum Outcome<'e> {
    New(Purpose, Execution),
    Kept(&'e RenderedTemplate),
}

/// Without values to run them on, it only reports what parsing finds.
pub(super) fn templates(
    release: &Release,
    templates: &[Planned],
    options: &Options,
    mut reuse: Reuse,
    rendering: &mut Rendering,
) {
    // The lock has to outlast the evaluator, which undoes its changes to the data when it is dropped.
    let data = release.lock_data();
    let mut evaluator = Evaluator::new(library());
    for planned in templates {
        evaluator.add(&planned.name, planned.source.template());
        rendering.sources.push(TemplateSource {
            file: planned.source.id,
            chart: planned.chart,
            syntax: planned.source.template().clone(),
        });
    }
    for planned in templates.iter().rev() {
        describe_syntax(planned, &evaluator, rendering);
    }
    let Some(data) = &data else { return };
    evaluator.track(&data.values);
    for context in &data.contexts {
        context.remove("Template");
    }
    let only: Option<FxHashSet<&[u8]>> = options
        .only
        .as_ref()
        .map(|only| only.iter().map(String::as_bytes).collect());
    let is_wanted = |planned: &Planned| only.as_ref().is_none_or(|only| only.contains(planned.name.bytes()));

    let mut outcomes: Vec<(&Planned, Outcome)> = Vec::new();
    for planned in release.crds.iter().filter(|planned| is_wanted(planned)) {
        let kept = reuse.crd(&planned.name.as_str());
        outcomes.push((planned, kept.map_or_else(|| copy_of_crd(planned), Outcome::Kept)));
    }
    let mut runner = Runner {
        evaluator,
        release,
        contexts: &data.contexts,
        passed: Vec::new(),
    };
    for planned in templates.iter().filter(|planned| !planned.is_partial()) {
        if is_wanted(planned) {
            outcomes.push((planned, runner.outcome(planned, &mut reuse)));
        } else {
            reuse.skip(&planned.name.as_str());
        }
    }
    add_outcomes(outcomes, &runner.evaluator.finish(), rendering);
}

struct Runner<'a> {
    evaluator: Evaluator,
    release: &'a Release,
    contexts: &'a [Map],
    /// The templates since the last that ran. What they do to the values is only done once another has to see it.
    passed: Vec<(&'a Planned, &'a RenderedTemplate)>,
}

impl<'a> Runner<'a> {
    fn outcome<'e: 'a>(&mut self, planned: &'a Planned, reuse: &mut Reuse<'e>) -> Outcome<'e> {
        let (outcome, changes_values) = match reuse.next(&planned.name.as_str(), &self.evaluator) {
            Some(kept) => {
                self.evaluator.pay_for(&kept.dependencies);
                self.passed.push((planned, kept));
                (Outcome::Kept(kept), kept.changes_values)
            }
            None => {
                self.catch_up();
                let execution = self.run(planned);
                let is_notes = planned.name.bytes().ends_with(b"NOTES.txt");
                let purpose = if is_notes { Purpose::Notes } else { Purpose::Manifests };
                let changes_values = execution.changed_shared_data;
                (Outcome::New(purpose, execution), changes_values)
            }
        };
        if changes_values {
            reuse.note_change_of_values();
        }
        outcome
    }

    fn catch_up(&mut self) {
        let passed = std::mem::take(&mut self.passed);
        for (index, &(planned, kept)) in passed.iter().enumerate() {
            let is_followed_in_chart = passed
                .get(index + 1)
                .is_some_and(|(next, _)| next.chart == planned.chart);
            if kept.changes_values {
                self.evaluator.refund(&kept.dependencies);
                self.run(planned);
            } else if !is_followed_in_chart {
                // A parent sees the last `.Template` of each of its `.Subcharts`.
                self.enter(planned);
            }
        }
    }

    fn run(&mut self, planned: &Planned) -> Execution {
        let context = self.enter(planned);
        self.evaluator.run(&planned.name, context.clone().into())
    }

    /// Gives the dot for `planned`.
    fn enter(&self, planned: &Planned) -> &'a Map {
        let context = &self.contexts[planned.chart];
        let template = objects::template(&planned.name, &self.release.charts[planned.chart].path);
        context.insert(Entry::new("Template", template));
        context
    }
}

/// Adds the tree, the helpers and the syntax errors of one template.
fn describe_syntax(planned: &Planned, evaluator: &Evaluator, rendering: &mut Rendering) {
    let template = planned.source.template();
    let in_file = |span: Span| Some(FileSpan::new(planned.source.id?, span));
    for (index, definition) in template.definitions.iter().enumerate() {
        rendering.helpers.push(Helper {
            name: definition.name.text.to_string(),
            span: in_file(definition.span()),
            name_span: in_file(definition.name.span),
            chart: planned.chart,
            is_in_force: evaluator.is_in_force(template, index),
        });
    }
    // Each alias of a chart has the same files.
    if let Some(file) = planned.source.id
        && rendering.syntax.insert(file, template.clone()).is_some()
    {
        return;
    }
    for error in &template.errors {
        let problem = Problem::Template(manifix_template::Problem::Syntax(error.problem.clone()));
        let span = in_file(error.span).or(Some(rendering.charts[planned.chart].place));
        rendering.faults.push(Fault::new(problem, span));
    }
}

fn copy_of_crd<'e>(planned: &Planned) -> Outcome<'e> {
    let text = match &planned.source.as_bytes().data {
        Data::Bytes(text) => text,
        _ => Text::empty(),
    };
    let execution = Execution {
        text: text.clone(),
        error: None,
        files: Vec::from_iter(planned.source.id),
        changed_shared_data: false,
        stand_ins: Vec::new(),
        footprint: Footprint::default(),
    };
    Outcome::New(Purpose::Crds, execution)
}

/// `outcomes` are in the order of the runs.
fn add_outcomes(outcomes: Vec<(&Planned, Outcome)>, records: &Records, rendering: &mut Rendering) {
    let mut by_name = Vec::from_iter(outcomes.into_iter().enumerate());
    by_name.sort_by(|(_, (a, _)), (_, (b, _))| a.name.bytes().cmp(b.name.bytes()));
    rendering.run_order = vec![0; by_name.len()];
    for (turn, (planned, outcome)) in by_name {
        rendering.run_order[turn] = rendering.templates.len();
        match outcome {
            Outcome::New(purpose, execution) => add_output(planned, purpose, execution, records, rendering),
            Outcome::Kept(template) => rendering.templates.push(template.clone()),
        }
    }
}

fn add_output(planned: &Planned, purpose: Purpose, execution: Execution, records: &Records, rendering: &mut Rendering) {
    let fallback = planned
        .source
        .first_line()
        .unwrap_or(rendering.charts[planned.chart].place);
    let is_template = purpose != Purpose::Crds;
    let text = if is_template {
        execution.text.without(format::NO_VALUE)
    } else {
        execution.text
    };
    let output = Output::new(&text, records.trail.clone(), fallback);
    let has_syntax_errors = is_template && !planned.source.template().errors.is_empty();
    let is_complete = execution.error.is_none() && !has_syntax_errors;

    let mut faults = Vec::new();
    if let Some(error) = execution
        .error
        .filter(|error| error.problem != manifix_template::Problem::Unparsed)
    {
        faults.push(fault_of(*error, fallback, has_syntax_errors, rendering));
    }
    let manifests = match purpose {
        Purpose::Manifests if is_complete => manifest::read(&output, &mut faults),
        Purpose::Crds => manifest::of_crds(&output),
        _ => Vec::new(),
    };
    let is_faultless = is_complete && faults.is_empty();
    let template = Some(rendering.templates.len());
    rendering
        .faults
        .extend(faults.into_iter().map(|fault| Fault { template, ..fault }));
    rendering.templates.push(RenderedTemplate {
        name: planned.name.to_string(),
        file: planned.source.id,
        chart: planned.chart,
        purpose,
        output,
        is_complete,
        manifests,
        depends_on: execution.files,
        changes_values: execution.changed_shared_data,
        is_faultless,
        stand_ins: execution.stand_ins,
        dependencies: Arc::new(records.dependencies(execution.footprint)),
    });
}

fn fault_of(error: Error, fallback: FileSpan, has_syntax_errors: bool, rendering: &Rendering) -> Fault {
    let span = error.nearest_span().unwrap_or(fallback);
    // With an `if` lost, a body runs that was never meant to.
    let is_broken = |template: &Arc<Template>| !template.errors.is_empty();
    let is_in_broken_file = has_syntax_errors || rendering.syntax(span.file).is_some_and(is_broken);
    Fault {
        problem: Problem::Template(error.problem),
        span: Some(span),
        action: error.action,
        calls: error.calls,
        value: error.value,
        absent: error.absent,
        template: None,
        follows_from: is_in_broken_file.then_some(Cause::BrokenFile),
    }
}
