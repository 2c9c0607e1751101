use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidGate,
    severity: Severity::Error,
    explanation: "A readiness or scheduling gate is named like a label's key. A Pod with scheduling gates cannot \
        have a `nodeName` yet.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  schedulingGates:
  - name: wait for quota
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
  schedulingGates:
  - name: example.com/quota
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct NodeNameWhileGated;

impl Violation for NodeNameWhileGated {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot be set while the Pod has `schedulingGates`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodReadinessGate.conditionType PodSchedulingGate.name", |cx, name| {
        _ = cx.format(name, formats::qualified_name)
    }),
    on("PodSpec.schedulingGates", check_scheduling_gates),
];

fn check_scheduling_gates<'a>(cx: &mut Context<'a>, gates: Node<'a>) {
    cx.unique_in(gates, "name", "gate");
    if is_pod(cx) && !gates.is_empty() {
        cx.exclude(non_zero_at(cx.owner(), "nodeName"), NodeNameWhileGated);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "readinessGates: [{conditionType: a/b/c}]"),
    bad(POD, "schedulingGates: [{name: a}, {name: a}]").since(27),
    bad(POD, "schedulingGates: [{name: a}], nodeName: node").since(27),
];
