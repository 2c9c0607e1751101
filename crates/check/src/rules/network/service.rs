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

const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";

pub(super) static HOOKS: &[Hook] = &[
    on("Service", |cx, service| {
        cx.require(service, "spec", &[]);
        if let Some(annotations) = service.at("metadata.annotations") {
            check_annotations(cx, service, annotations);
        }
    }),
    on("ServiceSpec", |cx, spec| {
        if string_at(spec, "type") == "ExternalName" {
            let name = cx.require(spec, "externalName", &[]);
            cx.format(name, |name| {
                formats::dns_subdomain(name.strip_suffix('.').unwrap_or(name))
            });
        }
        if string_at(spec, "sessionAffinity") == "ClientIP" {
            cx.range(spec.at("sessionAffinityConfig.clientIP.timeoutSeconds"), 1..=86400);
        }
    }),
    on("ServiceSpec.selector", labels::check),
    on("ServiceSpec.externalIPs[]", |cx, address| _ = cx.routable_ip(address)),
    on("ServiceSpec.loadBalancerSourceRanges[]", |cx, range| {
        check_range(cx, range, range.as_str().unwrap_or_default())
    }),
    on("ServiceSpec.loadBalancerClass", |cx, class| {
        _ = cx.format(class, formats::qualified_name)
    }),
    on("ServiceSpec.trafficDistribution", |cx, choice| {
        let choices = ["PreferClose", "PreferSameNode", "PreferSameZone"];
        cx.one_of(choice, if cx.since(34) { &choices } else { &choices[..1] });
    }),
];

fn check_annotations<'a>(cx: &mut Context<'a>, service: Node<'a>, annotations: Node<'a>) {
    // The field takes precedence.
    if let Some(ranges) = annotations
        .get(SOURCE_RANGES)
        .filter(|_| non_zero_at(service, "spec.loadBalancerSourceRanges").is_none())
    {
        if string_at(service, "spec.type") != "LoadBalancer" {
            cx.forbid_interim(ranges, "needs `type: LoadBalancer`");
        } else if let Some(written) = ranges.as_str().filter(|written| !written.trim().is_empty()) {
            written.split(',').for_each(|range| check_range(cx, ranges, range));
        }
    }
    if let Some(mode) = annotations
        .get("service.kubernetes.io/topology-mode")
        .filter(|_| cx.since(27))
        && let Some(hints) = annotations.get("service.kubernetes.io/topology-aware-hints")
        && mode.value() != hints.value()
    {
        cx.push(
            cx.fault(mode, "must equal the older annotation for hints")
                .label(hints.headline(), "which says this"),
        );
    }
}

fn check_range<'a>(cx: &mut Context<'a>, node: Node<'a>, range: &str) {
    if let Err(flaw) = cx.cidr_format()(range.trim()) {
        cx.refuse(node, &format!("cannot have {}: it {flaw}", backticked(range)));
    }
}

pub(super) static CASES: &[Case] = &[
    lacks(SERVICE.at(""), "spec: null"),
    lacks(SERVICE, "type: ExternalName"),
    good(SERVICE, "type: ExternalName, externalName: db.example., ports: null"),
    bad(SERVICE, "selector: {app: my app}"),
    bad(SERVICE, "externalIPs: [127.0.0.1]"),
    good(SERVICE, "externalIPs: [192.0.2.01]").until(35),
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
