use super::{OBJECT, SERVICE};
use crate::formats::{Flaw, FormatResult};
use crate::rules::cluster::node::pod_ranges;
use crate::rules::network::addresses::{canonical, strict_cidr, strict_ip};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::AmbiguousAddress,
    severity: Severity::Warning,
    explanation: "Programs may read this address or range in different ways: it has leading zeros, or bits set \
        after its prefix, or is not in the standard form of IPv6. Kubernetes 1.36 refuses the first two in most \
        fields.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: LoadBalancer
  ports: [{port: 80}]
  loadBalancerSourceRanges: [192.0.2.7/24]
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: LoadBalancer
  ports: [{port: 80}]
  loadBalancerSourceRanges: [192.0.2.0/24]
",
};

#[derive(Hash)]
struct Fault<'a> {
    written: &'a str,
    flaw: Flaw,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "Programs may read {} in different ways: it {}.",
            backticked(self.written),
            self.flaw
        )
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ServiceSpec.clusterIPs[] ServiceSpec.externalIPs[] ServiceSpec.loadBalancerIP \
        ServiceSpec.loadBalancerSourceRanges[]",
        |cx, address| check_address(cx, address, 27),
    ),
    on(
        "HostAlias.ip PodDNSConfig.nameservers[] EndpointAddress.ip Endpoint.addresses[] IPBlock.cidr IPBlock.except[]",
        |cx, address| check_address(cx, address, 33),
    ),
    // It repeats the first of the `clusterIPs`, if there are any.
    on("ServiceSpec.clusterIP", |cx, address| {
        if non_zero_at(cx.owner(), "clusterIPs").is_none() {
            check_address(cx, address, 27);
        }
    }),
    on("NodeSpec", |cx, spec| {
        for range in pod_ranges(spec) {
            check_address(cx, range, 33);
        }
    }),
];

fn check_address<'a>(cx: &mut Context<'a>, node: Node<'a>, since: u8) {
    let written = node.as_str().unwrap_or_default();
    // Before 1.33 the server only minded what Go's own parser refuses or prints in another way.
    let verdict = if cx.since(33) {
        unambiguous(written)
    } else {
        plainly_written(written)
    };
    if let Err(flaw) = verdict
        && cx.warns_of(node, since)
    {
        cx.report(node, Fault { written, flaw });
    }
}

/// Passes what is neither an address nor a range, such as `None`.
fn unambiguous(text: &str) -> FormatResult {
    if formats::parse_cidr(text).is_some() {
        strict_cidr(text)?;
    } else if formats::parse_ip(text).is_some() {
        strict_ip(text)?;
    } else {
        return Ok(());
    }
    canonical(text)
}

fn plainly_written(text: &str) -> FormatResult {
    let address = text.split('/').next().unwrap_or(text);
    let is_ipv4_as_ipv6 = address.contains(':') && formats::parse_ip(address).is_some_and(|parsed| parsed.is_ipv4());
    if is_ipv4_as_ipv6 { Ok(()) } else { unambiguous(address) }
}

pub(super) static CASES: &[Case] = &[
    bad(SERVICE, "loadBalancerIP: 192.0.2.01").since(27),
    bad(SERVICE, "loadBalancerIP: '2001:DB8::1'").since(27),
    good(SERVICE, "loadBalancerIP: '2001:db8::1'"),
    good(SERVICE, "loadBalancerIP: '::ffff:192.0.2.1'").until(32),
    bad(SERVICE, "loadBalancerIP: '::ffff:192.0.2.1'").since(33),
    good(SERVICE, "type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1/8]").until(32),
    bad(POD, "hostAliases: [{ip: 10.0.0.01}]").since(33).until(35),
    bad(POD, "hostAliases: [{ip: 10.0.0.01}]")
        .reported_as(RuleCode::InvalidHostname)
        .since(36),
    bad(POD, "dnsConfig: {nameservers: [10.0.0.01]}")
        .reported_as(RuleCode::InvalidDnsConfig)
        .since(36),
    bad(POD, "dnsConfig: {nameservers: ['2001:db8:0::1']}").since(33),
    bad(
        OBJECT,
        "kind: Node, spec: {podCIDR: 10.0.0.1/8, podCIDRs: [10.0.0.1/8]}",
    )
    .since(33)
    .until(35),
    bad(OBJECT, "kind: Node, spec: {podCIDR: 10.0.0.1/8}")
        .reported_as(RuleCode::InvalidNode)
        .since(36),
];
