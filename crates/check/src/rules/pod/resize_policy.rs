use super::spec::{enclosing_pod, is_in_init_container, is_sidecar};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidResizePolicy,
    severity: Severity::Error,
    explanation: "`resizePolicy` lists `cpu` and `memory` once each, and cannot restart a container of a Pod that \
        never restarts. From Kubernetes 1.36 on, the only init container that it can restart is a sidecar.",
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
enum Fault {
    PodNeverRestarts,
    InitContainerRunsOnce,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        let reason = match self {
            Self::PodNeverRestarts => "the Pod's `restartPolicy` is `Never`",
            Self::InitContainerRunsOnce => "this init container is not a sidecar",
        };
        format!("{subject} must be `NotRequired`, because {reason}.")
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
    if policy.as_str() != Some("RestartContainer") {
        return;
    }
    if string_at(enclosing_pod(cx), "restartPolicy") == "Never" {
        cx.report(policy, Fault::PodNeverRestarts);
    } else if cx.since(36) && is_in_init_container(cx) && !cx.enclosing("Container").is_some_and(is_sidecar) {
        cx.report(policy, Fault::InitContainerRunsOnce);
    }
}

const RESIZED_INIT_CONTAINER: &str =
    "initContainers: [{name: s, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]";

pub(super) static CASES: &[Case] = &[
    bad(
        POD,
        "restartPolicy: Never, containers: [{name: c, image: i, \
        resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]",
    )
    .since(33),
    good(POD, RESIZED_INIT_CONTAINER).since(33).until(35),
    bad(POD, RESIZED_INIT_CONTAINER).since(36),
    good(
        POD,
        "initContainers: [{name: s, image: i, restartPolicy: Always, \
        resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]",
    )
    .since(33),
];
