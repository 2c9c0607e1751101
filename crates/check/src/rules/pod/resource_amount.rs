use manifix_yaml::Entry;

use super::spec::limits_and_requests;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidResourceAmount,
    severity: Severity::Error,
    explanation: "An amount of a resource must not be negative. Devices come in whole numbers, and huge pages in \
        whole pages, together with `cpu` or `memory`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      limits:
        nvidia.com/gpu: 0.5
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    resources:
      limits:
        nvidia.com/gpu: 1
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("Container.resources PodSpec.resources", |cx, resources| {
        check(cx, limits_and_requests(resources))
    }),
    on("PodSpec.overhead Overhead.podFixed", |cx, overhead| {
        check(cx, overhead.entries())
    }),
];

fn check<'a>(cx: &mut Context<'a>, amounts: impl Iterator<Item = Entry<'a>> + Clone) {
    for entry in amounts.clone() {
        let Some(amount) = Quantity::of(entry.value) else {
            continue;
        };
        if amount < Quantity::ZERO {
            cx.refuse(entry.value, "must not be negative");
        } else if formats::is_extended_resource(entry.name()) && !amount.is_whole() {
            cx.refuse(entry.value, "must be a whole number");
        } else if let Some(size) = entry.name().strip_prefix("hugepages-") {
            let page = Quantity::parse(size).filter(|&page| page > Quantity::ZERO && page.is_whole());
            if page.is_none_or(|page| amount.0 % page.0 != 0) {
                cx.refuse(
                    entry.value,
                    &format!("must be a whole number of pages of {}", backticked(size)),
                );
            }
        }
    }
    if let Some(pages) = amounts.clone().find(|entry| entry.name().starts_with("hugepages-"))
        && amounts
            .clone()
            .all(|entry| !matches!(entry.name(), "cpu" | "memory") && cx.is_error_free(entry.key))
    {
        cx.say(
            pages.key,
            "Huge pages need a request or a limit for `cpu` or `memory` as well.",
        );
    }
}

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "resources: {requests: {cpu: -1}}"),
    good(CONTAINER, "resources: {limits: {hugepages-2Mi: 1Gi, cpu: 1}}"),
    bad(CONTAINER, "resources: {limits: {hugepages-2Mi: 3Mi, cpu: 1}}"),
    bad(CONTAINER, "resources: {limits: {hugepages-2Mi: 2Mi}}"),
    bad(
        POD.at(""),
        "apiVersion: node.k8s.io/v1, kind: RuntimeClass, spec: null, handler: h, overhead: {podFixed: {example.com/a: 1.5}}",
    ),
];
