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

pub(super) static HOOKS: &[Hook] = &[
    on("EndpointSubset", |cx, subset| {
        if non_zero_at(subset, "notReadyAddresses").is_none() {
            cx.require(subset, "addresses", &[]);
        }
    }),
    on("EndpointSubset.ports", require_names),
    on("EndpointAddress.ip", |cx, address| _ = cx.routable_ip(address)),
    on("EndpointAddress.hostname core/v1.EndpointPort.name", |cx, name| {
        _ = cx.format(name, formats::dns_label)
    }),
    on("EndpointAddress.nodeName", |cx, name| {
        _ = cx.format(name, formats::dns_subdomain)
    }),
    on("core/v1.EndpointPort.port", |cx, port| cx.port(port)),
    on("core/v1.EndpointPort.appProtocol", |cx, name| {
        _ = cx.format(name, formats::qualified_name)
    }),
    on("EndpointSlice.endpoints", |cx, endpoints| cx.max_items(endpoints, 1000)),
    on("EndpointSlice.ports", |cx, ports| {
        cx.max_items(ports, if cx.since(26) { 20_000 } else { 100 });
        for port in ports.items() {
            cx.format(non_zero_at(port, "name"), formats::dns_label);
            cx.format(port.get("appProtocol"), formats::qualified_name);
        }
        let names = ports
            .items()
            .map(|port| (string_at(port, "name"), port.get("name").unwrap_or(port)));
        cx.unique_by(names, |name| match *name {
            "" => "Only one port may be without a name.".into(),
            name => format!("The port name {} is used twice.", backticked(name)),
        });
    }),
    on("Endpoint.addresses", |cx, addresses| {
        cx.max_items(addresses, 100);
        addresses.items().for_each(|address| check_address(cx, address));
    }),
    on("Endpoint.hostname", |cx, name| _ = cx.format(name, formats::dns_label)),
    on("Endpoint.nodeName", |cx, name| {
        _ = cx.format(name, formats::dns_subdomain)
    }),
    on("EndpointHints.forZones", |cx, zones| {
        check_hints(cx, zones, formats::label_value)
    }),
    on("EndpointHints.forNodes", |cx, nodes| {
        check_hints(cx, nodes, formats::dns_subdomain)
    }),
];

fn check_address<'a>(cx: &mut Context<'a>, address: Node<'a>) {
    match string_at(cx.root, "addressType") {
        "FQDN" => {
            cx.format(address, |name| {
                let name = name.strip_suffix('.').unwrap_or(name);
                formats::domain(name).and_then(|()| name.split('.').try_for_each(formats::dns_label))
            });
        }
        wanted @ ("IPv4" | "IPv6") => match cx.routable_ip(address).map(family) {
            Some(found) if found != wanted => {
                cx.refuse(address, &format!("must be an {wanted} address, as `addressType` says"))
            }
            Some("IPv6") if cx.since(33) => {
                _ = cx.format(address, |text| strict_ip(text).and_then(|()| canonical(text)))
            }
            _ => {}
        },
        _ => {}
    }
}

fn check_hints<'a>(cx: &mut Context<'a>, hints: Node<'a>, format: formats::Format) {
    cx.max_items(hints, 8);
    cx.named_items(hints, "name", format, "hint");
}

/// From 1.33 it is deprecated, which is a finding of its own.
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
    good(SLICE, "addressType: FQDN, endpoints: [{addresses: [db.example.]}]"),
    bad(SLICE, "addressType: FQDN, endpoints: [{addresses: [db]}]"),
    bad(SLICE, "addressType: IPv6, endpoints: [{addresses: ['fd00:0::1']}]").since(33),
    bad(SLICE, "ports: [{port: 80}, {port: 81}]"),
    good(SLICE, "ports: [{port: 0}, {name: a}]"),
    bad(
        SLICE,
        "endpoints: [{addresses: [192.0.2.1], hints: {forZones: [{name: a}, {name: a}]}}]",
    )
    .since(24),
];
