//! The kinds that run Pods: Deployment, StatefulSet, DaemonSet, Job, CronJob and the like.

mod controller_revision;
mod count;
mod cron;
pub(super) mod doomed_template;
pub(super) mod fixtures;
mod indexed_job;
mod job_policy;
mod job_selector;
mod pod_lifetime;
mod rollout;
mod schedule;
mod selector_mismatch;
mod stateful_set;
mod time_zone;
mod version_label;

family![
    controller_revision,
    count,
    doomed_template,
    indexed_job,
    job_policy,
    job_selector,
    pod_lifetime,
    rollout,
    schedule,
    selector_mismatch,
    stateful_set,
    time_zone,
    version_label
];
