use super::frames::JOB;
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

pub(super) static HOOKS: &[Hook] = &[
    on(
        "PodFailurePolicy.rules SuccessPolicy.rules PodFailurePolicyRule.onPodConditions",
        |cx, list| cx.max_items(list, 20),
    ),
    on("PodFailurePolicyRule", |cx, rule| {
        cx.exactly_one(rule, &["onExitCodes", "onPodConditions"]);
        if cx.since(29) && string_at(rule, "action") == "FailIndex" && job(cx).get("backoffLimitPerIndex").is_none() {
            cx.forbid_interim(
                rule.get("action"),
                "can be `FailIndex` only in a Job with `backoffLimitPerIndex`",
            );
        }
    }),
    on("PodFailurePolicyOnPodConditionsPattern.type", |cx, name| {
        _ = cx.format(name, formats::qualified_name)
    }),
    on("PodFailurePolicyOnExitCodesRequirement.containerName", |cx, name| {
        if let Some(pod) = job(cx).at("template.spec") {
            cx.reference(name, names(containers(pod)), "container");
        }
    }),
    on("PodFailurePolicyOnExitCodesRequirement.values", |cx, values| {
        let codes = values.items().filter_map(Node::as_int);
        cx.max_items(values, 255);
        if !codes.clone().is_sorted_by(|a, b| a < b) {
            cx.refuse(values, "must be in rising order, with no code twice");
        } else if string_at(cx.owner(), "operator") == "In" && codes.clone().any(|code| code == 0) {
            cx.refuse(values, "cannot hold 0, which is no failure");
        }
    }),
    on("JobSpec.podReplacementPolicy", |cx, policy| {
        if cx.owner().get("podFailurePolicy").is_some() && policy.as_str() != Some("Failed") {
            cx.refuse(policy, "must be `Failed`, because the Job has a `podFailurePolicy`");
        }
    }),
    on("SuccessPolicyRule", success_rule),
    on("JobSpec.managedBy", |cx, name| {
        cx.format(name, |name| {
            let (domain, path) = name.split_once('/').unwrap_or_default();
            formats::demand(
                !path.is_empty(),
                "must be a domain and a path, such as `example.com/queue`",
            )?;
            formats::dns_subdomain(domain).and_then(|()| formats::at_most(name, 63))
        });
    }),
];

fn job<'a>(cx: &Context<'a>) -> Node<'a> {
    cx.enclosing("JobSpec").unwrap_or(cx.root)
}

fn success_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    let (indexes, count) = (rule.get("succeededIndexes"), rule.get("succeededCount"));
    if indexes.or(count).is_none() {
        return cx.refuse(rule, "needs `succeededIndexes` or `succeededCount`");
    }
    let Some(mut most) = completions(cx, job(cx)) else {
        return;
    };
    if let Some((node, written)) = indexes.and_then(|node| Some((node, node.as_str()?))) {
        match count_indexes(written, most) {
            Some(listed) => most = listed,
            None => return cx.refuse(node, &format!("must list rising indexes below {most}, such as `0,2-4`")),
        }
    }
    cx.range(count, 0..=most);
}

fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    let (mut count, mut previous) = (0, -1);
    for interval in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = interval.split_once('-').unwrap_or((interval, interval));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        if first <= previous || last >= completions || (interval.contains('-') && first >= last) {
            return None;
        }
        (count, previous) = (count + (last - first + 1), last);
    }
    Some(count)
}

pub(super) static CASES: &[Case] = &[
    good(JOB, "podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}").since(26),
    bad(JOB, "podFailurePolicy: {rules: [{action: Ignore}]}").since(26),
    bad(JOB, "podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: In, values: [0]}}]}").since(26),
    bad(JOB, "podFailurePolicy: {rules: [{action: Count, onExitCodes: {containerName: d, operator: In, values: [1]}}]}").since(26),
    bad(JOB, "podFailurePolicy: {}, podReplacementPolicy: TerminatingOrFailed").since(29),
    good(JOB, "completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: '0,2-4', succeededCount: 4}]}").since(31),
    bad(JOB, "completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: '0,2', succeededCount: 3}]}").since(31),
    bad(JOB, "completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: 2-5}]}").since(31),
    bad(
        JOB,
        "completionMode: Indexed, completions: 9000000000000000000, \
        successPolicy: {rules: [{succeededIndexes: '0-7000000000000000000,8000000000000000000'}]}",
    )
    .reported_as(RuleCode::WrongType)
    .since(31),
    bad(JOB, "managedBy: queue").since(32),
];
