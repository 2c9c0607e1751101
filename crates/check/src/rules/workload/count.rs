use super::fixtures::{DEPLOYMENT, JOB};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::OutOfRange,
    severity: Severity::Error,
    explanation: "A count or a duration of a workload must not be negative. A Deployment's \
        `progressDeadlineSeconds`, 600 by default, must exceed its `minReadySeconds`.",
    bad: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: -1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
    good: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 0
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: nginx}]
",
};

const DEFAULT_DEADLINE_SECONDS: i64 = 600;

#[derive(Hash)]
enum Fault {
    DeadlineTooShort { min_ready_seconds: i64 },
    NotBelowDefaultDeadline,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::DeadlineTooShort { min_ready_seconds } => {
                format!("{subject} must exceed `minReadySeconds`, which is {min_ready_seconds}.")
            }
            Self::NotBelowDefaultDeadline => format!(
                "{subject} must be below `progressDeadlineSeconds`, which is {DEFAULT_DEADLINE_SECONDS} by default."
            ),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "DeploymentSpec.replicas DeploymentSpec.minReadySeconds DeploymentSpec.revisionHistoryLimit \
        ReplicaSetSpec.replicas ReplicaSetSpec.minReadySeconds ReplicationControllerSpec.replicas \
        ReplicationControllerSpec.minReadySeconds StatefulSetSpec.replicas StatefulSetSpec.minReadySeconds \
        StatefulSetOrdinals.start RollingUpdateStatefulSetStrategy.partition DaemonSetSpec.minReadySeconds \
        DaemonSetSpec.revisionHistoryLimit ControllerRevision.revision JobSpec.parallelism JobSpec.completions \
        JobSpec.activeDeadlineSeconds JobSpec.backoffLimit JobSpec.ttlSecondsAfterFinished \
        JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes CronJobSpec.startingDeadlineSeconds \
        CronJobSpec.successfulJobsHistoryLimit CronJobSpec.failedJobsHistoryLimit",
        |cx, number| cx.range(number, 0..),
    ),
    on("PodSpec.activeDeadlineSeconds", |cx, seconds| {
        cx.range(seconds, 1..=i32::MAX.into())
    }),
    on("DeploymentSpec", check_progress_deadline),
];

fn check_progress_deadline<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let min_ready = spec.get("minReadySeconds");
    let min_ready_seconds = min_ready.and_then(Node::as_int).unwrap_or(0);
    if let Some(deadline) = spec.get("progressDeadlineSeconds") {
        if deadline.as_int().is_some_and(|seconds| seconds <= min_ready_seconds) {
            cx.report(deadline, Fault::DeadlineTooShort { min_ready_seconds });
        }
    } else if let Some(min_ready) = min_ready
        && min_ready_seconds >= DEFAULT_DEADLINE_SECONDS
    {
        cx.report(min_ready, Fault::NotBelowDefaultDeadline);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(JOB, "backoffLimit: -1"),
    good(JOB, "activeDeadlineSeconds: 0"),
    bad(POD, "activeDeadlineSeconds: 0"),
    good(POD, "terminationGracePeriodSeconds: -1"),
    bad(DEPLOYMENT, "progressDeadlineSeconds: 0"),
    bad(DEPLOYMENT, "minReadySeconds: 600"),
    good(DEPLOYMENT, "minReadySeconds: 600, progressDeadlineSeconds: 601"),
];
