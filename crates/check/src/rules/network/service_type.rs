use super::SERVICE;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::ServiceTypeMismatch,
    severity: Severity::Error,
    explanation: "A setting belongs to another type of Service. Without a `type` a Service is a `ClusterIP`, which has \
        no node ports. A headless Service cannot be a `NodePort` or a `LoadBalancer`, and an `ExternalName` has no \
        address.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
    nodePort: 30080
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: NodePort
  ports:
  - port: 80
    nodePort: 30080
",
};

pub(super) static HOOKS: &[Hook] = &[on("ServiceSpec", |cx, spec| {
    if spec.get("type").is_some_and(|written| !cx.is_error_free(written)) {
        return;
    }
    let service_type = non_zero_at(spec, "type").and_then(Node::as_str).unwrap_or("ClusterIP");
    let unfit = format!("cannot be set on a Service of type {}", backticked(service_type));
    match service_type {
        "ClusterIP" => items_at(spec, "ports")
            .filter_map(|port| non_zero_at(port, "nodePort"))
            .take(1)
            .for_each(|port| needs_node_ports(cx, spec, port)),
        "ExternalName" => {
            cx.forbid_interim(
                non_zero_at(spec, "clusterIP").or(non_zero_at(spec, "clusterIPs")),
                &unfit,
            );
            cx.forbid_interim(non_zero_at(spec, "ipFamilies"), &unfit);
            cx.forbid_interim(spec.get("ipFamilyPolicy"), &unfit);
        }
        _ => {
            if let Some(address) = spec.get("clusterIP").filter(|address| address.as_str() == Some("None")) {
                cx.refuse(
                    address,
                    &format!("cannot be `None` on a Service of type {}", backticked(service_type)),
                );
            }
        }
    }
    if service_type != "LoadBalancer" {
        cx.forbid_interim(
            non_zero_at(spec, "loadBalancerSourceRanges"),
            "needs `type: LoadBalancer`",
        );
        for field in ["allocateLoadBalancerNodePorts", "loadBalancerClass"] {
            cx.forbid_interim(spec.get(field).filter(|_| cx.since(22)), "needs `type: LoadBalancer`");
        }
    }
    let has_external_ips = service_type == "ClusterIP" && cx.since(29) && non_zero_at(spec, "externalIPs").is_some();
    if !matches!(service_type, "NodePort" | "LoadBalancer") && !has_external_ips {
        cx.forbid_interim(
            non_zero_at(spec, "externalTrafficPolicy").filter(|&policy| cx.is_error_free(policy)),
            &unfit,
        );
    }
    let is_local = spec
        .get("externalTrafficPolicy")
        .is_some_and(|policy| policy.as_str() != Some("Cluster"));
    if service_type != "LoadBalancer" || !is_local {
        cx.forbid_interim(
            non_zero_at(spec, "healthCheckNodePort"),
            "needs `type: LoadBalancer` and `externalTrafficPolicy: Local`",
        );
    }
})];

fn needs_node_ports<'a>(cx: &mut Context<'a>, spec: Node<'a>, port: Node<'a>) {
    let finding = cx.fault(port, "needs `type: NodePort` or `type: LoadBalancer`");
    cx.push(match spec.get("type") {
        Some(written) => finding
            .label(written.headline(), "the Service's type")
            .with_replacement(written, "NodePort", false),
        None => finding,
    });
}

pub(super) static CASES: &[Case] = &[
    bad(
        SERVICE,
        "type: ClusterIP, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30081}]",
    ),
    bad(SERVICE, "type: nodeport, ports: [{port: 80, nodePort: 30080}]").reported_as(RuleCode::InvalidEnum),
    bad(SERVICE, "type: LoadBalancer, clusterIP: None"),
    bad(SERVICE, "type: ExternalName, externalName: a.example, clusterIP: None"),
    bad(SERVICE, "externalTrafficPolicy: Local"),
    good(SERVICE, "externalTrafficPolicy: Local, externalIPs: [192.0.2.1]").since(29),
    bad(SERVICE, "allocateLoadBalancerNodePorts: false").since(22),
    bad(SERVICE, "loadBalancerSourceRanges: [10.0.0.0/8]"),
    bad(SERVICE, "type: LoadBalancer, healthCheckNodePort: 30001"),
    good(
        SERVICE,
        "type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30001",
    ),
];

#[cfg(test)]
mod tests {
    use manifix_diagnostic::Span;
    use manifix_schema::{Schema, Version, bundled_pack};
    use manifix_yaml::Document;

    use crate::Checker;

    /// After so many errors, the one on `type` is too far back for the rule to see.
    #[test]
    fn an_invalid_type_is_escaped_in_messages() {
        let checker = Checker::new(Schema::from_pack(bundled_pack(Version::NEWEST)).unwrap());
        let spec = format!(
            r#"type: "\e[2J", clusterIP: None, externalIPs: [{}]"#,
            "1, ".repeat(300)
        );
        let text = format!("{{apiVersion: v1, kind: Service, metadata: {{name: a}}, spec: {{{spec}}}}}");
        let parsed = Document::parse(&text, Span::new(0, text.len()));
        assert!(
            checker
                .check(&parsed)
                .iter()
                .all(|finding| !finding.to_diagnostic().message.contains('\u{1b}'))
        );
    }
}
