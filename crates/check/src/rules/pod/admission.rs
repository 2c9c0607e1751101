use super::spec::is_pod;
use crate::rules::prelude::*;
use crate::rules::workload::doomed_template::as_warning;
use crate::rules::workload::fixtures::DEPLOYMENT;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::SetByAdmission,
    severity: Severity::Error,
    explanation: "A Pod gets its `priority` and `preemptionPolicy` from its PriorityClass, and its `overhead` \
        from its RuntimeClass. The server's default admission plugins refuse a Pod that asks for other values. \
        manifix assumes that the cluster has no PriorityClass with `globalDefault`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  priority: 1000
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
  priorityClassName: system-cluster-critical
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault {
    /// The field is copied from the class that `class_field` names.
    SetByClass {
        class_field: &'static str,
    },
    UnknownSystemClass,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::SetByClass { class_field } => {
                format!("{subject} cannot be chosen here. It comes from the class that `{class_field}` names.")
            }
            Self::UnknownSystemClass => {
                format!("{subject} starts with `system-`, which only the two built-in classes may.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", check_priority), on("PodSpec.overhead", check_overhead)];

fn check_priority<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    const CLASS_FIELD: &str = "priorityClassName";
    let class_priority = match string_at(pod, CLASS_FIELD) {
        "" => 0,
        "system-cluster-critical" => 2_000_000_000,
        "system-node-critical" => 2_000_001_000,
        name if name.starts_with("system-") => return refuse(cx, pod.get(CLASS_FIELD), Fault::UnknownSystemClass),
        // Only the cluster knows this class.
        _ => return,
    };
    let priority = pod
        .get("priority")
        .filter(|priority| priority.as_int() != Some(class_priority));
    let policy = pod
        .get("preemptionPolicy")
        .filter(|policy| policy.as_str() == Some("Never"));
    for value in [priority, policy] {
        refuse(
            cx,
            value,
            Fault::SetByClass {
                class_field: CLASS_FIELD,
            },
        );
    }
}

fn check_overhead<'a>(cx: &mut Context<'a>, overhead: Node<'a>) {
    let class_field = "runtimeClassName";
    if cx.owner().get(class_field).is_none() {
        refuse(cx, Some(overhead), Fault::SetByClass { class_field });
    }
}

/// Admission sees only Pods, so a workload is accepted, and fails when it makes one.
fn refuse<'a>(cx: &mut Context<'a>, value: Option<Node<'a>>, fault: Fault) {
    let Some(value) = value.filter(|&value| cx.is_error_free(value)) else {
        return;
    };
    let key_span = value.key().unwrap_or(value).span();
    let finding = cx.finding(value, fault).at(key_span);
    cx.push(if is_pod(cx) { finding } else { as_warning(finding) });
}

pub(super) static CASES: &[Case] = &[
    good(POD, "priority: 0, preemptionPolicy: PreemptLowerPriority"),
    bad(POD, "preemptionPolicy: Never"),
    good(POD, "priorityClassName: batch, priority: 5, preemptionPolicy: Never"),
    good(POD, "priorityClassName: system-node-critical, priority: 2000001000"),
    bad(POD, "priorityClassName: system-node-critical, priority: 2000000000"),
    bad(POD, "priorityClassName: system-critical"),
    bad(POD, "overhead: {cpu: 100m}"),
    good(POD, "runtimeClassName: kata, overhead: {cpu: 100m}"),
    bad(DEPLOYMENT.at("/spec/template/spec"), "priority: 5").reported_as(RuleCode::DoomedTemplate),
];
