use crate::rules::prelude::*;
use crate::rules::workload::fixtures::{DAEMON_SET, DEPLOYMENT};

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSelector,
    severity: Severity::Error,
    explanation: "An expression of a label selector is malformed. `In` and `NotIn` need `values`; `Exists` and \
        `DoesNotExist` take none.",
    bad: "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchExpressions:
    - {key: app, operator: Exists, values: [web]}
",
    good: "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchExpressions:
    - {key: app, operator: In, values: [web]}
",
};

#[derive(Hash)]
struct UnexpectedValues<'a> {
    operator: &'a str,
}

impl Violation for UnexpectedValues<'_> {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot go with the operator `{}`.", self.operator)
    }
}

pub(super) static HOOKS: &[Hook] = &[on("LabelSelectorRequirement", check_requirement)];

fn check_requirement<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    check_expression(cx, expression);
    // Before 1.27 the server validates the values only where it parses the selector, as it does for these workloads.
    let is_parsed =
        matches!(cx.kind_name(), "Deployment" | "ReplicaSet" | "StatefulSet") && cx.enclosing("PodSpec").is_none();
    if cx.since(27) || is_parsed {
        for value in items_at(expression, "values") {
            cx.format(value, formats::label_value);
        }
    }
}

/// Checks what the expressions of label selectors and of node selectors have in common.
pub(super) fn check_expression<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    cx.format(non_zero_at(expression, "key"), formats::qualified_name);
    let operator = string_at(expression, "operator");
    match operator {
        "In" | "NotIn" => _ = cx.require(expression, "values", &[]),
        "Exists" | "DoesNotExist" => cx.exclude(non_zero_at(expression, "values"), UnexpectedValues { operator }),
        _ => {}
    }
}

const SELECTOR: Fixture = Fixture(
    "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {selector: {}}}",
    "/spec/selector",
);

pub(super) static CASES: &[Case] = &[
    lacks(SELECTOR, "matchExpressions: [{key: a, operator: NotIn}]"),
    bad(SELECTOR, "matchExpressions: [{key: a b, operator: Exists}]"),
    bad(SELECTOR, "matchExpressions: [{key: a, operator: In, values: [b c]}]").since(27),
    good(
        SELECTOR,
        "matchExpressions: [{key: a, operator: DoesNotExist, values: []}]",
    ),
    bad(
        DEPLOYMENT,
        "selector: {matchExpressions: [{key: a, operator: NotIn, values: [b c]}]}",
    ),
    good(
        DAEMON_SET,
        "selector: {matchExpressions: [{key: a, operator: NotIn, values: [b c]}]}",
    )
    .until(26),
];
