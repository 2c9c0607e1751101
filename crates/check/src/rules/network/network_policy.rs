use super::addresses::{Cidr, is_within};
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

#[derive(Hash)]
enum Fault<'a> {
    EndPortWithoutNumber,
    EmptyPeer,
    ExceptionOutsideRange { cidr: &'a str },
    NoPrefixLength,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::EndPortWithoutNumber => format!("{subject} needs a `port` that is a number."),
            Self::EmptyPeer => format!(
                "{subject} needs a `podSelector`, a `namespaceSelector` or an `ipBlock`. An empty selector is `{{}}`."
            ),
            Self::ExceptionOutsideRange { cidr } => {
                format!("{subject} must be a smaller range within {}.", backticked(cidr))
            }
            Self::NoPrefixLength => format!("{subject} needs the length of its prefix, such as `/24`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("NetworkPolicySpec.policyTypes", |cx, types| cx.max_items(types, 2)),
    on("NetworkPolicyPort", check_port),
    on("NetworkPolicyPeer", check_peer),
    on("IPBlock", check_ip_block),
];

fn check_port<'a>(cx: &mut Context<'a>, entry: Node<'a>) {
    let port = entry.get("port");
    cx.port(port);
    if !cx.since(22) {
        return;
    }
    let Some(end_port) = entry.get("endPort") else { return };
    if let Some(start) = port.and_then(Node::as_int) {
        cx.range(end_port, start.min(65535)..=65535);
    } else if cx.is_error_free(entry) {
        cx.forbid(end_port, Fault::EndPortWithoutNumber);
    }
}

fn check_peer<'a>(cx: &mut Context<'a>, peer: Node<'a>) {
    let has_selector = peer.get("namespaceSelector").is_some() || peer.get("podSelector").is_some();
    if peer.get("ipBlock").is_some() {
        cx.at_most_one(peer, &["ipBlock", "namespaceSelector", "podSelector"]);
    } else if !has_selector && cx.is_error_free(peer) {
        cx.report(peer, Fault::EmptyPeer);
    }
}

fn check_ip_block<'a>(cx: &mut Context<'a>, block: Node<'a>) {
    let outer = match non_zero_at(block, "cidr") {
        Some(range) => check_range(cx, range),
        None => None,
    };
    for exception in items_at(block, "except") {
        let inner = check_range(cx, exception);
        if let (Some(inner), Some(outer)) = (inner, outer)
            && !is_within(inner, outer)
        {
            let cidr = string_at(block, "cidr");
            cx.report(exception, Fault::ExceptionOutsideRange { cidr });
        }
    }
}

/// Returns the range, if it is valid.
fn check_range<'a>(cx: &mut Context<'a>, range: Node<'a>) -> Option<Cidr> {
    let written = range.as_str().unwrap_or_default();
    if let Some(address) = formats::parse_ip(written) {
        let full_length = if address.is_ipv4() { 32 } else { 128 };
        let finding = cx.finding(range, Fault::NoPrefixLength);
        cx.push(finding.with_replacement(range, &format!("{address}/{full_length}"), Applicability::Maybe));
    }
    let is_valid = cx.format(range, cx.cidr_format());
    if is_valid { formats::parse_cidr(written) } else { None }
}

const EGRESS_RULE: Fixture = Fixture(
    "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, \
    spec: {podSelector: {}, egress: [{}]}}",
    "/spec/egress/0",
);

pub(super) static CASES: &[Case] = &[
    good(
        EGRESS_RULE,
        "to: [{podSelector: {}, namespaceSelector: {}}], ports: [{protocol: UDP}, {port: dns}]",
    ),
    bad(EGRESS_RULE, "to: [{podSelector: null}]"),
    bad(EGRESS_RULE, "to: [{podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]"),
    good(EGRESS_RULE, "to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8]}}]"),
    bad(EGRESS_RULE, "to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]"),
    bad(
        EGRESS_RULE,
        "to: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]",
    ),
    bad(EGRESS_RULE, "to: [{ipBlock: {cidr: 10.0.0.1/8}}]")
        .reported_as(RuleCode::AmbiguousAddress)
        .since(33)
        .until(35),
    bad(EGRESS_RULE, "to: [{ipBlock: {cidr: 10.0.0.1/8}}]").since(36),
    bad(EGRESS_RULE, "ports: [{port: '53'}]"),
    bad(EGRESS_RULE, "ports: [{port: 90, endPort: 80}]").since(22),
    bad(EGRESS_RULE, "ports: [{port: dns, endPort: 80}]").since(22),
    bad(EGRESS_RULE.at("/spec"), "policyTypes: [Ingress, Egress, Egress]"),
];
