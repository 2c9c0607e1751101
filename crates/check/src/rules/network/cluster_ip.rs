use super::SERVICE;
use super::addresses::family;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidClusterIp,
    severity: Severity::Error,
    explanation: "`clusterIP` is an address or `None`, and `clusterIPs` starts with the same. A second address or \
        family needs a dual-stack `ipFamilyPolicy`. Whether an address lies in the cluster's range, only the cluster \
        knows.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  clusterIP: none
  ports: [{port: 5432}]
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: db
spec:
  clusterIP: None
  ports: [{port: 5432}]
",
};

pub(super) static HOOKS: &[Hook] = &[on("ServiceSpec", |cx, spec| {
    if string_at(spec, "type") == "ExternalName" {
        return;
    }
    let (primary, all) = (non_zero_at(spec, "clusterIP"), non_zero_at(spec, "clusterIPs"));
    let families = items_at(spec, "ipFamilies");
    families.clone().for_each(|family| cx.one_of(family, &["IPv4", "IPv6"]));
    cx.unique(families.clone(), "family");
    if let Some(first) = all.and_then(|all| all.items().next()) {
        match primary {
            None => _ = cx.require(spec, "clusterIP", first.as_str().as_slice()),
            Some(primary) if primary.value() != first.value() => {
                cx.push(
                    cx.fault(first, "must equal `clusterIP`")
                        .label(primary.headline(), "which is this"),
                );
            }
            Some(_) => {}
        }
    }
    let further = items_at(spec, "clusterIPs").skip(1);
    match primary.map(|primary| (primary, primary.as_str().unwrap_or_default())) {
        Some((_, "None")) => further.for_each(|address| cx.refuse(address, "cannot follow `None`")),
        Some((node, written)) if written.eq_ignore_ascii_case("none") => {
            cx.push(
                cx.fault(node, "must be an IP address or `None`, with a capital")
                    .with_replacement(node, "None", true),
            );
        }
        _ => check_addresses(cx, primary.into_iter().chain(further), families),
    }
    check_policy(cx, spec);
})];

fn check_addresses<'a>(
    cx: &mut Context<'a>,
    addresses: impl Iterator<Item = Node<'a>>,
    families: impl Iterator<Item = Node<'a>>,
) {
    let parsed: Vec<_> = addresses
        .filter_map(|node| Some((family(cx.ip(node)?), node)))
        .collect();
    for (&(own, address), wanted) in parsed.iter().zip(families) {
        if wanted.as_str() != Some(own) && cx.is_error_free(wanted) {
            cx.push(
                cx.fault(address, &format!("is an {own} address"))
                    .label(wanted.headline(), "but its family is this"),
            );
        }
    }
    cx.unique_by(parsed.into_iter(), |family| {
        format!("A Service has at most one {family} address.")
    });
}

fn check_policy<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let is_single = match string_at(spec, "ipFamilyPolicy") {
        "" => cx.since(23) && (string_at(spec, "clusterIP") != "None" || non_zero_at(spec, "selector").is_some()),
        policy => policy == "SingleStack",
    };
    let second = ["clusterIPs", "ipFamilies"]
        .iter()
        .find_map(|list| items_at(spec, list).nth(1));
    if let Some(second) = second.filter(|_| is_single && cx.is_error_free(spec)) {
        cx.refuse(second, "needs `ipFamilyPolicy: PreferDualStack` or `RequireDualStack`");
    }
}

pub(super) static CASES: &[Case] = &[
    good(SERVICE, "clusterIP: ''"),
    bad(SERVICE, "clusterIP: 10.96.0"),
    good(SERVICE, "clusterIP: None, clusterIPs: [None]"),
    lacks(SERVICE, "clusterIPs: [None]"),
    bad(SERVICE, "clusterIP: 10.96.0.7, clusterIPs: [10.96.0.8]"),
    bad(SERVICE, "clusterIP: 10.96.0.7, clusterIPs: [10.96.0.7, 10.96.0.8]"),
    bad(SERVICE, "clusterIP: 10.96.0.7, ipFamilies: [IPv6]"),
    bad(SERVICE, "ipFamilies: [IPv4, IPv4]"),
    bad(SERVICE, "ipFamilies: [IPv4, IPv6], ipFamilyPolicy: SingleStack"),
    bad(SERVICE, "ipFamilies: [IPv4, IPv6]").since(23),
];
