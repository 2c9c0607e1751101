use super::label_selector::check_expression;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidNodeSelector,
    severity: Severity::Error,
    explanation: "A term that selects nodes is malformed. `Gt` and `Lt` take one value, and `matchFields` can only \
        compare `metadata.name` with one name.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: cores, operator: Gt, values: [\"4\", \"8\"]}
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: cores, operator: Gt, values: [\"4\"]}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct SeveralValues;

impl Violation for SeveralValues {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} takes a single value here.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("NodeSelectorTerm.matchExpressions[]", check_label_expression),
    on("NodeSelectorTerm.matchFields[]", check_field_expression),
];

fn check_label_expression<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    check_expression(cx, expression);
    if matches!(string_at(expression, "operator"), "Gt" | "Lt") {
        check_single_value(cx, expression);
    }
    let is_preference = cx.enclosing("PreferredSchedulingTerm").is_some();
    if cx.since(33) && !is_preference {
        for value in items_at(expression, "values") {
            cx.format(value, formats::label_value);
        }
    }
}

fn check_field_expression<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    cx.one_of(non_zero_at(expression, "key"), &["metadata.name"]);
    cx.one_of(non_zero_at(expression, "operator"), &["In", "NotIn"]);
    if !cx.is_error_free(expression) {
        return;
    }
    check_single_value(cx, expression);
    for node_name in items_at(expression, "values") {
        cx.format(node_name, formats::dns_subdomain);
    }
}

fn check_single_value<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    let Some(values) = cx.require(expression, "values", &[]) else {
        return;
    };
    if values.items().len() > 1 {
        cx.report(values, SeveralValues);
    }
}

const TERM: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}], \
    affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}}",
    "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0",
);

pub(super) static CASES: &[Case] = &[
    good(
        TERM,
        "matchFields: [{key: metadata.name, operator: In, values: [node-1]}]",
    ),
    bad(
        TERM,
        "matchFields: [{key: metadata.name, operator: In, values: [a, b]}]",
    ),
    bad(
        TERM,
        "matchFields: [{key: spec.unschedulable, operator: In, values: [a]}]",
    )
    .reported_as(RuleCode::InvalidEnum),
    bad(TERM, "matchExpressions: [{key: a, operator: Exists, values: [b]}]"),
    bad(TERM, "matchExpressions: [{key: a, operator: In, values: [b c]}]").since(33),
    good(TERM, "matchExpressions: [{key: a, operator: In, values: [b c]}]").until(32),
    lacks(TERM, "matchExpressions: [{key: a, operator: Lt}]"),
];
