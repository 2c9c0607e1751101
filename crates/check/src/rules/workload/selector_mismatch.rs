use manifix_yaml::Entry;
use serde_json::json;

use super::frames::{CONTROLLER, DAEMON_SET, DEPLOYMENT, JOB, STATEFUL_SET};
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

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeploymentSpec ReplicaSetSpec StatefulSetSpec DaemonSetSpec",
        |cx, spec| match spec.get("selector") {
            Some(selector)
                if non_zero_at(selector, "matchLabels")
                    .or(non_zero_at(selector, "matchExpressions"))
                    .is_none() =>
            {
                if cx.is_error_free(selector) {
                    let finding = cx.fault(
                        selector,
                        "is empty, so it would claim every Pod. It needs `matchLabels`",
                    );
                    let values = template_labels(spec).into_iter().collect();
                    cx.push(finding.with_cause(Cause::MissingField {
                        parent: selector,
                        path: "matchLabels".into(),
                        values,
                    }));
                }
            }
            Some(selector) => check(cx, spec, selector, selector.get("matchLabels")),
            None => {
                let values = template_labels(spec).map(|labels| json!({ "matchLabels": labels }));
                cx.push(missing_field::finding(spec, "selector", values.into_iter().collect()));
            }
        },
    ),
    on("JobSpec.selector", |cx, selector| {
        if cx.kind_name() == "Job" && is_true(cx.owner(), "manualSelector") {
            check(cx, cx.owner(), selector, selector.get("matchLabels"));
        }
    }),
    on("ReplicationController", |cx, controller| {
        let Some(template) = cx.require(controller, "spec.template", &[]) else {
            return;
        };
        match (controller.get("spec"), non_zero_at(controller, "spec.selector")) {
            (Some(spec), Some(selector)) => check(cx, spec, selector, Some(selector)),
            // The selector defaults to the template's labels.
            _ => {
                let labels = cx.require(template, "metadata.labels", &[]);
                cx.forbid_interim(labels.filter(|labels| labels.is_empty()), "must not be empty");
            }
        }
    }),
];

fn template_labels(spec: Node) -> Option<serde_json::Value> {
    non_zero_at(spec, "template.metadata.labels")
        .filter(|labels| labels.value() == Value::Map)
        .map(Node::to_json)
}

fn check<'a>(cx: &mut Context<'a>, spec: Node<'a>, selector: Node<'a>, wanted: Option<Node<'a>>) {
    let Some(template) = spec.get("template").filter(|template| template.value() == Value::Map) else {
        return;
    };
    let labels = template.at("metadata.labels");
    let label = |key: &str| labels.and_then(|labels| labels.entry(key));
    let unmet = wanted
        .into_iter()
        .flat_map(Node::entries)
        .find(|&one| label(one.name()).map(value) != Some(value(one)));
    let refuted = items_at(selector, "matchExpressions")
        .find(|&expression| !is_met(expression, label(string_at(expression, "key")).map(value)));
    let is_decoded = template
        .get("metadata")
        .is_none_or(|metadata| metadata.value() == Value::Map);
    if (unmet.is_none() && refuted.is_none())
        || !is_decoded
        || [Some(selector), labels]
            .iter()
            .flatten()
            .any(|&part| !cx.is_error_free(part))
    {
        return;
    }
    let finding = match (unmet, labels.filter(|labels| !labels.is_empty())) {
        (Some(wanted), Some(labels)) => match label(wanted.name()) {
            Some(found) => other_value(cx, wanted, found),
            None => absent_key(wanted, labels),
        },
        (Some(first), None) => {
            let (parent, path) = template
                .get("metadata")
                .map_or((template, "metadata.labels"), |found| (found, "labels"));
            let values = wanted.map(Node::to_json).into_iter().collect();
            let finding = Finding::on_span(
                RULE.id(),
                parent.headline(),
                "The Pod template has no `labels` for the selector to match.",
            );
            finding
                .label(first.span(), "the selector asks for this")
                .with_cause(Cause::MissingField {
                    parent,
                    path: path.into(),
                    values,
                })
        }
        (None, _) => cx.fault(
            refuted.unwrap_or(selector),
            "is not met by the labels of the Pod template",
        ),
    };
    cx.push(finding);
}

fn value(label: Entry<'_>) -> &str {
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

fn other_value<'a>(cx: &Context<'a>, wanted: Entry<'a>, found: Entry<'a>) -> Finding<'a> {
    let (key, asked, has) = (
        backticked(wanted.name()),
        backticked(value(wanted)),
        backticked(value(found)),
    );
    let message = format!("The selector asks for {key} to be {asked}, but the Pod template has {has}.");
    // The object's own name and labels tell which end has strayed.
    let own = entries_at(cx.root, "metadata.labels")
        .map(value)
        .chain([string_at(cx.root, "metadata.name")]);
    let is_echoed = |entry| own.clone().any(|word| word == value(entry));
    let (stray, other) = if is_echoed(found) && !is_echoed(wanted) {
        (wanted, found)
    } else {
        (found, wanted)
    };
    let finding =
        Finding::on_span(RULE.id(), stray.value.headline(), message).label(other.value.headline(), "the other value");
    finding
        .with_replacement(stray.value, value(other), false)
        .with_replacement(other.value, value(stray), false)
}

fn absent_key<'a>(wanted: Entry<'a>, labels: Node<'a>) -> Finding<'a> {
    let message = format!(
        "The selector asks for the label {}, which the Pod template lacks.",
        backticked(wanted.name())
    );
    let is_slip = |label: &Entry| {
        typo_distance(label.name(), wanted.name()).is_some() && label.value.as_str() == wanted.value.as_str()
    };
    // The same value under another key: one of the two was renamed without the other.
    let is_unasked_twin = |label: &Entry| {
        value(*label) == value(wanted)
            && wanted
                .key
                .parent()
                .is_some_and(|asked| asked.entry(label.name()).is_none())
    };
    let finding = match labels.entries().find(is_slip) {
        Some(near) => {
            Finding::on_span(RULE.id(), near.key.span(), message).with_replacement(near.key, wanted.name(), false)
        }
        None if let Some(twin) = labels.entries().find(is_unasked_twin) => {
            let finding =
                Finding::on_span(RULE.id(), wanted.key.span(), message).label(twin.span(), "the template has this");
            return finding
                .with_replacement(wanted.key, twin.name(), false)
                .with_replacement(twin.key, wanted.name(), false);
        }
        // A path is joined by dots, so it cannot hold this key.
        None if wanted.name().contains('.') => Finding::on_span(RULE.id(), labels.headline(), message),
        None => {
            let cause = Cause::MissingField {
                parent: labels,
                path: wanted.name().into(),
                values: vec![wanted.value.to_json()],
            };
            Finding::on_span(RULE.id(), labels.headline(), message).with_cause(cause)
        }
    };
    finding.label(wanted.span(), "the selector asks for this")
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
