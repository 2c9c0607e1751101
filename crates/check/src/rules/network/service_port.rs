use rustc_hash::FxHashSet;

use super::SERVICE;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidServicePort,
    severity: Severity::Error,
    explanation: "A Service needs a port, unless it is headless or an `ExternalName`. Where it has several, each needs \
        a name of its own, and no two may share a number and a protocol.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - {name: http, port: 80}
  - {name: https, port: 80}
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - {name: http, port: 80}
  - {name: https, port: 443}
",
};

#[derive(Hash)]
enum Fault<'a> {
    NumberTwice {
        field: &'static str,
        number: i64,
        protocol: &'a str,
    },
    MixedProtocols,
    NodePortForTwoPorts {
        number: i64,
    },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NumberTwice {
                field,
                number,
                protocol,
            } => {
                format!("The `{field}` {number} is used twice for {}.", backticked(protocol))
            }
            Self::MixedProtocols => {
                format!("{subject} cannot mix protocols on a `LoadBalancer` before Kubernetes 1.24.")
            }
            Self::NodePortForTwoPorts { number } => format!("The `nodePort` {number} is used for two different ports."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("ServicePort", check_port),
    on("ServiceSpec", check_spec),
    on("ServiceSpec.ports", check_ports),
];

fn check_port<'a>(cx: &mut Context<'a>, port: Node<'a>) {
    cx.format(non_zero_at(port, "name"), formats::dns_label);
    cx.range(port.get("port"), 1..=65535);
    cx.port(non_zero_at(port, "targetPort"));
    cx.format(port.get("appProtocol"), formats::qualified_name);
}

fn check_spec<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let needs_ports = string_at(spec, "clusterIP") != "None" && string_at(spec, "type") != "ExternalName";
    // With an error in one of these, it is not known which sort of Service was meant.
    let is_valid = |field| spec.get(field).is_none_or(|value| cx.is_error_free(value));
    if needs_ports && is_valid("type") && is_valid("clusterIP") {
        cx.require(spec, "ports", &[]);
    }
    cx.range(non_zero_at(spec, "healthCheckNodePort"), 1..=65535);
}

fn check_ports<'a>(cx: &mut Context<'a>, ports: Node<'a>) {
    require_names(cx, ports);
    cx.unique_in(ports, "name", "port name");
    check_unique_for_protocol(cx, ports, "port");
    check_unique_for_protocol(cx, ports, "nodePort");

    let service_type = string_at(cx.owner(), "type");
    if service_type == "LoadBalancer" && !cx.since(24) && mixes_protocols(ports) {
        cx.report(ports, Fault::MixedProtocols);
    }
    if matches!(service_type, "NodePort" | "LoadBalancer") {
        check_shared_node_ports(cx, ports);
    }
}

/// Of several ports, each needs a name. The one suggested is like `tcp-80`.
pub(super) fn require_names<'a>(cx: &mut Context<'a>, ports: Node<'a>) {
    if ports.items().len() < 2 {
        return;
    }
    for port in ports.items() {
        let number = port.get("port").and_then(Node::as_int);
        let suggestion = number.map(|number| format!("{}-{number}", protocol(port).to_lowercase()));
        cx.require(port, "name", suggestion.as_deref().as_slice());
    }
}

fn protocol(port: Node<'_>) -> &str {
    non_zero_at(port, "protocol").and_then(Node::as_str).unwrap_or("TCP")
}

fn mixes_protocols(ports: Node) -> bool {
    let mut protocols = ports.items().map(protocol);
    let Some(first) = protocols.next() else { return false };
    protocols.any(|other| other != first)
}

/// No two ports of one protocol may have the same number in `field`.
fn check_unique_for_protocol<'a>(cx: &mut Context<'a>, ports: Node<'a>, field: &'static str) {
    let numbers = ports.items().filter_map(|port| {
        let node = non_zero_at(port, field)?;
        let key = (node.as_int()?, protocol(port));
        Some((key, node))
    });
    cx.unique_by(numbers, |&(number, protocol)| Fault::NumberTwice {
        field,
        number,
        protocol,
    });
}

/// A node port is allocated for every protocol at once, so only entries with the same `port` may share it.
fn check_shared_node_ports<'a>(cx: &mut Context<'a>, ports: Node<'a>) {
    let mut seen = FxHashSet::default();
    let mut allocations = Vec::new();
    for port in ports.items() {
        if let Some(port_number) = port.get("port").and_then(Node::as_int)
            && let Some(node_port) = non_zero_at(port, "nodePort")
            && let Some(node_port_number) = node_port.as_int()
        {
            let is_new_pair = seen.insert((port_number, node_port_number));
            if is_new_pair {
                allocations.push((node_port_number, node_port));
            }
        }
    }
    cx.unique_by(allocations.into_iter(), |&number| Fault::NodePortForTwoPorts { number });
}

pub(super) static CASES: &[Case] = &[
    lacks(SERVICE, "ports: null"),
    good(SERVICE, "ports: null, clusterIP: None"),
    lacks(SERVICE, "ports: [{name: a, port: 80}, {port: 81}]"),
    bad(SERVICE, "ports: [{name: a, port: 80}, {name: a, port: 81}]"),
    good(
        SERVICE,
        "ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]",
    ),
    bad(SERVICE, "ports: [{port: 0}]"),
    bad(SERVICE, "ports: [{port: 80, name: HTTP}]"),
    bad(SERVICE, "ports: [{port: 80, targetPort: '8080'}]"),
    good(SERVICE, "ports: [{port: 80, targetPort: 0, name: longer-than-fifteen}]"),
    good(
        SERVICE,
        "type: NodePort, \
        ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53, nodePort: 30053, protocol: UDP}]",
    ),
    bad(
        SERVICE,
        "type: NodePort, \
        ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 54, nodePort: 30053, protocol: UDP}]",
    ),
    bad(
        SERVICE,
        "type: LoadBalancer, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]",
    )
    .until(23),
];
