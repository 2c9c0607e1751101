use super::SERVICE;
use crate::rules::metadata::labels;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidService,
    severity: Severity::Error,
    explanation: "A setting of a Service has the wrong form: its selector, an external name or address, a range of \
        clients, or the time for which sessions stick.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: search
spec:
  type: ExternalName
  externalName: https://search.example.com
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: search
spec:
  type: ExternalName
  externalName: search.example.com
",
};

#[derive(Hash)]
enum Fault<'a> {
    SourceRangesWithoutLoadBalancer,
    BadSourceRange { range: &'a str, flaw: formats::Flaw },
    TopologyAnnotationsDiffer,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::SourceRangesWithoutLoadBalancer => format!("{subject} needs `type: LoadBalancer`."),
            Self::BadSourceRange { range, flaw } => format!("{subject} cannot have {}: it {flaw}.", backticked(range)),
            Self::TopologyAnnotationsDiffer => format!("{subject} must equal the older annotation for hints."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Service", check_service),
    on("ServiceSpec", check_spec),
    on("ServiceSpec.selector", labels::check),
    on("ServiceSpec.externalIPs[]", |cx, address| {
        cx.routable_ip(address);
    }),
    on("ServiceSpec.loadBalancerSourceRanges[]", check_source_range_item),
    on("ServiceSpec.loadBalancerClass", |cx, class| {
        cx.format(class, formats::qualified_name);
    }),
    on("ServiceSpec.trafficDistribution", check_traffic_distribution),
];

fn check_service<'a>(cx: &mut Context<'a>, service: Node<'a>) {
    cx.require(service, "spec", &[]);
    let Some(annotations) = service.at("metadata.annotations") else {
        return;
    };
    if let Some(ranges) = annotations.get("service.beta.kubernetes.io/load-balancer-source-ranges") {
        check_source_ranges_annotation(cx, service, ranges);
    }
    if cx.since(27) {
        check_topology_annotations(cx, annotations);
    }
}

fn check_source_ranges_annotation<'a>(cx: &mut Context<'a>, service: Node<'a>, annotation: Node<'a>) {
    // The server ignores the annotation if the field is set.
    if non_zero_at(service, "spec.loadBalancerSourceRanges").is_some() {
        return;
    }
    if string_at(service, "spec.type") != "LoadBalancer" {
        cx.forbid(annotation, Fault::SourceRangesWithoutLoadBalancer);
        return;
    }
    let written = annotation.as_str().unwrap_or_default();
    if written.trim().is_empty() {
        return;
    }
    for range in written.split(',') {
        check_source_range(cx, annotation, range);
    }
}

fn check_source_range_item<'a>(cx: &mut Context<'a>, item: Node<'a>) {
    check_source_range(cx, item, item.as_str().unwrap_or_default());
}

/// `range` is the text of `node`, or a part of it. It may have spaces around it.
fn check_source_range<'a>(cx: &mut Context<'a>, node: Node<'a>, range: &'a str) {
    let format = cx.cidr_format();
    if let Err(flaw) = format(range.trim()) {
        cx.report(node, Fault::BadSourceRange { range, flaw });
    }
}

fn check_topology_annotations<'a>(cx: &mut Context<'a>, annotations: Node<'a>) {
    if let Some(mode) = annotations.get("service.kubernetes.io/topology-mode")
        && let Some(hints) = annotations.get("service.kubernetes.io/topology-aware-hints")
        && mode.value() != hints.value()
    {
        let finding = cx.finding(mode, Fault::TopologyAnnotationsDiffer);
        cx.push(finding.label(hints.primary_span(), "which says this"));
    }
}

fn check_spec<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if string_at(spec, "type") == "ExternalName" {
        let name = cx.require(spec, "externalName", &[]);
        cx.format(name, external_name);
    }
    if string_at(spec, "sessionAffinity") == "ClientIP" {
        cx.range(spec.at("sessionAffinityConfig.clientIP.timeoutSeconds"), 1..=86400);
    }
}

/// A DNS name, which may end in a dot.
fn external_name(name: &str) -> formats::FormatResult {
    formats::dns_subdomain(name.strip_suffix('.').unwrap_or(name))
}

fn check_traffic_distribution<'a>(cx: &mut Context<'a>, distribution: Node<'a>) {
    if cx.since(34) {
        cx.one_of(distribution, &["PreferClose", "PreferSameNode", "PreferSameZone"]);
    } else {
        cx.one_of(distribution, &["PreferClose"]);
    }
}

pub(super) static CASES: &[Case] = &[
    lacks(SERVICE.at(""), "spec: null"),
    lacks(SERVICE, "type: ExternalName"),
    good(SERVICE, "type: ExternalName, externalName: db.example., ports: null"),
    bad(SERVICE, "selector: {app: my app}"),
    bad(SERVICE, "externalIPs: [127.0.0.1]"),
    bad(SERVICE, "externalIPs: [192.0.2.01]")
        .reported_as(RuleCode::AmbiguousAddress)
        .since(27)
        .until(35),
    bad(SERVICE, "externalIPs: [192.0.2.01]").since(36),
    good(
        SERVICE,
        "type: LoadBalancer, loadBalancerSourceRanges: [' 192.0.2.0/24 ']",
    ),
    bad(SERVICE, "type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.1]"),
    bad(
        SERVICE,
        "sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}",
    ),
    good(SERVICE, "sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}"),
    bad(SERVICE, "trafficDistribution: Near")
        .reported_as(RuleCode::InvalidEnum)
        .since(31),
    bad(
        SERVICE.at("/metadata"),
        "annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8}",
    ),
    bad(
        SERVICE.at("/metadata"),
        "annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: auto}",
    )
    .since(27),
];
