use super::affinity::{AddedKeys, check_label_keys};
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
    labelSelector: {matchLabels: {app: web}}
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
    labelSelector: {matchLabels: {app: web}}
    maxSkew: 1
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault<'a> {
    MinDomainsWithScheduleAnyway,
    Repeated { topology_key: &'a str, action: &'a str },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::MinDomainsWithScheduleAnyway => format!("{subject} needs `whenUnsatisfiable: DoNotSchedule`."),
            Self::Repeated { topology_key, action } => {
                format!(
                    "{} already has a constraint with {}.",
                    backticked(topology_key),
                    backticked(action)
                )
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("TopologySpreadConstraint.maxSkew", |cx, skew| cx.range(skew, 1..)),
    on("TopologySpreadConstraint.minDomains", check_min_domains),
    on("TopologySpreadConstraint.matchLabelKeys", check_match_keys),
    on("PodSpec.topologySpreadConstraints", check_unique_constraints),
];

fn check_min_domains<'a>(cx: &mut Context<'a>, min_domains: Node<'a>) {
    cx.range(min_domains, 1..);
    if string_at(cx.owner(), "whenUnsatisfiable") == "ScheduleAnyway" {
        cx.forbid(min_domains, Fault::MinDomainsWithScheduleAnyway);
    }
}

fn check_match_keys<'a>(cx: &mut Context<'a>, keys: Node<'a>) {
    let added = if cx.since(34) {
        AddedKeys::PodLabels
    } else {
        AddedKeys::All
    };
    check_label_keys(cx, keys, added);
}

fn check_unique_constraints<'a>(cx: &mut Context<'a>, constraints: Node<'a>) {
    let keyed = constraints.items().filter_map(|constraint| {
        let key_node = non_zero_at(constraint, "topologyKey")?;
        let topology_key = key_node.as_str()?;
        let action = constraint.get("whenUnsatisfiable")?.as_str()?;
        Some(((topology_key, action), key_node))
    });
    cx.unique_by(keyed, |&(topology_key, action)| Fault::Repeated {
        topology_key,
        action,
    });
}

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
        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}, \
        {maxSkew: 2, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]",
    ),
];
