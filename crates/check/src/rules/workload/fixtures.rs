//! The smallest valid workloads, for cases to change. Each points at its `spec`.

use crate::cases::Fixture;

/// A workload of `apps/v1` with a selector and a Pod template. `$more` is further fields of its `spec`.
macro_rules! replicated {
    ($kind:literal $(, $more:literal)?) => {
        Fixture(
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

pub(crate) const DEPLOYMENT: Fixture = replicated!("Deployment");
pub(crate) const STATEFUL_SET: Fixture = replicated!("StatefulSet", "serviceName: a, ");
pub(crate) const DAEMON_SET: Fixture = replicated!("DaemonSet");

pub(crate) const CONTROLLER: Fixture = Fixture(
    "{apiVersion: v1, kind: ReplicationController, metadata: {name: a}, \
    spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: i}]}}}}",
    "/spec",
);

pub(crate) const JOB: Fixture = Fixture(
    "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, \
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}",
    "/spec",
);

pub(crate) const CRON_JOB: Fixture = Fixture(
    "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: '@daily', \
    jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}",
    "/spec",
);
