use super::addresses::{canonical, family, strict_cidr};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidServiceCidr,
    severity: Severity::Error,
    explanation: "A ServiceCIDR has one range of addresses, or one of each family. Each is written in its shortest \
        form, with only zeros after the prefix.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: extra
spec:
  cidrs: [10.200.0.1/16]
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata:
  name: extra
spec:
  cidrs: [10.200.0.0/16]
",
};

#[derive(Hash)]
struct FamilyTwice {
    family: &'static str,
}

impl Violation for FamilyTwice {
    fn message(&self, _subject: Subject) -> String {
        format!("A ServiceCIDR has at most one {} range.", self.family)
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ServiceCIDR", check_ranges)];

fn check_ranges<'a>(cx: &mut Context<'a>, service_cidr: Node<'a>) {
    let Some(ranges) = cx.require(service_cidr, "spec.cidrs", &[]) else {
        return;
    };
    for range in ranges.items() {
        if range.as_str().is_some() {
            cx.format(range, canonical_cidr);
        }
    }
    let families = ranges.items().filter_map(|range| {
        let (address, _) = formats::parse_cidr(range.as_str()?)?;
        Some((family(address), range))
    });
    cx.unique_by(families, |&family| FamilyTwice { family });
}

fn canonical_cidr(text: &str) -> formats::FormatResult {
    strict_cidr(text)?;
    canonical(text)
}

const RANGES: Fixture = Fixture(
    "{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: a}, spec: {}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    good(RANGES, "cidrs: [10.200.0.0/16, 'fd00::/112']").since(33),
    bad(RANGES, "cidrs: ['FD00::/112']").since(33),
    bad(RANGES, "cidrs: [10.200.0.0/16, 10.201.0.0/16]").since(33),
    lacks(RANGES, "cidrs: []").since(33),
];
