//! Decides which of the renderer's faults are errors, and which only mean that something was not checked.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, FileSpan, Files, Label, RuleCode, Severity};
use manifix_helm::template::{Failure, Kind, Problem as TemplateProblem, Segment, ValuePath};
use manifix_helm::{Cause, Fault, Problem, Rendering, SchemaProblem};

use super::draft::Draft;
use super::run::Chart;
use super::unset;

pub(super) const GIVE_VALUES: &str = "Give values with `--values` or `--set` to have this checked.";

/// The fault as an error, whatever it follows from.
pub(super) fn error(chart: &Chart, fault: &Fault) -> FileDiagnostic {
    let place = fault.span.unwrap_or(chart.start());
    let mut diagnostic = Diagnostic::new(Severity::Error, code(fault), place, fault.message());
    let mut label = |span: Option<FileSpan>, message: &str| {
        let span = span.filter(|&span| span != place);
        diagnostic.labels.extend(span.map(|span| Label {
            span,
            message: message.into(),
        }));
    };
    label(fault.value, "the value is set here");
    label(fault.calls.iter().rev().find_map(|call| call.span), "called from here");
    diagnostic
}

pub(super) fn code(fault: &Fault) -> RuleCode {
    match &fault.problem {
        Problem::Template(TemplateProblem::Syntax(_)) => RuleCode::TemplateSyntax,
        Problem::Template(_) => RuleCode::TemplateFailure,
        Problem::Yaml(_) | Problem::OutputYaml(_) => RuleCode::Syntax,
        Problem::Header { .. } => RuleCode::WrongType,
        Problem::Schema { .. } | Problem::BadSchema(_) => RuleCode::ValuesSchema,
        _ => RuleCode::InvalidChart,
    }
}

/// Whether Helm refuses a document of the output, in which case the check of that document finds the same.
pub(super) fn is_about_output(fault: &Fault) -> bool {
    matches!(fault.problem, Problem::OutputYaml(_) | Problem::Header { .. })
}

/// Whether it says something of the chart's own text, so that an edit may take it away.
pub(super) fn may_be_mended(fault: &Fault) -> bool {
    let is_in_text = matches!(
        fault.problem,
        Problem::Template(_) | Problem::Yaml(_) | Problem::Schema { .. }
    );
    is_in_text && fault.follows_from.is_none() && !fault.is_limit()
}

/// `None` if another diagnostic says all that there is to say.
pub(super) fn diagnostic(chart: &Chart, draft: &Draft, rendering: &Rendering, fault: &Fault) -> Option<FileDiagnostic> {
    if fault.follows_from.is_some() || may_follow_from_unread_file(chart, fault) {
        return None;
    }
    let reason = match &fault.problem {
        Problem::Library => "a library chart renders nothing by itself, so only the syntax of its helpers was. \
            Check a chart that uses it."
            .to_owned(),
        Problem::KubeVersion { constraint, version } => format!(
            "the chart is for Kubernetes {}, and Helm refuses it on {version}. Choose such a version with `--k8s`.",
            backticked(constraint)
        ),
        Problem::MissingDependency { name, .. } => missing_dependency(name, rendering),
        Problem::SchemaNotChecked => {
            "the values, because this schema refers to another document, which is not fetched.".to_owned()
        }
        _ if !chart.has_given_values && asks_for_values(draft, rendering, fault) => {
            format!("the chart needs values. {} {GIVE_VALUES}", ended(&fault.message()))
        }
        _ => return Some(error_in_given_values(chart, rendering, fault).unwrap_or_else(|| error(chart, fault))),
    };
    Some(not_checked(fault.span.unwrap_or(chart.start()), &reason))
}

/// A template that stops at a value of the user's has most likely been given the wrong thing.
fn error_in_given_values(chart: &Chart, rendering: &Rendering, fault: &Fault) -> Option<FileDiagnostic> {
    let value = given_value(rendering, fault)?;
    let mut diagnostic = error(chart, fault);
    diagnostic.labels = vec![Label {
        span: diagnostic.span,
        message: "the template stops here".into(),
    }];
    diagnostic.span = value;
    Some(diagnostic)
}

/// Where a file of the user's sets the value that stops a template, or takes it away with a null.
pub(super) fn given_value(rendering: &Rendering, fault: &Fault) -> Option<FileSpan> {
    fault.template?;
    let mut given = rendering.values_files.iter().rev().filter(|values| values.is_users);
    given.find_map(|values| {
        let nulled_key = || {
            let (Segment::Key(key), parent) = fault.absent.as_ref()?.0.split_last()? else {
                return None;
            };
            values
                .values
                .at(&ValuePath(parent.to_vec()))?
                .as_map()?
                .entry(key)?
                .key_span()
        };
        fault
            .value
            .filter(|value| value.file == values.file && value.start < value.end)
            .or_else(nulled_key)
    })
}

pub(super) fn not_checked(place: FileSpan, reason: &str) -> FileDiagnostic {
    let message = format!("Not checked: {reason}");
    Diagnostic::new(Severity::Info, RuleCode::NotChecked, place, message)
}

/// One note for all of them.
pub(super) fn notes_on_unread_files(chart: &Chart) -> Vec<FileDiagnostic> {
    let mut unread = chart.unread_files();
    let Some((file, reason)) = unread.next() else {
        return Vec::new();
    };
    let name = backticked(chart.workspace.name(file));
    let others = match unread.count() {
        0 => String::new(),
        count => format!(" Nor were {count} more."),
    };
    let reason = format!("what depends on {name}. It was not read, because {reason}.{others}");
    vec![not_checked(chart.start(), &reason)]
}

/// Whether the templates ran without values that Helm would have given them.
pub(super) fn lacks_own_values(chart: &Chart) -> bool {
    let mut paths = chart.unread_files().map(|(file, _)| &chart.workspace.file(file).path);
    paths.any(|path| path.ends_with("values.yaml"))
}

fn may_follow_from_unread_file(chart: &Chart, fault: &Fault) -> bool {
    match &fault.problem {
        Problem::Template(TemplateProblem::Syntax(_)) => false,
        Problem::Template(_) | Problem::Schema { .. } | Problem::NotASubchart(_) => {
            chart.unread_files().next().is_some()
        }
        _ => false,
    }
}

fn missing_dependency(name: &str, rendering: &Rendering) -> String {
    let is_consequence = |fault: &&Fault| fault.follows_from == Some(Cause::MissingDependency);
    let stopped = rendering.faults.iter().filter(is_consequence);
    let others = match stopped.filter(|fault| fault.template.is_some()).count() {
        0 => String::new(),
        1 => " One template stops for want of a dependency.".to_owned(),
        count => format!(" {count} templates stop for want of a dependency."),
    };
    format!(
        "the dependency {}, which is not in `charts/`.{others} Run `helm dependency build` to fetch it.",
        backticked(name)
    )
}

/// Whether the chart's author left something for its user to set, and that is all that is wrong.
fn asks_for_values(draft: &Draft, rendering: &Rendering, fault: &Fault) -> bool {
    let is_blank = |path: &ValuePath| unset::is_left_blank(draft, rendering, path);
    match &fault.problem {
        Problem::Template(TemplateProblem::Required(_) | TemplateProblem::Failed(_)) => true,
        Problem::Template(TemplateProblem::Syntax(_)) => false,
        Problem::Template(problem) if stops_at_nil(problem) && !has_defaults(rendering) => true,
        Problem::Template(_) => {
            let is_value_blank = fault.value.is_some_and(|value| {
                let is_in_values = rendering.values_files.iter().any(|values| values.file == value.file);
                is_in_values && matches!(draft.text_at(value), "" | "null" | "~" | "\"\"" | "''" | "[]")
            });
            is_value_blank || fault.absent.as_ref().is_some_and(is_blank)
        }
        Problem::Schema { path, problem } => match problem {
            SchemaProblem::Required(_) | SchemaProblem::Type { found: Kind::Nil, .. } => true,
            SchemaProblem::UnknownKey | SchemaProblem::Type { .. } => false,
            // Such as an `anyOf` that wants one of several keys.
            SchemaProblem::Keyword { .. } if rendering.values.at(path).is_some_and(|it| it.as_map().is_some()) => true,
            _ => is_blank(path),
        },
        _ => false,
    }
}

/// A chart with no `values.yaml` leaves all its values to its user.
fn has_defaults(rendering: &Rendering) -> bool {
    rendering.values_files.iter().any(|values| values.path.0.is_empty())
}

fn stops_at_nil(problem: &TemplateProblem) -> bool {
    match problem {
        TemplateProblem::NilPointer { path, .. } => path.contains("Values"),
        TemplateProblem::Function { failure, .. } => matches!(failure, Failure::Unsupported { found: Kind::Nil, .. }),
        _ => false,
    }
}

/// A template's own message need not end as a sentence does.
fn ended(message: &str) -> String {
    let full_stop = if message.ends_with(['.', '!', '?']) { "" } else { "." };
    format!("{message}{full_stop}")
}
