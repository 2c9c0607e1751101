use super::frames::{DEPLOYMENT, JOB};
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
    on("DeploymentSpec", |cx, spec| {
        let ready = spec.get("minReadySeconds");
        let seconds = ready.and_then(Node::as_int).unwrap_or(0);
        match (spec.get("progressDeadlineSeconds"), ready) {
            (Some(deadline), _) if deadline.as_int().is_some_and(|deadline| deadline <= seconds) => {
                cx.refuse(deadline, &format!("must exceed `minReadySeconds`, which is {seconds}"));
            }
            (None, Some(ready)) if seconds >= 600 => {
                cx.refuse(
                    ready,
                    "must be below `progressDeadlineSeconds`, which is 600 by default",
                );
            }
            _ => {}
        }
    }),
];

pub(super) static CASES: &[Case] = &[
    bad(JOB, "backoffLimit: -1"),
    good(JOB, "activeDeadlineSeconds: 0"),
    bad(POD, "activeDeadlineSeconds: 0"),
    good(POD, "terminationGracePeriodSeconds: -1"),
    bad(DEPLOYMENT, "progressDeadlineSeconds: 0"),
    bad(DEPLOYMENT, "minReadySeconds: 600"),
    good(DEPLOYMENT, "minReadySeconds: 600, progressDeadlineSeconds: 601"),
];
