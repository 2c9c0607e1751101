use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: "host-port-conflict",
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

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", |cx, pod| {
    let on_host = is_true(pod, "hostNetwork");
    let ports = items(pod, "containers").flat_map(|container| items(container, "ports"));
    for port in ports.clone().filter(|_| on_host) {
        let number = |field| given(port, field).and_then(Node::as_int);
        if let (Some(host), Some(inner)) = (number("hostPort"), number("containerPort"))
            && host != inner
        {
            let node = port.get("hostPort").unwrap_or(port);
            cx.refuse(
                node,
                &format!("must equal `containerPort`, which is {inner}, because the Pod has `hostNetwork`"),
            );
        }
    }
    // Until 1.28 the server filled in the host ports of templates too.
    let is_implied = on_host && (is_pod(cx) || !cx.since(28));
    check_claims(cx, ports, is_implied);
    // Init containers run one after another.
    items(pod, "initContainers").for_each(|container| check_claims(cx, items(container, "ports"), is_implied));
})];

fn check_claims<'a>(cx: &mut Context<'a>, ports: impl Iterator<Item = Node<'a>>, is_implied: bool) {
    let claims = ports.filter_map(|port| {
        let number = given(port, "hostPort").or_else(|| given(port, "containerPort").filter(|_| is_implied))?;
        let protocol = given(port, "protocol").map_or(Some("TCP"), Node::as_str)?;
        Some(((number.as_int()?, protocol, text(port, "hostIP")), number))
    });
    cx.unique_by(claims, |(number, ..)| format!("Port {number} of the node is claimed twice."));
}

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80, protocol: TCP}]"),
    good(CONTAINER, "ports: [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80, protocol: UDP}]"),
    bad(POD, "hostNetwork: true, containers: [{name: c, image: i, ports: [{containerPort: 1}, {containerPort: 1}]}]"),
];
