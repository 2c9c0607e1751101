use super::addresses::{canonical, family, strict_ip};
use super::service_port::require_names;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidEndpoints,
    severity: Severity::Error,
    explanation: "The addresses of an Endpoints object or an EndpointSlice must be reachable from other hosts, so \
        neither loopback nor link-local. Those of a slice are of its `addressType`. Several ports need names.",
    bad: "\
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: db-1
addressType: IPv4
endpoints:
- addresses: [\"fd00::7\"]
",
    good: "\
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: db-1
addressType: IPv4
endpoints:
- addresses: [192.0.2.7]
",
};

#[derive(Hash)]
enum Fault<'a> {
    TwoUnnamedPorts,
    PortNameTwice { name: &'a str },
    WrongFamily { address_type: &'a str },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::TwoUnnamedPorts => "Only one port may be without a name.".into(),
            Self::PortNameTwice { name } => format!("The port name {} is used twice.", backticked(name)),
            Self::WrongFamily { address_type } => {
                format!("{subject} must be an {address_type} address, as `addressType` says.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    // Endpoints objects.
    on("EndpointSubset", check_subset),
    on("EndpointSubset.ports", require_names),
    on("EndpointAddress.ip", |cx, address| {
        cx.routable_ip(address);
    }),
    on("EndpointAddress.hostname core/v1.EndpointPort.name", |cx, name| {
        cx.format(name, formats::dns_label);
    }),
    on("EndpointAddress.nodeName", |cx, name| {
        cx.format(name, formats::dns_subdomain);
    }),
    on("core/v1.EndpointPort.port", |cx, port| cx.port(port)),
    on("core/v1.EndpointPort.appProtocol", |cx, name| {
        cx.format(name, formats::qualified_name);
    }),
    // EndpointSlices.
    on("EndpointSlice.endpoints", |cx, endpoints| cx.max_items(endpoints, 1000)),
    on("EndpointSlice.ports", check_slice_ports),
    on("Endpoint.addresses", check_slice_addresses),
    on("Endpoint.hostname", |cx, name| {
        cx.format(name, formats::dns_label);
    }),
    on("Endpoint.nodeName", |cx, name| {
        cx.format(name, formats::dns_subdomain);
    }),
    on("EndpointHints.forZones", |cx, zones| {
        check_hints(cx, zones, formats::label_value)
    }),
    on("EndpointHints.forNodes", |cx, nodes| {
        check_hints(cx, nodes, formats::dns_subdomain)
    }),
];

fn check_subset<'a>(cx: &mut Context<'a>, subset: Node<'a>) {
    if non_zero_at(subset, "notReadyAddresses").is_none() {
        cx.require(subset, "addresses", &[]);
    }
}

fn check_slice_ports<'a>(cx: &mut Context<'a>, ports: Node<'a>) {
    let max_ports = if cx.since(26) { 20_000 } else { 100 };
    cx.max_items(ports, max_ports);
    for port in ports.items() {
        cx.format(non_zero_at(port, "name"), formats::dns_label);
        cx.format(port.get("appProtocol"), formats::qualified_name);
    }
    let names = ports
        .items()
        .map(|port| (string_at(port, "name"), port.get("name").unwrap_or(port)));
    cx.unique_by(names, |&name| match name {
        "" => Fault::TwoUnnamedPorts,
        name => Fault::PortNameTwice { name },
    });
}

fn check_slice_addresses<'a>(cx: &mut Context<'a>, addresses: Node<'a>) {
    cx.max_items(addresses, 100);
    let address_type = string_at(cx.root, "addressType");
    for address in addresses.items() {
        match address_type {
            "FQDN" => {
                cx.format(address, fully_qualified_name);
            }
            "IPv4" | "IPv6" => check_slice_ip(cx, address, address_type),
            _ => {}
        }
    }
}

fn check_slice_ip<'a>(cx: &mut Context<'a>, node: Node<'a>, address_type: &'a str) {
    let Some(address) = cx.routable_ip(node) else { return };
    if family(address) != address_type {
        cx.report(node, Fault::WrongFamily { address_type });
    } else if address.is_ipv6() && cx.since(33) {
        cx.format(node, canonical_ip);
    }
}

fn canonical_ip(text: &str) -> formats::FormatResult {
    strict_ip(text)?;
    canonical(text)
}

fn fully_qualified_name(text: &str) -> formats::FormatResult {
    let name = text.strip_suffix('.').unwrap_or(text);
    formats::domain(name)?;
    name.split('.').try_for_each(formats::dns_label)
}

fn check_hints<'a>(cx: &mut Context<'a>, hints: Node<'a>, name_format: formats::Format) {
    cx.max_items(hints, 8);
    cx.named_items(hints, "name", name_format, "hint");
}

/// Its cases stop at 1.32, because later versions warn that Endpoints are deprecated.
const SUBSET: Fixture = Fixture(
    "{apiVersion: v1, kind: Endpoints, metadata: {name: a}, subsets: [{addresses: [{ip: 192.0.2.1}]}]}",
    "/subsets/0",
);

const SLICE: Fixture = Fixture(
    "{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4, \
    endpoints: [{addresses: [192.0.2.1]}]}",
    "",
);

pub(super) static CASES: &[Case] = &[
    lacks(SUBSET, "addresses: null, ports: [{port: 80}]").until(32),
    good(SUBSET, "addresses: null, notReadyAddresses: [{ip: 'fd00::1'}]").until(32),
    bad(SUBSET, "addresses: [{ip: 'fe80::1'}]").until(32),
    bad(SUBSET, "addresses: [{ip: 0.0.0.0}]").until(32),
    bad(SUBSET, "ports: [{port: 65536}]").until(32),
    lacks(SUBSET, "ports: [{port: 80, name: a}, {port: 81}]").until(32),
    bad(SLICE, "endpoints: [{addresses: [127.0.0.1]}]"),
    good(SLICE, "addressType: FQDN, endpoints: [{addresses: [db.example.]}]").until(26),
    bad(SLICE, "addressType: FQDN, endpoints: [{addresses: [db]}]").until(26),
    bad(SLICE, "addressType: IPv6, endpoints: [{addresses: ['fd00:0::1']}]").since(33),
    bad(SLICE, "ports: [{port: 80}, {port: 81}]"),
    good(SLICE, "ports: [{port: 0}, {name: a}]"),
    bad(
        SLICE,
        "endpoints: [{addresses: [192.0.2.1], hints: {forZones: [{name: a}, {name: a}]}}]",
    )
    .since(24),
];
