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

#[derive(Hash)]
enum Fault<'a> {
    NotForType { service_type: &'a str },
    Headless { service_type: &'a str },
    NeedsNodePorts,
    NeedsLoadBalancer,
    NeedsLocalLoadBalancer,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NotForType { service_type } => {
                format!(
                    "{subject} cannot be set on a Service of type {}.",
                    backticked(service_type)
                )
            }
            Self::Headless { service_type } => {
                format!(
                    "{subject} cannot be `None` on a Service of type {}.",
                    backticked(service_type)
                )
            }
            Self::NeedsNodePorts => format!("{subject} needs `type: NodePort` or `type: LoadBalancer`."),
            Self::NeedsLoadBalancer => format!("{subject} needs `type: LoadBalancer`."),
            Self::NeedsLocalLoadBalancer => {
                format!("{subject} needs `type: LoadBalancer` and `externalTrafficPolicy: Local`.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ServiceSpec", check_service)];

fn check_service<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if spec.get("type").is_some_and(|written| !cx.is_error_free(written)) {
        return;
    }
    let service_type = non_zero_at(spec, "type").and_then(Node::as_str).unwrap_or("ClusterIP");
    match service_type {
        "ClusterIP" => forbid_node_ports(cx, spec),
        "ExternalName" => forbid_address_fields(cx, spec, service_type),
        _ => forbid_headless(cx, spec, service_type),
    }
    if service_type != "LoadBalancer" {
        forbid_load_balancer_fields(cx, spec);
    }
    check_traffic_policy(cx, spec, service_type);
    check_health_check_port(cx, spec, service_type);
}

/// Reports only the first, since one change of `type` mends them all.
fn forbid_node_ports<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(node_port) = items_at(spec, "ports").find_map(|port| non_zero_at(port, "nodePort")) else {
        return;
    };
    let mut finding = cx.finding(node_port, Fault::NeedsNodePorts);
    if let Some(written_type) = spec.get("type") {
        finding = finding
            .label(written_type.primary_span(), "the Service's type")
            .with_replacement(written_type, "NodePort", Applicability::Maybe);
    }
    cx.push(finding);
}

fn forbid_address_fields<'a>(cx: &mut Context<'a>, spec: Node<'a>, service_type: &'a str) {
    let address = non_zero_at(spec, "clusterIP").or(non_zero_at(spec, "clusterIPs"));
    for field in [address, non_zero_at(spec, "ipFamilies"), spec.get("ipFamilyPolicy")] {
        cx.forbid(field, Fault::NotForType { service_type });
    }
}

fn forbid_headless<'a>(cx: &mut Context<'a>, spec: Node<'a>, service_type: &'a str) {
    if let Some(address) = spec.get("clusterIP")
        && address.as_str() == Some("None")
    {
        cx.report(address, Fault::Headless { service_type });
    }
}

fn forbid_load_balancer_fields<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    cx.forbid(non_zero_at(spec, "loadBalancerSourceRanges"), Fault::NeedsLoadBalancer);
    if cx.since(22) {
        cx.forbid(spec.get("allocateLoadBalancerNodePorts"), Fault::NeedsLoadBalancer);
        cx.forbid(spec.get("loadBalancerClass"), Fault::NeedsLoadBalancer);
    }
}

/// Only a Service that takes traffic from outside the cluster has an `externalTrafficPolicy`.
fn check_traffic_policy<'a>(cx: &mut Context<'a>, spec: Node<'a>, service_type: &'a str) {
    let Some(policy) = non_zero_at(spec, "externalTrafficPolicy") else {
        return;
    };
    let takes_external_traffic = match service_type {
        "NodePort" | "LoadBalancer" => true,
        "ClusterIP" => cx.since(29) && non_zero_at(spec, "externalIPs").is_some(),
        _ => false,
    };
    if !takes_external_traffic && cx.is_error_free(policy) {
        cx.forbid(policy, Fault::NotForType { service_type });
    }
}

fn check_health_check_port<'a>(cx: &mut Context<'a>, spec: Node<'a>, service_type: &str) {
    // An invalid policy has its own error, and may have been meant as `Local`.
    let policy = spec.get("externalTrafficPolicy");
    let may_be_local = policy.is_some_and(|policy| policy.as_str() != Some("Cluster"));
    if service_type != "LoadBalancer" || !may_be_local {
        cx.forbid(non_zero_at(spec, "healthCheckNodePort"), Fault::NeedsLocalLoadBalancer);
    }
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
        for finding in checker.check(&parsed) {
            assert!(!finding.to_diagnostic().message.contains('\u{1b}'));
        }
    }
}
