use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidContainerPort,
    severity: Severity::Error,
    explanation: "A container's port is a number from 1 to 65535. Its name is unique in the container, and has up to \
        15 lower-case letters, digits and `-`.",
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
    - containerPort: 9090
      name: prometheus-metrics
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
    - containerPort: 9090
      name: metrics
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("ContainerPort.containerPort", |cx, port| cx.port(port)),
    on("ContainerPort.hostPort", |cx, port| cx.range(port, 0..=65535)),
    on("ContainerPort.name", |cx, name| _ = cx.format(name, formats::port_name)),
    on("Container.ports", |cx, ports| cx.unique_in(ports, "name", "port name")),
];

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "ports: [{containerPort: 0}]"),
    bad(CONTAINER, "ports: [{containerPort: 80, hostPort: 65536}]"),
    bad(
        CONTAINER,
        "ports: [{containerPort: 80, name: web}, {containerPort: 81, name: web}]",
    ),
    good(
        CONTAINER,
        "ports: [{containerPort: 80, hostPort: 0}, {containerPort: 81}]",
    ),
];
