use super::spec::{is_pod, is_sidecar};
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

pub(super) static HOOKS: &[Hook] = &[on("PodSpec.resources", |cx, resources| {
    let pod = cx.owner();
    for request in entries_at(resources, "requests") {
        at_least(
            cx,
            request.value,
            peak(cx, pod, "requests", request.name()),
            "request together",
        );
    }
    for limit in entries_at(resources, "limits") {
        let name = limit.name();
        let largest = items_at(pod, "containers")
            .filter_map(|container| amount(container, "limits", name))
            .max();
        at_least(
            cx,
            limit.value,
            largest.map_or(0, |largest| largest.0),
            "have as a limit",
        );
        if name.starts_with("hugepages-") {
            at_least(
                cx,
                limit.value,
                peak(cx, pod, "limits", name),
                "have as limits together",
            );
        } else if is_pod(cx) && entries_at(resources, "requests").all(|request| request.name() != name) {
            // The Pod's request defaults to the sum of its containers'.
            at_least(cx, limit.value, peak(cx, pod, "requests", name), "request together");
        }
    }
})];

fn at_least<'a>(cx: &mut Context<'a>, node: Node<'a>, needed: i128, verb: &str) {
    if Quantity::stored(node).is_some_and(|amount| amount.0 < needed) {
        cx.refuse(node, &format!("is less for the Pod than what its containers {verb}"));
    }
}

fn amount(container: Node, side: &str, name: &str) -> Option<Quantity> {
    Quantity::stored(container.get("resources")?.get(side)?.get(name)?)
}

/// The most that is needed at any one time: init containers take turns, and sidecars stay.
fn peak(cx: &Context, pod: Node, side: &str, name: &str) -> i128 {
    let of = |container| {
        let by_default = || amount(container, "limits", name).filter(|_| is_pod(cx));
        amount(container, side, name)
            .or_else(by_default)
            .map_or(0, |amount| amount.0)
    };
    let (mut running, mut peak) = (0_i128, 0);
    for container in items_at(pod, "initContainers") {
        let with_it = running.saturating_add(of(container));
        peak = peak.max(with_it);
        running = if is_sidecar(container) { with_it } else { running };
    }
    peak.max(items_at(pod, "containers").map(of).fold(running, i128::saturating_add))
}

const SHARED: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {\
    initContainers: [{name: s, image: i, resources: {requests: {cpu: 2}}}], \
    containers: [{name: c, image: i, resources: {limits: {cpu: 1}}}]}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    good(SHARED, "resources: {requests: {cpu: 2}}").since(34),
    bad(SHARED, "resources: {limits: {cpu: 1}}").since(34),
    bad(
        SHARED,
        "resources: {requests: {cpu: 2}}, \
        initContainers: [{name: s, image: i, restartPolicy: Always, resources: {requests: {cpu: 2}}}]",
    )
    .since(34),
];
