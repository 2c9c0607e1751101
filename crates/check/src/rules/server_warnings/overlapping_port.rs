use rustc_hash::FxHashMap;

use crate::rules::apply::duplicate_item::{ItemKey, port_key};
use crate::rules::pod::spec::containers;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::OverlappingPort,
    severity: Severity::Warning,
    explanation: "Two containers of a Pod declare the same port, or give two ports the same name. They share one \
        network, so only one can listen on a port, and a name leads to the first port that has it.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    ports: [{name: http, containerPort: 80}]
  - name: exporter
    image: nginx/nginx-prometheus-exporter:1.4
    ports: [{name: http, containerPort: 9113}]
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
    ports: [{name: http, containerPort: 80}]
  - name: exporter
    image: nginx/nginx-prometheus-exporter:1.4
    ports: [{name: metrics, containerPort: 9113}]
",
};

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", check_pod)];

const SAME_PORT: &str = "is also declared by another container, and all of them share one network.";
const SAME_NAME: &str = "also names a port of another container, and a Service finds only the first.";

/// A port that is repeated within one container is left to `duplicate-item`.
fn check_pod<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    if containers(pod).nth(1).is_none() {
        return;
    }
    // The ports of the containers so far, both by number and by name.
    let mut earlier = FxHashMap::<ItemKey, Node>::default();
    for container in containers(pod) {
        for port in items_at(container, "ports") {
            let same_port = port_key(port).and_then(|key| earlier.get(&key));
            let same_name = name_key(port).and_then(|key| earlier.get(&key));
            match (same_port, same_name) {
                (Some(&other), _) if !have_distinct_host_ports(port, other) => {
                    report(cx, port, other, "containerPort", 28, SAME_PORT);
                }
                (_, Some(&other)) => report(cx, port, other, "name", 33, SAME_NAME),
                _ => {}
            }
        }
        for port in items_at(container, "ports") {
            for key in [port_key(port), name_key(port)].into_iter().flatten() {
                earlier.entry(key).or_insert(port);
            }
        }
    }
}

fn name_key(port: Node<'_>) -> Option<ItemKey<'_>> {
    Some((0, "", non_zero_at(port, "name")?.as_str()?))
}

/// Whether each maps the container's port to a place of its own on the host.
fn have_distinct_host_ports(port: Node, other: Node) -> bool {
    let host_port = |port| non_zero_at(port, "hostPort").and_then(Node::as_int);
    let (Some(number), Some(other_number)) = (host_port(port), host_port(other)) else {
        return false;
    };
    let (address, other_address) = (string_at(port, "hostIP"), string_at(other, "hostIP"));
    number != other_number || (address != other_address && !address.is_empty() && !other_address.is_empty())
}

fn report<'a>(cx: &mut Context<'a>, port: Node<'a>, other: Node<'a>, field: &str, since: u8, predicate: &'static str) {
    if let (Some(node), Some(first)) = (port.get(field), other.get(field))
        && cx.warns_of(port, since)
    {
        let value = node.as_str().or(Some(node.source()));
        let finding = cx.finding(node, super::Remark { value, predicate });
        cx.push(finding.label(first.primary_span(), "first used here"));
    }
}

pub(super) static CASES: &[Case] = &[
    bad(
        POD,
        "containers: [{name: c, image: i, ports: [{name: p, containerPort: 80}]}, \
        {name: d, image: i, ports: [{name: p, containerPort: 80, protocol: TCP}]}]",
    )
    .since(28),
    good(
        POD,
        "containers: [{name: c, image: i, ports: [{containerPort: 53}]}, \
        {name: d, image: i, ports: [{containerPort: 53, protocol: UDP}]}]",
    ),
    good(
        POD,
        "containers: [{name: c, image: i, ports: [{containerPort: 80, hostPort: 1}]}, \
        {name: d, image: i, ports: [{containerPort: 80, hostPort: 2}]}]",
    ),
];
