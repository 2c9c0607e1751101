use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidDisruptionBudget,
    severity: Severity::Error,
    explanation: "A PodDisruptionBudget has `minAvailable` or `maxUnavailable`, and not both. Each is a count, or a \
        percentage of at most 100.",
    bad: "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 2
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
",
    good: "\
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 2
  selector:
    matchLabels: {app: web}
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PodDisruptionBudgetSpec", |cx, spec| {
        cx.at_most_one(spec, &["minAvailable", "maxUnavailable"]);
    }),
    on(
        "PodDisruptionBudgetSpec.minAvailable PodDisruptionBudgetSpec.maxUnavailable",
        |cx, amount| {
            cx.int_or_percent(amount, true);
        },
    ),
];

const BUDGET: Fixture = Fixture(
    "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    good(BUDGET, "maxUnavailable: 0"),
    bad(BUDGET, "maxUnavailable: 0, minAvailable: 0"),
    bad(BUDGET, "minAvailable: 101%"),
    bad(BUDGET, "minAvailable: '1'"),
    bad(BUDGET, "minAvailable: -1"),
];
