//! Jobs.

use crate::cases::{Case, Fixture, accepted, refused};
use crate::transition::{Limit, Transition, items};

pub(super) fn check(update: &mut Transition) {
    update.freeze("spec.completionMode spec.podFailurePolicy spec.successPolicy spec.backoffLimitPerIndex");
    update.freeze("spec.managedBy spec.selector");

    let is_elastic = update.since(27) && *update.after("spec.completionMode") == "Indexed";
    if !is_elastic {
        update.freeze("spec.completions");
    } else if update.after("spec.completions") != update.after("spec.parallelism") {
        update.refuse("spec.completions", Limit::OnlyWithParallelism);
    }

    if is_waiting(update) {
        update.allow("spec.template.metadata", "labels annotations");
        update.allow(
            "spec.template.spec",
            "affinity.nodeAffinity nodeSelector tolerations schedulingGates",
        );
        if update.since(36) {
            update.allow(
                "spec.template.spec",
                "containers.*.resources initContainers.*.resources",
            );
        }
    }
    update.freeze("spec.template");
}

/// Whether the Job is suspended in a way that lets it be steered to other nodes.
fn is_waiting(update: &Transition) -> bool {
    if !update.since(23) || *update.before("spec.suspend") != true {
        return false;
    }
    let has_started = !update.before("status.startTime").is_null();
    let mut conditions = items(update.before("status.conditions")).iter();
    let has_stopped = update.before("status.active").is_null()
        && conditions.any(|condition| condition["type"] == "Suspended" && condition["status"] == "True");
    !has_started || (update.since(36) && has_stopped)
}

const JOB: Fixture = Fixture(
    "{apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, \
     containers: [{name: c, image: 'i:1', resources: {limits: {cpu: 1}}}]}}}}",
);

pub(crate) static CASES: &[Case] = &[
    refused(
        JOB,
        "",
        "spec: {template: {spec: {containers: [{name: c, image: 'i:2', resources: {limits: {cpu: 1}}}]}}}",
    ),
    accepted(
        JOB,
        "",
        "spec: {backoffLimit: 1, completions: 1, template: {spec: {dnsPolicy: ClusterFirst, hostPID: false, \
         containers: [{name: c, image: 'i:1', imagePullPolicy: IfNotPresent, resources: {limits: {cpu: 1000m}}}]}}}",
    ),
    refused(JOB, "", "spec: {template: {metadata: {labels: {a: b}}}}"),
    // That removes the labels that the server has added.
    refused(JOB, "spec: {template: {metadata: {}}}", ""),
    // The server has copied it to `serviceAccount`, from which it is filled in again.
    accepted(JOB, "spec: {template: {spec: {serviceAccountName: a}}}", ""),
    refused(JOB, "", "spec: {completions: 2}"),
    accepted(JOB, "", "spec: {parallelism: 2}"),
    accepted(
        JOB,
        "spec: {completionMode: Indexed, completions: 2, parallelism: 2}",
        "spec: {completionMode: Indexed, completions: 3, parallelism: 3}",
    )
    .since(27),
    refused(
        JOB,
        "spec: {completionMode: Indexed, completions: 2, parallelism: 2}",
        "spec: {completionMode: Indexed, completions: 3, parallelism: 2}",
    )
    .since(22),
    accepted(
        JOB,
        "spec: {suspend: true}",
        "spec: {template: {spec: {nodeSelector: {a: b}}}}",
    )
    .since(23),
    refused(JOB, "spec: {suspend: true}", "spec: {template: {spec: {hostname: a}}}").since(22),
];
