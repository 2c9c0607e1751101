//! Runs the templates of a release, and gathers what they print and what stops them.

use std::sync::Arc;

use manifix_diagnostic::{FileSpan, Span};
use manifix_template::syntax::Template;
use manifix_template::{Data, Entry, Error, Evaluator, Execution, Map, Output, Trail, format};

use super::plan::{Plan, Planned};
use crate::{
    Cause, Fault, Helper, Options, Problem, Purpose, RenderedTemplate, Rendering, TemplateSource, library, manifest,
    objects,
};

struct Finished<'a> {
    planned: Planned<'a>,
    purpose: Purpose,
    execution: Execution,
}

/// Without `values`, it only reports what parsing finds.
pub(super) fn templates(plan: &Plan, values: Option<Map>, options: &Options, rendering: &mut Rendering) {
    let mut evaluator = Evaluator::new(library());
    for planned in &plan.templates {
        evaluator.add(&planned.name, planned.source.template());
        rendering.sources.push(TemplateSource {
            file: planned.source.id,
            chart: planned.chart,
            syntax: planned.source.template().clone(),
        });
    }
    for planned in plan.templates.iter().rev() {
        describe_syntax(planned, &evaluator, rendering);
    }
    let Some(values) = values else { return };
    evaluator.track(&values);
    let contexts = objects::contexts(&plan.charts, &plan.parents, &values, options);
    let is_wanted = |name: &String| options.only.as_ref().is_none_or(|only| only.contains(name));

    let mut finished = crds(plan, rendering);
    finished.retain(|crd| is_wanted(&crd.planned.name));
    for planned in plan
        .templates
        .iter()
        .filter(|planned| !planned.is_partial() && is_wanted(&planned.name))
    {
        let context = &contexts[planned.chart];
        let template = objects::template(&planned.name, &rendering.charts[planned.chart].path);
        context.insert(Entry::new("Template", template));
        let is_notes = planned.name.ends_with("NOTES.txt");
        finished.push(Finished {
            planned: Planned {
                name: planned.name.clone(),
                ..*planned
            },
            purpose: if is_notes { Purpose::Notes } else { Purpose::Manifests },
            execution: evaluator.run(&planned.name, context.clone().into()),
        });
    }
    let records = evaluator.finish();
    finished.sort_by(|a, b| a.planned.name.cmp(&b.planned.name));
    for one in finished {
        add_output(one, &records.trail, rendering);
    }
    rendering.reads = records.reads;
    rendering.stand_ins = records.stand_ins;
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

fn crds<'a>(plan: &Plan<'a>, rendering: &Rendering) -> Vec<Finished<'a>> {
    let mut crds = Vec::new();
    for (index, chart) in plan.charts.iter().enumerate() {
        for file in chart.files.others.iter().filter(|file| file.is_crd()) {
            let Data::Bytes(text) = &file.source.as_bytes().data else {
                continue;
            };
            crds.push(Finished {
                planned: Planned {
                    name: format!("{}/{}", rendering.charts[index].path, file.name),
                    chart: index,
                    source: &file.source,
                },
                purpose: Purpose::Crds,
                execution: Execution {
                    text: text.clone(),
                    error: None,
                    files: Vec::from_iter(file.source.id),
                    changed_shared_data: false,
                },
            });
        }
    }
    crds
}

fn add_output(finished: Finished, trail: &Arc<Trail>, rendering: &mut Rendering) {
    let Finished {
        planned,
        purpose,
        execution,
    } = finished;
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
    let output = Output::new(&text, trail.clone(), fallback);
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
    let template = Some(rendering.templates.len());
    rendering
        .faults
        .extend(faults.into_iter().map(|fault| Fault { template, ..fault }));
    rendering.templates.push(RenderedTemplate {
        name: planned.name,
        file: planned.source.id,
        chart: planned.chart,
        purpose,
        output,
        is_complete,
        manifests,
        depends_on: execution.files,
        changes_values: execution.changed_shared_data,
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
