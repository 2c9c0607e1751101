//! The smallest valid workloads, for cases to change. Each points at its `spec`.

use crate::cases::Frame;

macro_rules! replicated {
    ($kind:literal $(, $more:literal)?) => {
        Frame(
            concat!(
                "{apiVersion: apps/v1, kind: ",
                $kind,
                ", metadata: {name: a}, spec: {",
                $($more,)?
                "selector: {matchLabels: {app: a}}, \
                template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: i}]}}}}"
            ),
            "/spec",
        )
    };
}

pub(crate) const DEPLOYMENT: Frame = replicated!("Deployment");
pub(crate) const STATEFUL_SET: Frame = replicated!("StatefulSet", "serviceName: a, ");
pub(crate) const DAEMON_SET: Frame = replicated!("DaemonSet");

pub(crate) const CONTROLLER: Frame = Frame(
    "{apiVersion: v1, kind: ReplicationController, metadata: {name: a}, \
    spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: i}]}}}}",
    "/spec",
);

pub(crate) const JOB: Frame = Frame(
    "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, \
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}",
    "/spec",
);

pub(crate) const CRON_JOB: Frame = Frame(
    "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: '@daily', \
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}",
    "/spec",
);
