use super::fixtures::JOB;
use super::indexed_job::completions;
use crate::rules::pod::spec::{containers, names};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidJobPolicy,
    severity: Severity::Error,
    explanation: "A rule of a Job's `podFailurePolicy` or `successPolicy` is malformed, or `managedBy` is no \
        controller's name. Exit codes and indexes are listed once each, in rising order.",
    bad: "\
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes: {operator: In, values: [42, 1]}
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
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes: {operator: In, values: [1, 42]}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: report, image: busybox}]
",
};

#[derive(Hash)]
enum Fault {
    FailIndexWithoutLimitPerIndex,
    UnsortedExitCodes,
    ZeroExitCode,
    ReplacementPolicyIsNotFailed,
    EmptySuccessRule,
    BadIndexes { completions: i64 },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::FailIndexWithoutLimitPerIndex => {
                format!("{subject} can be `FailIndex` only in a Job with `backoffLimitPerIndex`.")
            }
            Self::UnsortedExitCodes => format!("{subject} must be in rising order, with no code twice."),
            Self::ZeroExitCode => format!("{subject} cannot hold 0, which is no failure."),
            Self::ReplacementPolicyIsNotFailed => {
                format!("{subject} must be `Failed`, because the Job has a `podFailurePolicy`.")
            }
            Self::EmptySuccessRule => format!("{subject} needs `succeededIndexes` or `succeededCount`."),
            Self::BadIndexes { completions } => {
                format!("{subject} must list rising indexes below {completions}, such as `0,2-4`.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "PodFailurePolicy.rules SuccessPolicy.rules PodFailurePolicyRule.onPodConditions",
        |cx, list| cx.max_items(list, 20),
    ),
    on("PodFailurePolicyRule", check_failure_rule),
    on("PodFailurePolicyOnPodConditionsPattern.type", |cx, name| {
        cx.format(name, formats::qualified_name);
    }),
    on(
        "PodFailurePolicyOnExitCodesRequirement.containerName",
        check_container_name,
    ),
    on("PodFailurePolicyOnExitCodesRequirement.values", check_exit_codes),
    on("JobSpec.podReplacementPolicy", check_replacement_policy),
    on("SuccessPolicyRule", check_success_rule),
    on("JobSpec.managedBy", |cx, name| {
        cx.format(name, controller_name);
    }),
];

fn enclosing_job<'a>(cx: &Context<'a>) -> Node<'a> {
    cx.enclosing("JobSpec").unwrap_or(cx.root)
}

fn check_failure_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    cx.exactly_one(rule, &["onExitCodes", "onPodConditions"]);
    let fails_index = cx.since(29) && string_at(rule, "action") == "FailIndex";
    if fails_index && enclosing_job(cx).get("backoffLimitPerIndex").is_none() {
        cx.forbid(rule.get("action"), Fault::FailIndexWithoutLimitPerIndex);
    }
}

fn check_container_name<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    if let Some(pod) = enclosing_job(cx).at("template.spec") {
        cx.reference(name, names(containers(pod)), "container");
    }
}

fn check_exit_codes<'a>(cx: &mut Context<'a>, values: Node<'a>) {
    cx.max_items(values, 255);
    let codes = || values.items().filter_map(Node::as_int);
    if !codes().is_sorted_by(|earlier, later| earlier < later) {
        cx.report(values, Fault::UnsortedExitCodes);
    } else if string_at(cx.owner(), "operator") == "In" && codes().any(|code| code == 0) {
        cx.report(values, Fault::ZeroExitCode);
    }
}

fn check_replacement_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    if cx.owner().get("podFailurePolicy").is_some() && policy.as_str() != Some("Failed") {
        cx.report(policy, Fault::ReplacementPolicyIsNotFailed);
    }
}

fn check_success_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    let indexes = rule.get("succeededIndexes");
    let count = rule.get("succeededCount");
    if indexes.is_none() && count.is_none() {
        cx.report(rule, Fault::EmptySuccessRule);
        return;
    }
    let Some(completions) = completions(cx, enclosing_job(cx)) else {
        return;
    };

    if let Some(indexes) = indexes
        && let Some(written) = indexes.as_str()
    {
        match count_indexes(written, completions) {
            Some(listed) => cx.range(count, 0..=listed),
            None => cx.report(indexes, Fault::BadIndexes { completions }),
        }
    } else {
        cx.range(count, 0..=completions);
    }
}

/// How many indexes a list such as `0,2-4` names. `None` unless they rise and stay below `completions`.
fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    if text.is_empty() {
        return Some(0);
    }
    let mut count = 0;
    let mut previous = -1;
    for interval in text.split(',') {
        let (first, last) = interval.split_once('-').unwrap_or((interval, interval));
        let first: i64 = first.parse().ok()?;
        let last: i64 = last.parse().ok()?;
        let is_rising = previous < first && (first < last || !interval.contains('-'));
        if !is_rising || last >= completions {
            return None;
        }
        count += last - first + 1;
        previous = last;
    }
    Some(count)
}

fn controller_name(name: &str) -> formats::FormatResult {
    let (domain, path) = name.split_once('/').unwrap_or_default();
    formats::demand(
        !path.is_empty(),
        "must be a domain and a path, such as `example.com/queue`",
    )?;
    formats::dns_subdomain(domain)?;
    formats::at_most(name, 63)
}

pub(super) static CASES: &[Case] = &[
    good(
        JOB,
        "podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}",
    )
    .since(26),
    bad(JOB, "podFailurePolicy: {rules: [{action: Ignore}]}").since(26),
    bad(
        JOB,
        "podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [0]}}]}",
    )
    .since(26),
    bad(
        JOB,
        "podFailurePolicy: {rules: [{action: Count, onExitCodes: {containerName: d, operator: In, values: [1]}}]}",
    )
    .since(26),
    bad(JOB, "podFailurePolicy: {}, podReplacementPolicy: TerminatingOrFailed").since(29),
    good(
        JOB,
        "completionMode: Indexed, completions: 5, \
        successPolicy: {rules: [{succeededIndexes: '0,2-4', succeededCount: 4}]}",
    )
    .since(31),
    bad(
        JOB,
        "completionMode: Indexed, completions: 5, \
        successPolicy: {rules: [{succeededIndexes: '0,2', succeededCount: 3}]}",
    )
    .since(31),
    bad(
        JOB,
        "completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: 2-5}]}",
    )
    .since(31),
    bad(
        JOB,
        "completionMode: Indexed, completions: 9000000000000000000, \
        successPolicy: {rules: [{succeededIndexes: '0-7000000000000000000,8000000000000000000'}]}",
    )
    .reported_as(RuleCode::WrongType)
    .since(31),
    bad(JOB, "managedBy: queue").since(32),
];
