use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: "invalid-selector",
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
    // Workloads have always compiled their selectors, which looks at the values.
    if cx.since(27) || (cx.enclosing("PodSpec").is_none() && cx.root.at("spec.template").is_some()) {
        items(expression, "values").for_each(|value| _ = cx.format(value, formats::label_value));
    }
})];

/// What label selectors and node selectors have in common.
pub(super) fn check_expression<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    cx.format(given(expression, "key"), formats::qualified_name);
    match text(expression, "operator") {
        "In" | "NotIn" => _ = cx.require(expression, "values", &[]),
        operator @ ("Exists" | "DoesNotExist") => {
            cx.forbid(given(expression, "values"), &format!("cannot go with the operator `{operator}`"));
        }
        _ => {}
    }
}

const SELECTOR: Frame = Frame(
    "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {selector: {}}}",
    "/spec/selector",
);

pub(super) static CASES: &[Case] = &[
    lacks(SELECTOR, "matchExpressions: [{key: a, operator: NotIn}]"),
    bad(SELECTOR, "matchExpressions: [{key: a b, operator: Exists}]"),
    bad(SELECTOR, "matchExpressions: [{key: a, operator: In, values: [b c]}]").since(27),
    good(SELECTOR, "matchExpressions: [{key: a, operator: DoesNotExist, values: []}]"),
];
