use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::HostPortConflict,
    severity: Severity::Error,
    explanation: "Two containers of a Pod cannot claim the same port of the node. With `hostNetwork`, a `hostPort` \
        must equal its `containerPort`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    ports:
    - containerPort: 8080
      hostPort: 80
  hostNetwork: true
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
    ports:
    - containerPort: 8080
      hostPort: 8080
  hostNetwork: true
",
};

#[derive(Hash)]
enum Fault {
    DiffersFromContainerPort { container_port: i64 },
    ClaimedTwice { port: i64 },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::DiffersFromContainerPort { container_port } => format!(
                "{subject} must equal `containerPort`, which is {container_port}, because the Pod has `hostNetwork`."
            ),
            Self::ClaimedTwice { port } => format!("Port {port} of the node is claimed twice."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", check_pod)];

fn check_pod<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    let has_host_network = is_true(pod, "hostNetwork");
    let ports = items_at(pod, "containers").flat_map(|container| items_at(container, "ports"));
    if has_host_network {
        for port in ports.clone() {
            check_equal_ports(cx, port);
        }
    }

    // With `hostNetwork`, the server sets a missing `hostPort` to the `containerPort`.
    // Until 1.28 it did so in the templates of workloads too.
    let is_host_port_defaulted = has_host_network && (is_pod(cx) || !cx.since(28));
    check_claims(cx, ports, is_host_port_defaulted);
    // Init containers run one after another, so each is checked by itself.
    for container in items_at(pod, "initContainers") {
        check_claims(cx, items_at(container, "ports"), is_host_port_defaulted);
    }
}

fn check_equal_ports<'a>(cx: &mut Context<'a>, port: Node<'a>) {
    let Some(host_port) = non_zero_at(port, "hostPort") else {
        return;
    };
    let Some(container_port) = non_zero_at(port, "containerPort").and_then(Node::as_int) else {
        return;
    };
    if host_port.as_int().is_some_and(|number| number != container_port) {
        cx.report(host_port, Fault::DiffersFromContainerPort { container_port });
    }
}

/// No two of `ports` may have the same host port, protocol and host IP.
fn check_claims<'a>(cx: &mut Context<'a>, ports: impl Iterator<Item = Node<'a>>, is_host_port_defaulted: bool) {
    let claims = ports.filter_map(|port| {
        let host_port = match non_zero_at(port, "hostPort") {
            None if is_host_port_defaulted => non_zero_at(port, "containerPort")?,
            written => written?,
        };
        let protocol = non_zero_at(port, "protocol").map_or(Some("TCP"), Node::as_str)?;
        let claim = (host_port.as_int()?, protocol, string_at(port, "hostIP"));
        Some((claim, host_port))
    });
    cx.unique_by(claims, |&(port, ..)| Fault::ClaimedTwice { port });
}

pub(super) static CASES: &[Case] = &[
    bad(
        CONTAINER,
        "ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80, protocol: TCP}]",
    ),
    good(
        CONTAINER,
        "ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80, protocol: UDP}]",
    ),
    bad(
        POD,
        "hostNetwork: true, containers: [{name: c, image: i, ports: [{containerPort: 1}, {containerPort: 1}]}]",
    ),
];
