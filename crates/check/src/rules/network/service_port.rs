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

pub(super) static HOOKS: &[Hook] = &[
    on("ServicePort", |cx, port| {
        cx.format(non_zero_at(port, "name"), formats::dns_label);
        cx.port(port.get("port").filter(|number| number.as_int().is_some()));
        cx.port(non_zero_at(port, "targetPort"));
        cx.format(port.get("appProtocol"), formats::qualified_name);
    }),
    on("ServiceSpec", |cx, spec| {
        let is_headless = string_at(spec, "clusterIP") == "None";
        let is_decided = ["type", "clusterIP"]
            .iter()
            .filter_map(|field| spec.get(field))
            .all(|it| cx.is_error_free(it));
        if !is_headless && string_at(spec, "type") != "ExternalName" && is_decided {
            cx.require(spec, "ports", &[]);
        }
        cx.range(non_zero_at(spec, "healthCheckNodePort"), 1..=65535);
    }),
    on("ServiceSpec.ports", |cx, ports| {
        require_names(cx, ports);
        cx.unique_in(ports, "name", "port name");
        for field in ["port", "nodePort"] {
            let keyed = ports.items().filter_map(|port| {
                let number = non_zero_at(port, field)?;
                Some(((number.as_int()?, protocol(port)), number))
            });
            cx.unique_by(keyed, |(number, protocol)| {
                format!("The `{field}` {number} is used twice for {}.", backticked(protocol))
            });
        }
        check_protocols(cx, ports);
    }),
];

/// Of several ports, each needs a name.
pub(super) fn require_names<'a>(cx: &mut Context<'a>, ports: Node<'a>) {
    for port in ports.items().filter(|_| ports.items().len() > 1) {
        let number = port.get("port").and_then(Node::as_int);
        let name = number.map(|number| format!("{}-{number}", protocol(port).to_lowercase()));
        cx.require(port, "name", name.as_deref().as_slice());
    }
}

fn protocol<'a>(port: Node<'a>) -> &'a str {
    non_zero_at(port, "protocol").and_then(Node::as_str).unwrap_or("TCP")
}

fn check_protocols<'a>(cx: &mut Context<'a>, ports: Node<'a>) {
    let service_type = string_at(cx.owner(), "type");
    let first = ports.items().next().map(protocol);
    if service_type == "LoadBalancer" && !cx.since(24) && ports.items().any(|port| Some(protocol(port)) != first) {
        cx.refuse(ports, "cannot mix protocols on a `LoadBalancer` before Kubernetes 1.24");
    }
    if matches!(service_type, "NodePort" | "LoadBalancer") {
        // A node port is handed out for every protocol at once, and only entries with one `port` share it.
        let mut seen = std::collections::HashSet::new();
        let numbers = ports
            .items()
            .filter_map(|port| Some((port.get("port")?.as_int()?, non_zero_at(port, "nodePort")?)));
        let keyed: Vec<_> = numbers
            .filter_map(|(port, node)| Some((node.as_int()?, node)).filter(|&(number, _)| seen.insert((port, number))))
            .collect();
        cx.unique_by(keyed.into_iter(), |number| {
            format!("The `nodePort` {number} is used for two different ports.")
        });
    }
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
        "type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 53, nodePort: 30053, protocol: UDP}]",
    ),
    bad(
        SERVICE,
        "type: NodePort, ports: [{name: a, port: 53, nodePort: 30053}, {name: b, port: 54, nodePort: 30053, protocol: UDP}]",
    ),
    bad(
        SERVICE,
        "type: LoadBalancer, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]",
    )
    .until(23),
];
