use crate::rules::prelude::*;
use crate::rules::workload::frames::{DAEMON_SET, DEPLOYMENT};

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

pub(super) static HOOKS: &[Hook] = &[on("LabelSelectorRequirement", |cx, expression| {
    check_expression(cx, expression);
    // These have always insisted that their selectors compile, which looks at the values.
    let is_compiled = matches!(cx.kind_name(), "Deployment" | "ReplicaSet" | "StatefulSet");
    if cx.since(27) || (is_compiled && cx.enclosing("PodSpec").is_none()) {
        items_at(expression, "values").for_each(|value| _ = cx.format(value, formats::label_value));
    }
})];

/// What label selectors and node selectors have in common.
pub(super) fn check_expression<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    cx.format(non_zero_at(expression, "key"), formats::qualified_name);
    match string_at(expression, "operator") {
        "In" | "NotIn" => _ = cx.require(expression, "values", &[]),
        operator @ ("Exists" | "DoesNotExist") => {
            cx.exclude_interim(
                non_zero_at(expression, "values"),
                &format!("cannot go with the operator `{operator}`"),
            );
        }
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
