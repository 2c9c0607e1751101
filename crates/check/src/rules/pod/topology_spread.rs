use super::affinity::{label_keys, uses_after_merging};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidTopologySpread,
    severity: Severity::Error,
    explanation: "`maxSkew` and `minDomains` are at least 1, `minDomains` needs `DoNotSchedule`, and no two \
        constraints have the same `topologyKey` and `whenUnsatisfiable`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  topologySpreadConstraints:
  - topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    maxSkew: 0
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
  topologySpreadConstraints:
  - topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    maxSkew: 1
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("TopologySpreadConstraint.maxSkew", |cx, skew| cx.range(skew, 1..)),
    on("TopologySpreadConstraint.minDomains", |cx, domains| {
        cx.range(domains, 1..);
        if string_at(cx.owner(), "whenUnsatisfiable") == "ScheduleAnyway" {
            cx.forbid_interim(domains, "needs `whenUnsatisfiable: DoNotSchedule`");
        }
    }),
    on("TopologySpreadConstraint.matchLabelKeys", |cx, keys| {
        label_keys(cx, keys, if cx.since(34) { uses_after_merging } else { |_, _| 1 });
    }),
    on("PodSpec.topologySpreadConstraints", |cx, constraints| {
        let keyed = constraints.items().filter_map(|constraint| {
            let key = non_zero_at(constraint, "topologyKey")?;
            Some(((key.as_str()?, constraint.get("whenUnsatisfiable")?.as_str()?), key))
        });
        cx.unique_by(keyed, |(key, action)| {
            format!(
                "{} already has a constraint with {}.",
                backticked(key),
                backticked(action)
            )
        });
    }),
];

const CONSTRAINT: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: i}], \
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]}}",
    "/spec/topologySpreadConstraints/0",
);

pub(super) static CASES: &[Case] = &[
    bad(CONSTRAINT, "minDomains: 2").since(27),
    bad(CONSTRAINT, "matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}")
        .since(27)
        .until(33),
    good(CONSTRAINT, "matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}").since(34),
    bad(
        POD,
        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule}, \
        {maxSkew: 2, topologyKey: z, whenUnsatisfiable: DoNotSchedule}]",
    ),
];
