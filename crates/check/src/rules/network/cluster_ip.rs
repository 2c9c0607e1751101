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

#[derive(Hash)]
enum Fault {
    FirstDiffersFromClusterIp,
    AddressAfterNone,
    MiscapitalizedNone,
    WrongFamily { family: &'static str },
    FamilyTwice { family: &'static str },
    NeedsDualStack,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::FirstDiffersFromClusterIp => format!("{subject} must equal `clusterIP`."),
            Self::AddressAfterNone => format!("{subject} cannot follow `None`."),
            Self::MiscapitalizedNone => format!("{subject} must be an IP address or `None`, with a capital."),
            Self::WrongFamily { family } => format!("{subject} is an {family} address."),
            Self::FamilyTwice { family } => format!("A Service has at most one {family} address."),
            Self::NeedsDualStack => format!("{subject} needs `ipFamilyPolicy: PreferDualStack` or `RequireDualStack`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ServiceSpec", check_service)];

fn check_service<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if string_at(spec, "type") == "ExternalName" {
        return;
    }
    for family in items_at(spec, "ipFamilies") {
        cx.one_of(family, &["IPv4", "IPv6"]);
    }
    cx.unique(items_at(spec, "ipFamilies"), "family");
    check_first_of_list(cx, spec);
    check_addresses(cx, spec);
    check_family_policy(cx, spec);
}

/// `clusterIPs` must start with the `clusterIP`.
fn check_first_of_list<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(first) = items_at(spec, "clusterIPs").next() else {
        return;
    };
    let Some(primary) = non_zero_at(spec, "clusterIP") else {
        cx.require(spec, "clusterIP", first.as_str().as_slice());
        return;
    };
    if primary.value() != first.value() {
        let finding = cx.finding(first, Fault::FirstDiffersFromClusterIp);
        cx.push(finding.label(primary.primary_span(), "which is this"));
    }
}

fn check_addresses<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let primary = non_zero_at(spec, "clusterIP");
    let written = string_at(spec, "clusterIP");
    let secondaries = items_at(spec, "clusterIPs").skip(1);
    if written == "None" {
        for address in secondaries {
            cx.report(address, Fault::AddressAfterNone);
        }
    } else if let Some(primary) = primary
        && written.eq_ignore_ascii_case("none")
    {
        let finding = cx.finding(primary, Fault::MiscapitalizedNone);
        cx.push(finding.with_replacement(primary, "None", Applicability::Sure));
    } else {
        check_families(cx, spec, primary.into_iter().chain(secondaries));
    }
}

/// Each address must be valid, of the family at its place in `ipFamilies`, and the only one of that family.
fn check_families<'a>(cx: &mut Context<'a>, spec: Node<'a>, addresses: impl Iterator<Item = Node<'a>>) {
    let mut families = Vec::new();
    for node in addresses {
        if let Some(address) = cx.ip(node) {
            families.push((family(address), node));
        }
    }
    for (&(family, address), declared) in families.iter().zip(items_at(spec, "ipFamilies")) {
        if declared.as_str() != Some(family) && cx.is_error_free(declared) {
            let finding = cx.finding(address, Fault::WrongFamily { family });
            cx.push(finding.label(declared.primary_span(), "but its family is this"));
        }
    }
    cx.unique_by(families.into_iter(), |&family| Fault::FamilyTwice { family });
}

/// A single-stack Service has no second address or family.
fn check_family_policy<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let second_address = items_at(spec, "clusterIPs").nth(1);
    let second_family = items_at(spec, "ipFamilies").nth(1);
    if let Some(second) = second_address.or(second_family)
        && is_single_stack(cx, spec)
        && cx.is_error_free(spec)
    {
        cx.report(second, Fault::NeedsDualStack);
    }
}

fn is_single_stack(cx: &Context, spec: Node) -> bool {
    let policy = string_at(spec, "ipFamilyPolicy");
    if !policy.is_empty() {
        return policy == "SingleStack";
    }
    // It is the default since 1.23, except for a headless Service without a selector.
    let is_headless = string_at(spec, "clusterIP") == "None";
    let has_selector = non_zero_at(spec, "selector").is_some();
    cx.since(23) && (!is_headless || has_selector)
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
