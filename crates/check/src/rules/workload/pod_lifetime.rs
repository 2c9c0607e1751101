use super::frames::{CRON_JOB, DAEMON_SET, JOB};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::WrongRestartPolicy,
    severity: Severity::Error,
    explanation: "The Pods of a Job must end, so their `restartPolicy` is `Never` or `OnFailure`. Those of other \
        workloads must keep running: they restart `Always`, and have no `activeDeadlineSeconds`.",
    bad: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      restartPolicy: Never
      containers: [{name: web, image: nginx}]
",
    good: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      restartPolicy: Always
      containers: [{name: web, image: nginx}]
",
};

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeploymentSpec ReplicaSetSpec StatefulSetSpec DaemonSetSpec ReplicationControllerSpec",
        |cx, spec| {
            let Some(pod) = spec.at("template.spec") else { return };
            only(
                cx,
                non_zero_at(pod, "restartPolicy"),
                &["Always"],
                "because only a Job's Pods may end",
            );
            cx.exclude_interim(
                pod.get("activeDeadlineSeconds"),
                "cannot be set, because only a Job's Pods may end",
            );
        },
    ),
    on("JobSpec", |cx, job| {
        let Some(pod) = job.at("template.spec") else { return };
        let (choices, reason): (&[_], _) = match job.get("podFailurePolicy").filter(|_| cx.since(26)) {
            Some(_) => (&["Never"], "because the Job has a `podFailurePolicy`"),
            None => (&["Never", "OnFailure"], "because the Pods of a Job must end"),
        };
        let policy = cx.require(pod, "restartPolicy", choices);
        only(cx, policy, choices, reason);
    }),
];

fn only<'a>(cx: &mut Context<'a>, policy: Option<Node<'a>>, choices: &[&str], reason: &str) {
    if let Some(node) = policy.filter(|policy| policy.as_str().is_some_and(|policy| !choices.contains(&policy))) {
        let finding = cx.fault(
            node,
            &format!("must be {}, {reason}", list(choices.iter().copied(), "or")),
        );
        cx.push(finding.with_cause(Cause::NotAmong {
            node,
            choices: choices.iter().map(|&choice| choice.into()).collect(),
        }));
    }
}

pub(super) static CASES: &[Case] = &[
    lacks(JOB, "template: {spec: {restartPolicy: null}}"),
    bad(
        CRON_JOB,
        "jobTemplate: {spec: {template: {spec: {restartPolicy: Always}}}}",
    ),
    bad(
        JOB,
        "podFailurePolicy: {}, template: {spec: {restartPolicy: OnFailure}}",
    )
    .since(26),
    bad(JOB, "template: {spec: {restartPolicy: never}}").reported_as(RuleCode::InvalidEnum),
    bad(DAEMON_SET, "template: {spec: {activeDeadlineSeconds: 60}}"),
];
