use super::spec::enclosing_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidResizePolicy,
    severity: Severity::Error,
    explanation: "`resizePolicy` lists `cpu` and `memory` once each, and cannot restart a container of a Pod that \
        never restarts.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resizePolicy:
    - {resourceName: cpu, restartPolicy: NotRequired}
    - {resourceName: cpu, restartPolicy: NotRequired}
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resizePolicy:
    - {resourceName: cpu, restartPolicy: NotRequired}
",
};

#[derive(Hash)]
struct PodNeverRestarts;

impl Violation for PodNeverRestarts {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must be `NotRequired`, because the Pod's `restartPolicy` is `Never`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Container.resizePolicy", |cx, policies| {
        cx.unique_in(policies, "resourceName", "resource")
    }),
    on("ContainerResizePolicy.resourceName", |cx, name| {
        cx.one_of(name, &["cpu", "memory"])
    }),
    on("ContainerResizePolicy.restartPolicy", check_restart_policy),
];

fn check_restart_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    if policy.as_str() == Some("RestartContainer") && string_at(enclosing_pod(cx), "restartPolicy") == "Never" {
        cx.report(policy, PodNeverRestarts);
    }
}

pub(super) static CASES: &[Case] = &[bad(
    POD,
    "restartPolicy: Never, containers: [{name: c, image: i, \
    resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]",
)
.since(33)];
