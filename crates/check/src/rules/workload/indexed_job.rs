use super::frames::JOB;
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

const MAX_INDEXES: i64 = 100_000;

pub(super) static HOOKS: &[Hook] = &[
    on(
        "JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes JobSpec.successPolicy",
        |cx, field| {
            if matches!(string_at(cx.owner(), "completionMode"), "" | "NonIndexed") {
                cx.forbid_interim(field, "needs `completionMode: Indexed`");
            }
        },
    ),
    on("JobSpec.maxFailedIndexes", |cx, _| {
        _ = cx.require(cx.owner(), "backoffLimitPerIndex", &[])
    }),
    on("JobSpec.completionMode", |cx, mode| {
        if mode.as_str() == Some("Indexed") {
            indexed(cx, cx.owner());
        }
    }),
];

/// A Job with neither `completions` nor `parallelism` has one of each. The Job template of a CronJob has not.
pub(super) fn completions(cx: &Context, job: Node) -> Option<i64> {
    let has_defaults = cx.kind_name() == "Job" && job.get("parallelism").is_none();
    job.get("completions").map_or(has_defaults.then_some(1), Node::as_int)
}

fn indexed<'a>(cx: &mut Context<'a>, job: Node<'a>) {
    let Some(completions) = completions(cx, job) else {
        cx.require(job, "completions", &[]);
        return;
    };
    let is_huge = completions > MAX_INDEXES && cx.since(29) && job.get("backoffLimitPerIndex").is_some();
    let most = if is_huge { 10_000 } else { MAX_INDEXES };
    cx.range(job.get("parallelism"), ..=most);
    if cx.since(29) {
        let failures = if is_huge {
            cx.require(job, "maxFailedIndexes", &[])
        } else {
            job.get("maxFailedIndexes")
        };
        cx.range(failures, ..=most.min(completions.max(0)));
    }
    if let Some(name) = non_zero_at(cx.root, "metadata.name").filter(|_| cx.kind_name() == "Job" && completions > 0) {
        let host = format!("{}-{}", name.as_str().unwrap_or_default(), completions - 1);
        if (host.contains('.') || host.len() > 63)
            && name.as_str().is_some_and(|name| formats::label_value(name).is_ok())
        {
            cx.refuse(
                name,
                &format!(
                    "gives the host name {}, which must have no dot and at most 63 characters",
                    backticked(&host)
                ),
            );
        }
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
