use super::{OBJECT, VOLUME};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DeprecatedLabel,
    severity: Severity::Warning,
    explanation: "Nodes are selected by a label that Kubernetes has deprecated. A node may not have it, and then \
        nothing is scheduled there.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  nodeSelector:
    beta.kubernetes.io/os: linux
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
  nodeSelector:
    kubernetes.io/os: linux
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct Fault {
    label: &'static str,
    successor: Option<&'static str>,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        let deprecated = format!("The node label `{}` is deprecated.", self.label);
        match self.successor {
            Some(successor) => format!("{deprecated} Use `{successor}`."),
            None => deprecated,
        }
    }
}

struct Label {
    name: &'static str,
    warned_since: u8,
    successor: Option<&'static str>,
}

const fn label(name: &'static str, warned_since: u8, successor: Option<&'static str>) -> Label {
    Label {
        name,
        warned_since,
        successor,
    }
}

const LABELS: &[Label] = &[
    label("beta.kubernetes.io/arch", 22, Some("kubernetes.io/arch")),
    label("beta.kubernetes.io/os", 22, Some("kubernetes.io/os")),
    label(
        "beta.kubernetes.io/instance-type",
        22,
        Some("node.kubernetes.io/instance-type"),
    ),
    label(
        "failure-domain.beta.kubernetes.io/region",
        22,
        Some("topology.kubernetes.io/region"),
    ),
    label(
        "failure-domain.beta.kubernetes.io/zone",
        22,
        Some("topology.kubernetes.io/zone"),
    ),
    label(
        "node-role.kubernetes.io/master",
        31,
        Some("node-role.kubernetes.io/control-plane"),
    ),
    label("app.kubernetes.io/created-by", 31, None),
    label("scheduler.alpha.kubernetes.io/preferAvoidPods", 31, None),
];

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.nodeSelector Scheduling.nodeSelector", check_keys),
    on("NodeSelectorTerm.matchExpressions", check_expressions),
    on(
        "TopologySpreadConstraint.topologyKey TopologySelectorLabelRequirement.key",
        check_label,
    ),
    on("CSIStorageCapacity.nodeTopology", check_selector),
];

fn check_selector<'a>(cx: &mut Context<'a>, selector: Node<'a>) {
    if let Some(labels) = selector.get("matchLabels") {
        check_keys(cx, labels);
    }
    if let Some(expressions) = selector.get("matchExpressions") {
        check_expressions(cx, expressions);
    }
}

fn check_keys<'a>(cx: &mut Context<'a>, labels: Node<'a>) {
    for label in labels.entries() {
        check_label(cx, label.key);
    }
}

fn check_expressions<'a>(cx: &mut Context<'a>, expressions: Node<'a>) {
    for key in expressions.items().filter_map(|expression| expression.get("key")) {
        check_label(cx, key);
    }
}

fn check_label<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let Some(label) = LABELS.iter().find(|label| node.as_str() == Some(label.name)) else {
        return;
    };
    let is_kind_warned_of = match cx.kind_name() {
        "PersistentVolume" | "StorageClass" | "CSIStorageCapacity" | "RuntimeClass" => cx.since(25),
        _ => cx.enclosing("PodSpec").is_some(),
    };
    if !is_kind_warned_of || !cx.warns_of(node, label.warned_since) {
        return;
    }
    let fault = Fault {
        label: label.name,
        successor: label.successor,
    };
    let mut finding = cx.finding(node, fault);
    if let Some(successor) = label.successor {
        // Only the cluster knows which of the two its nodes have.
        finding = finding.with_replacement(node, successor, Applicability::Maybe);
    }
    cx.push(finding);
}

pub(super) static CASES: &[Case] = &[
    good(POD, "nodeSelector: {beta.kubernetes.io/arch: arm64}").until(21),
    good(POD, "nodeSelector: {node-role.kubernetes.io/master: ''}").until(30),
    bad(POD, "nodeSelector: {node-role.kubernetes.io/master: ''}").since(31),
    bad(POD, "nodeSelector: {app.kubernetes.io/created-by: a}").since(31),
    good(POD, "tolerations: [{key: node-role.kubernetes.io/master}]"),
    bad(
        POD,
        "topologySpreadConstraints: [{topologyKey: failure-domain.beta.kubernetes.io/zone, maxSkew: 1, \
        whenUnsatisfiable: DoNotSchedule, labelSelector: {}}]",
    )
    .since(22),
    bad(
        VOLUME,
        "nodeAffinity: {required: {nodeSelectorTerms: \
        [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}",
    )
    .since(25),
    bad(
        OBJECT,
        "apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: p, \
        allowedTopologies: [{matchLabelExpressions: [{key: beta.kubernetes.io/os, values: [a]}]}]",
    )
    .since(25),
    bad(
        OBJECT,
        "apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: c, \
        nodeTopology: {matchLabels: {beta.kubernetes.io/os: a}}",
    )
    .since(25),
    bad(
        OBJECT,
        "apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: h, \
        scheduling: {nodeSelector: {beta.kubernetes.io/os: a}}",
    )
    .since(25),
];
