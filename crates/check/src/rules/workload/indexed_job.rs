use super::fixtures::JOB;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidIndexedJob,
    severity: Severity::Error,
    explanation: "Limits for each index, and a `successPolicy`, need `completionMode: Indexed`. An indexed Job needs \
        `completions`, and a name that leaves room for the index in a host name.",
    bad: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  completions: 5
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: report, image: busybox}]
",
    good: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  completions: 5
  completionMode: Indexed
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      containers: [{name: report, image: busybox}]
",
};

/// The server's limit on the `parallelism` and the `maxFailedIndexes` of an indexed Job. More is an error.
const MAX_INDEXES: i64 = 100_000;
/// The same limit for a Job that has a `backoffLimitPerIndex`, and more `completions` than [`MAX_INDEXES`].
const MAX_INDEXES_OF_LARGE_JOB: i64 = 10_000;
/// The length of a DNS label, which a Pod's host name must be. A Job name that makes it longer is an error.
const MAX_HOST_NAME_LENGTH: usize = 63;

#[derive(Hash)]
enum Fault {
    NeedsIndexedMode,
    BadHostName { host_name: String },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NeedsIndexedMode => format!("{subject} needs `completionMode: Indexed`."),
            Self::BadHostName { host_name } => format!(
                "{subject} gives the host name {}, which must have no dot \
                and at most {MAX_HOST_NAME_LENGTH} characters.",
                backticked(host_name)
            ),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes JobSpec.successPolicy",
        check_job_is_indexed,
    ),
    on("JobSpec.maxFailedIndexes", |cx, _| {
        cx.require(cx.owner(), "backoffLimitPerIndex", &[]);
    }),
    on("JobSpec.completionMode", check_completion_mode),
];

fn check_job_is_indexed<'a>(cx: &mut Context<'a>, field: Node<'a>) {
    if matches!(string_at(cx.owner(), "completionMode"), "" | "NonIndexed") {
        cx.forbid(field, Fault::NeedsIndexedMode);
    }
}

fn check_completion_mode<'a>(cx: &mut Context<'a>, mode: Node<'a>) {
    if mode.as_str() != Some("Indexed") {
        return;
    }
    let job = cx.owner();
    let Some(completions) = completions(cx, job) else {
        cx.require(job, "completions", &[]);
        return;
    };
    check_limits(cx, job, completions);
    if cx.kind_name() == "Job" && completions > 0 {
        check_host_name(cx, completions - 1);
    }
}

/// The Job's `completions`, or their default.
///
/// A Job with neither `completions` nor `parallelism` gets 1 for both. The Job template of a CronJob gets no default.
pub(super) fn completions(cx: &Context, job: Node) -> Option<i64> {
    match job.get("completions") {
        Some(written) => written.as_int(),
        None if cx.kind_name() == "Job" && job.get("parallelism").is_none() => Some(1),
        None => None,
    }
}

fn check_limits<'a>(cx: &mut Context<'a>, job: Node<'a>, completions: i64) {
    let is_large = cx.since(29) && completions > MAX_INDEXES && job.get("backoffLimitPerIndex").is_some();
    let max = if is_large {
        MAX_INDEXES_OF_LARGE_JOB
    } else {
        MAX_INDEXES
    };
    cx.range(job.get("parallelism"), ..=max);
    if !cx.since(29) {
        return;
    }
    let max_failed_indexes = if is_large {
        cx.require(job, "maxFailedIndexes", &[])
    } else {
        job.get("maxFailedIndexes")
    };
    cx.range(max_failed_indexes, ..=completions.clamp(0, max));
}

/// Each Pod's host name is the Job's name and the Pod's index, so the last index gives the longest.
fn check_host_name(cx: &mut Context, last_index: i64) {
    let Some(node) = non_zero_at(cx.root, "metadata.name") else {
        return;
    };
    let Some(name) = node.as_str() else { return };
    // A name that is invalid by itself is reported by the rule for names.
    if formats::label_value(name).is_err() {
        return;
    }
    let host_name = format!("{name}-{last_index}");
    if host_name.contains('.') || host_name.len() > MAX_HOST_NAME_LENGTH {
        cx.report(node, Fault::BadHostName { host_name });
    }
}

pub(super) static CASES: &[Case] = &[
    good(JOB, "completionMode: Indexed").since(22),
    lacks(JOB, "completionMode: Indexed, parallelism: 2").since(22),
    bad(
        JOB,
        "completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 3",
    )
    .since(29),
    lacks(
        JOB,
        "completionMode: Indexed, completions: 100001, backoffLimitPerIndex: 1",
    )
    .since(29),
    bad(JOB.at(""), "metadata: {name: a.b}, spec: {completionMode: Indexed}").since(22),
];
