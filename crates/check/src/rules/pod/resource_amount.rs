use manifix_yaml::Entry;

use super::spec::{is_huge_pages, limits_and_requests};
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

#[derive(Hash)]
enum Fault<'a> {
    Negative,
    Fractional,
    PartialPage { page_size: &'a str },
    HugePagesAlone,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::Negative => format!("{subject} must not be negative."),
            Self::Fractional => format!("{subject} must be a whole number."),
            Self::PartialPage { page_size } => {
                format!(
                    "{subject} must be a whole number of pages of {}.",
                    backticked(page_size)
                )
            }
            Self::HugePagesAlone => "Huge pages need a request or a limit for `cpu` or `memory` as well.".into(),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Container.resources PodSpec.resources", check_resources),
    on("PodSpec.overhead Overhead.podFixed", check_overhead),
];

fn check_resources<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    check_amounts(cx, limits_and_requests(resources));
}

fn check_overhead<'a>(cx: &mut Context<'a>, overhead: Node<'a>) {
    check_amounts(cx, overhead.entries());
}

fn check_amounts<'a>(cx: &mut Context<'a>, mut entries: impl Iterator<Item = Entry<'a>> + Clone) {
    for entry in entries.clone() {
        check_amount(cx, entry);
    }
    let Some(huge_pages) = entries.clone().find(|entry| is_huge_pages(entry.name())) else {
        return;
    };
    // A name with an error may be a typo of one of the two.
    let may_be_cpu_or_memory = |entry: Entry| matches!(entry.name(), "cpu" | "memory") || !cx.is_error_free(entry.key);
    if !entries.any(may_be_cpu_or_memory) {
        cx.report(huge_pages.key, Fault::HugePagesAlone);
    }
}

fn check_amount<'a>(cx: &mut Context<'a>, entry: Entry<'a>) {
    let Some(amount) = Quantity::of(entry.value) else {
        return;
    };
    if amount < Quantity::ZERO {
        cx.report(entry.value, Fault::Negative);
    } else if formats::is_extended_resource(entry.name()) && !amount.is_whole() {
        cx.report(entry.value, Fault::Fractional);
    } else if let Some(page_size) = entry.name().strip_prefix("hugepages-")
        && !is_whole_pages(amount, page_size)
    {
        cx.report(entry.value, Fault::PartialPage { page_size });
    }
}

/// False also if `page_size` is not a positive whole number of bytes.
fn is_whole_pages(amount: Quantity, page_size: &str) -> bool {
    let Some(page) = Quantity::parse(page_size) else {
        return false;
    };
    page > Quantity::ZERO && page.is_whole() && amount.0 % page.0 == 0
}

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "resources: {requests: {cpu: -1}}"),
    good(CONTAINER, "resources: {limits: {hugepages-2Mi: 1Gi, cpu: 1}}"),
    bad(CONTAINER, "resources: {limits: {hugepages-2Mi: 3Mi, cpu: 1}}"),
    bad(CONTAINER, "resources: {limits: {hugepages-2Mi: 2Mi}}"),
    bad(
        POD.at(""),
        "apiVersion: node.k8s.io/v1, kind: RuntimeClass, spec: null, handler: h, \
        overhead: {podFixed: {example.com/a: 1.5}}",
    ),
];
