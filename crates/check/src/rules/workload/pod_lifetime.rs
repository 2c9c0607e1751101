use super::fixtures::{CRON_JOB, DAEMON_SET, JOB};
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

#[derive(Hash)]
enum Fault {
    NoRestartOutsideJob,
    DeadlineOutsideJob,
    EndlessRestartInJob,
    RestartWithFailurePolicy,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NoRestartOutsideJob => format!("{subject} must be `Always`, because only a Job's Pods may end."),
            Self::DeadlineOutsideJob => format!("{subject} cannot be set, because only a Job's Pods may end."),
            Self::EndlessRestartInJob => {
                format!("{subject} must be `Never` or `OnFailure`, because the Pods of a Job must end.")
            }
            Self::RestartWithFailurePolicy => {
                format!("{subject} must be `Never`, because the Job has a `podFailurePolicy`.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeploymentSpec ReplicaSetSpec StatefulSetSpec DaemonSetSpec ReplicationControllerSpec",
        check_long_running_workload,
    ),
    on("JobSpec", check_job),
];

fn check_long_running_workload<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(pod) = spec.at("template.spec") else { return };
    if let Some(policy) = non_zero_at(pod, "restartPolicy") {
        check_restart_policy(cx, policy, &["Always"], Fault::NoRestartOutsideJob);
    }
    cx.exclude(pod.get("activeDeadlineSeconds"), Fault::DeadlineOutsideJob);
}

fn check_job<'a>(cx: &mut Context<'a>, job: Node<'a>) {
    let Some(pod) = job.at("template.spec") else { return };
    let has_failure_policy = cx.since(26) && job.get("podFailurePolicy").is_some();
    let (allowed, fault): (&[&str], _) = if has_failure_policy {
        (&["Never"], Fault::RestartWithFailurePolicy)
    } else {
        (&["Never", "OnFailure"], Fault::EndlessRestartInJob)
    };
    if let Some(policy) = cx.require(pod, "restartPolicy", allowed) {
        check_restart_policy(cx, policy, allowed, fault);
    }
}

/// Reports `fault` unless the policy is one of `allowed`.
fn check_restart_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>, allowed: &[&str], fault: Fault) {
    if policy.as_str().is_none_or(|written| allowed.contains(&written)) {
        return;
    }
    let choices = allowed.iter().map(|&choice| choice.to_owned()).collect();
    let cause = Cause::NotAmong { node: policy, choices };
    cx.push(cx.finding(policy, fault).with_cause(cause));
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
