use manifix_yaml::Entry;
use serde_json::json;

use super::fixtures::{CONTROLLER, DAEMON_SET, DEPLOYMENT, JOB, STATEFUL_SET};
use crate::rules::prelude::*;
use crate::rules::structure::missing_field;
use crate::spelling::typo_distance;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::SelectorMismatch,
    severity: Severity::Error,
    explanation: "A workload finds its Pods by its `selector`, so the selector must not be empty, and the labels of \
        its Pod template must satisfy it.",
    bad: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: website}
    spec:
      containers: [{name: web, image: nginx}]
",
    good: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
};

#[derive(Hash)]
enum Fault<'a> {
    EmptySelector,
    EmptyLabels,
    NoLabels,
    MissingLabel {
        key: &'a str,
    },
    DifferentValue {
        key: &'a str,
        wanted: &'a str,
        found: &'a str,
    },
    UnmetExpression,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::EmptySelector => format!("{subject} is empty, so it would claim every Pod. It needs `matchLabels`."),
            Self::EmptyLabels => format!("{subject} must not be empty."),
            Self::NoLabels => "The Pod template has no `labels` for the selector to match.".into(),
            Self::MissingLabel { key } => format!(
                "The selector asks for the label {}, which the Pod template lacks.",
                backticked(key)
            ),
            Self::DifferentValue { key, wanted, found } => format!(
                "The selector asks for {} to be {}, but the Pod template has {}.",
                backticked(key),
                backticked(wanted),
                backticked(found)
            ),
            Self::UnmetExpression => format!("{subject} is not met by the labels of the Pod template."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeploymentSpec ReplicaSetSpec StatefulSetSpec DaemonSetSpec",
        check_workload,
    ),
    on("JobSpec.selector", check_job_selector),
    on("ReplicationController", check_replication_controller),
];

fn check_workload<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(selector) = spec.get("selector") else {
        let suggestion = template_labels(spec).map(|labels| json!({ "matchLabels": labels }));
        cx.push(missing_field::finding(
            spec,
            "selector",
            suggestion.into_iter().collect(),
        ));
        return;
    };
    let is_empty =
        non_zero_at(selector, "matchLabels").is_none() && non_zero_at(selector, "matchExpressions").is_none();
    if !is_empty {
        check_template(cx, spec, selector, selector.get("matchLabels"));
    } else if cx.is_error_free(selector) {
        let cause = Cause::MissingField {
            parent: selector,
            path: "matchLabels".into(),
            values: template_labels(spec).into_iter().collect(),
        };
        cx.push(cx.finding(selector, Fault::EmptySelector).with_cause(cause));
    }
}

/// The labels of the Pod template, to suggest as the selector.
fn template_labels(spec: Node) -> Option<serde_json::Value> {
    non_zero_at(spec, "template.metadata.labels")
        .filter(|labels| labels.value() == Value::Map)
        .map(Node::to_json)
}

fn check_job_selector<'a>(cx: &mut Context<'a>, selector: Node<'a>) {
    let job = cx.owner();
    if cx.kind_name() == "Job" && is_true(job, "manualSelector") {
        check_template(cx, job, selector, selector.get("matchLabels"));
    }
}

/// Its selector is a plain map of labels, and defaults to those of the template.
fn check_replication_controller<'a>(cx: &mut Context<'a>, controller: Node<'a>) {
    let Some(template) = cx.require(controller, "spec.template", &[]) else {
        return;
    };
    if let Some(spec) = controller.get("spec")
        && let Some(selector) = non_zero_at(spec, "selector")
    {
        check_template(cx, spec, selector, Some(selector));
        return;
    }
    let labels = cx.require(template, "metadata.labels", &[]);
    if labels.is_some_and(Node::is_empty) {
        cx.forbid(labels, Fault::EmptyLabels);
    }
}

/// Reports the first of `match_labels`, or else of the selector's expressions, that the Pod template does not meet.
fn check_template<'a>(cx: &mut Context<'a>, spec: Node<'a>, selector: Node<'a>, match_labels: Option<Node<'a>>) {
    let Some(template) = spec.get("template") else { return };
    let is_map = |node: Node| node.value() == Value::Map;
    if !is_map(template) || !template.get("metadata").is_none_or(is_map) {
        return;
    }
    let labels = template.at("metadata.labels");
    if !cx.is_error_free(selector) || labels.is_some_and(|labels| !cx.is_error_free(labels)) {
        return;
    }

    let template_value = |key: &str| labels?.entry(key).map(value_of);
    if let Some(match_labels) = match_labels {
        for wanted in match_labels.entries() {
            if template_value(wanted.name()) != Some(value_of(wanted)) {
                cx.push(unmet_label(cx, template, match_labels, wanted));
                return;
            }
        }
    }
    for expression in items_at(selector, "matchExpressions") {
        if !is_met(expression, template_value(string_at(expression, "key"))) {
            cx.report(expression, Fault::UnmetExpression);
            return;
        }
    }
}

fn value_of(label: Entry<'_>) -> &str {
    label.value.as_str().unwrap_or_default()
}

/// Whether a selector's expression is met by this value of the label that it names.
pub(super) fn is_met(expression: Node, label: Option<&str>) -> bool {
    let is_listed = label.is_some_and(|label| list_contains(expression, "values", label));
    match string_at(expression, "operator") {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => label.is_some(),
        _ => label.is_none(),
    }
}

/// The finding for `wanted`, an entry of `match_labels` that the template does not have.
fn unmet_label<'a>(cx: &Context<'a>, template: Node<'a>, match_labels: Node<'a>, wanted: Entry<'a>) -> Finding<'a> {
    let labels = template.at("metadata.labels").filter(|labels| !labels.is_empty());
    let Some(labels) = labels else {
        return no_labels(template, match_labels).label(wanted.span(), "the selector asks for this");
    };
    match labels.entry(wanted.name()) {
        Some(found) => different_value(cx, wanted, found),
        None => missing_label(wanted, labels),
    }
}

fn no_labels<'a>(template: Node<'a>, match_labels: Node<'a>) -> Finding<'a> {
    let (parent, path) = match template.get("metadata") {
        Some(metadata) => (metadata, "labels"),
        None => (template, "metadata.labels"),
    };
    let cause = Cause::MissingField {
        parent,
        path: path.into(),
        values: vec![match_labels.to_json()],
    };
    Finding::on_span(RULE.id(), parent.primary_span(), Fault::NoLabels).with_cause(cause)
}

fn different_value<'a>(cx: &Context<'a>, wanted: Entry<'a>, found: Entry<'a>) -> Finding<'a> {
    let fault = Fault::DifferentValue {
        key: wanted.name(),
        wanted: value_of(wanted),
        found: value_of(found),
    };
    // The finding goes on the template, unless the workload's own metadata agrees with the template alone.
    let is_selector_wrong = is_in_own_metadata(cx, value_of(found)) && !is_in_own_metadata(cx, value_of(wanted));
    let (wrong, other) = if is_selector_wrong {
        (wanted, found)
    } else {
        (found, wanted)
    };
    Finding::on_span(RULE.id(), wrong.value.primary_span(), fault)
        .label(other.value.primary_span(), "the other value")
        .with_replacement(wrong.value, value_of(other), Applicability::Maybe)
        .with_replacement(other.value, value_of(wrong), Applicability::Maybe)
}

/// Whether `value` is the name of the workload, or the value of one of its own labels.
fn is_in_own_metadata(cx: &Context, value: &str) -> bool {
    string_at(cx.root, "metadata.name") == value
        || entries_at(cx.root, "metadata.labels").any(|label| value_of(label) == value)
}

fn missing_label<'a>(wanted: Entry<'a>, labels: Node<'a>) -> Finding<'a> {
    let finding_on = |span| Finding::on_span(RULE.id(), span, Fault::MissingLabel { key: wanted.name() });

    if let Some(misspelt) = labels.entries().find(|&label| is_misspelling_of(label, wanted)) {
        return finding_on(misspelt.key.span())
            .label(wanted.span(), "the selector asks for this")
            .with_replacement(misspelt.key, wanted.name(), Applicability::Maybe);
    }
    if let Some(renamed) = labels.entries().find(|&label| is_renaming_of(label, wanted)) {
        return finding_on(wanted.key.span())
            .label(renamed.span(), "the template has this")
            .with_replacement(wanted.key, renamed.name(), Applicability::Maybe)
            .with_replacement(renamed.key, wanted.name(), Applicability::Maybe);
    }

    let finding = finding_on(labels.primary_span()).label(wanted.span(), "the selector asks for this");
    // The path of a missing field is joined by dots, so it cannot hold a key with a dot.
    if wanted.name().contains('.') {
        return finding;
    }
    finding.with_cause(Cause::MissingField {
        parent: labels,
        path: wanted.name().into(),
        values: vec![wanted.value.to_json()],
    })
}

fn is_misspelling_of(label: Entry, wanted: Entry) -> bool {
    typo_distance(label.name(), wanted.name()).is_some() && label.value.as_str() == wanted.value.as_str()
}

/// Whether `label` has the wanted value under a key that the selector lacks, as when only one of the two was renamed.
fn is_renaming_of(label: Entry, wanted: Entry) -> bool {
    let Some(match_labels) = wanted.key.parent() else {
        return false;
    };
    value_of(label) == value_of(wanted) && match_labels.entry(label.name()).is_none()
}

pub(super) static CASES: &[Case] = &[
    good(DEPLOYMENT, "template: {metadata: {labels: {more: b}}}"),
    bad(DEPLOYMENT, "template: {metadata: null}"),
    bad(DEPLOYMENT, "selector: {matchLabels: {tier: b}}"),
    bad(DAEMON_SET, "selector: {matchLabels: null}"),
    lacks(STATEFUL_SET, "selector: null"),
    bad(DEPLOYMENT, "selector: {matchLabels: {app: 1}}").reported_as(RuleCode::WrongType),
    good(
        DEPLOYMENT,
        "selector: {matchExpressions: [{key: tier, operator: NotIn, values: [a]}]}",
    ),
    bad(
        DEPLOYMENT,
        "selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}",
    ),
    bad(JOB, "manualSelector: true, selector: {matchLabels: {a: b}}"),
    good(CONTROLLER, "selector: {}"),
    bad(CONTROLLER, "selector: {app: b}"),
    lacks(CONTROLLER, "template: {metadata: null}"),
    lacks(CONTROLLER, "template: null"),
];
