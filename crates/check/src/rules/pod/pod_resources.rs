use manifix_yaml::Entry;

use super::spec::{is_huge_pages, is_pod, is_sidecar};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::PodResourcesTooSmall,
    severity: Severity::Error,
    explanation: "The resources of a Pod as a whole must cover those of its containers.",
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
      requests: {cpu: 2}
  resources:
    requests: {cpu: 1}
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
      requests: {cpu: 2}
  resources:
    requests: {cpu: 2}
",
};

/// What an amount for the Pod as a whole is less than.
#[derive(Hash)]
enum Fault {
    TotalRequests,
    LargestLimit,
    TotalLimits,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        let containers_do = match self {
            Self::TotalRequests => "request together",
            Self::LargestLimit => "have as a limit",
            Self::TotalLimits => "have as limits together",
        };
        format!("{subject} is less for the Pod than what its containers {containers_do}.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on("PodSpec.resources", check_pod_resources)];

fn check_pod_resources<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    let pod = cx.owner();
    for request in entries_at(resources, "requests") {
        let total = peak_total(cx, pod, "requests", request.name());
        check_at_least(cx, request.value, total, Fault::TotalRequests);
    }
    for limit in entries_at(resources, "limits") {
        check_limit(cx, resources, limit);
    }
}

fn check_limit<'a>(cx: &mut Context<'a>, resources: Node<'a>, limit: Entry<'a>) {
    let pod = cx.owner();
    let resource = limit.name();
    let limits = items_at(pod, "containers").filter_map(|container| written_amount(container, "limits", resource));
    let largest = limits.max().unwrap_or(Quantity::ZERO);
    check_at_least(cx, limit.value, largest, Fault::LargestLimit);

    let has_request = entries_at(resources, "requests").any(|request| request.name() == resource);
    if is_huge_pages(resource) {
        let total = peak_total(cx, pod, "limits", resource);
        check_at_least(cx, limit.value, total, Fault::TotalLimits);
    } else if is_pod(cx) && !has_request {
        // The Pod's request defaults to the total of its containers' requests, and the limit must cover that.
        let total = peak_total(cx, pod, "requests", resource);
        check_at_least(cx, limit.value, total, Fault::TotalRequests);
    }
}

fn check_at_least<'a>(cx: &mut Context<'a>, node: Node<'a>, needed: Quantity, fault: Fault) {
    if Quantity::stored(node).is_some_and(|amount| amount < needed) {
        cx.report(node, fault);
    }
}

/// The most that the containers have of `resource` at any one time. `field` is `requests` or `limits`.
///
/// Init containers run one after another, and a sidecar keeps running once it has started.
fn peak_total(cx: &Context, pod: Node, field: &str, resource: &str) -> Quantity {
    let mut running: i128 = 0;
    let mut peak = 0;
    for container in items_at(pod, "initContainers") {
        let total = running.saturating_add(effective_amount(cx, container, field, resource).0);
        peak = peak.max(total);
        if is_sidecar(container) {
            running = total;
        }
    }
    for container in items_at(pod, "containers") {
        running = running.saturating_add(effective_amount(cx, container, field, resource).0);
    }
    Quantity(peak.max(running))
}

/// The amount after defaulting: in a Pod, a container's request defaults to its limit.
fn effective_amount(cx: &Context, container: Node, field: &str, resource: &str) -> Quantity {
    let amount = match written_amount(container, field, resource) {
        None if is_pod(cx) => written_amount(container, "limits", resource),
        written => written,
    };
    amount.unwrap_or(Quantity::ZERO)
}

fn written_amount(container: Node, field: &str, resource: &str) -> Option<Quantity> {
    Quantity::stored(container.get("resources")?.get(field)?.get(resource)?)
}

const POD_WITH_RESOURCES: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {\
    initContainers: [{name: s, image: i, resources: {requests: {cpu: 2}}}], \
    containers: [{name: c, image: i, resources: {limits: {cpu: 1}}}]}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    good(POD_WITH_RESOURCES, "resources: {requests: {cpu: 2}}").since(34),
    bad(POD_WITH_RESOURCES, "resources: {limits: {cpu: 1}}").since(34),
    bad(
        POD_WITH_RESOURCES,
        "resources: {requests: {cpu: 2}}, \
        initContainers: [{name: s, image: i, restartPolicy: Always, resources: {requests: {cpu: 2}}}]",
    )
    .since(34),
];
