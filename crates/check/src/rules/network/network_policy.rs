use super::addresses::is_within;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidNetworkPolicy,
    severity: Severity::Error,
    explanation: "A peer of a NetworkPolicy is an `ipBlock` or a set of selectors, and not both. Exceptions lie within \
        their range, and `endPort` follows a numeric `port`.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: office
spec:
  podSelector: {}
  ingress:
  - from:
    - ipBlock:
        cidr: 192.0.2.7
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: office
spec:
  podSelector: {}
  ingress:
  - from:
    - ipBlock:
        cidr: 192.0.2.7/32
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("NetworkPolicySpec.policyTypes", |cx, types| cx.max_items(types, 2)),
    on("NetworkPolicyPort", |cx, entry| {
        cx.port(entry.get("port"));
        let Some(end) = entry.get("endPort").filter(|_| cx.since(22)) else {
            return;
        };
        match entry.get("port").and_then(Node::as_int) {
            Some(start) => cx.range(end, start.min(65535)..=65535),
            None if cx.is_error_free(entry) => cx.forbid_interim(end, "needs a `port` that is a number"),
            None => {}
        }
    }),
    on("NetworkPolicyPeer", |cx, peer| {
        if peer.get("ipBlock").is_some() {
            cx.at_most_one(peer, &["ipBlock", "namespaceSelector", "podSelector"]);
        } else if peer.get("namespaceSelector").or(peer.get("podSelector")).is_none() && cx.is_error_free(peer) {
            cx.refuse(
                peer,
                "needs a `podSelector`, a `namespaceSelector` or an `ipBlock`. An empty selector is `{}`",
            );
        }
    }),
    on("IPBlock", |cx, block| {
        let outer = non_zero_at(block, "cidr").and_then(|range| check_range(cx, range));
        for exception in items_at(block, "except") {
            if check_range(cx, exception)
                .zip(outer)
                .is_some_and(|(inner, outer)| !is_within(inner, outer))
            {
                cx.refuse(
                    exception,
                    &format!(
                        "must be a smaller range within {}",
                        backticked(string_at(block, "cidr"))
                    ),
                );
            }
        }
    }),
];

fn check_range<'a>(cx: &mut Context<'a>, range: Node<'a>) -> Option<(std::net::IpAddr, u8)> {
    let written = range.as_str().unwrap_or_default();
    if let Some(address) = formats::parse_ip(written) {
        let single = format!("{address}/{}", if address.is_ipv4() { 32 } else { 128 });
        cx.push(
            cx.fault(range, "needs the length of its prefix, such as `/24`")
                .with_replacement(range, &single, false),
        );
    }
    cx.format(range, cx.cidr_format())
        .then(|| formats::parse_cidr(written))?
}

const RULE_OF_POLICY: Fixture = Fixture(
    "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{}]}}",
    "/spec/egress/0",
);

pub(super) static CASES: &[Case] = &[
    good(
        RULE_OF_POLICY,
        "to: [{podSelector: {}, namespaceSelector: {}}], ports: [{protocol: UDP}, {port: dns}]",
    ),
    bad(RULE_OF_POLICY, "to: [{podSelector: null}]"),
    bad(RULE_OF_POLICY, "to: [{podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]"),
    good(
        RULE_OF_POLICY,
        "to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8]}}]",
    ),
    bad(
        RULE_OF_POLICY,
        "to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]",
    ),
    bad(
        RULE_OF_POLICY,
        "to: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]",
    ),
    good(RULE_OF_POLICY, "to: [{ipBlock: {cidr: 10.0.0.1/8}}]").until(35),
    bad(RULE_OF_POLICY, "to: [{ipBlock: {cidr: 10.0.0.1/8}}]").since(36),
    bad(RULE_OF_POLICY, "ports: [{port: '53'}]"),
    bad(RULE_OF_POLICY, "ports: [{port: 90, endPort: 80}]").since(22),
    bad(RULE_OF_POLICY, "ports: [{port: dns, endPort: 80}]").since(22),
    bad(RULE_OF_POLICY.at("/spec"), "policyTypes: [Ingress, Egress, Egress]"),
];
