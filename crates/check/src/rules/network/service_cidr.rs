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

pub(super) static HOOKS: &[Hook] = &[on("ServiceCIDR", |cx, object| {
    let Some(ranges) = cx.require(object, "spec.cidrs", &[]) else {
        return;
    };
    for range in ranges.items().filter(|range| range.as_str().is_some()) {
        cx.format(range, |range| strict_cidr(range).and_then(|()| canonical(range)));
    }
    let families = ranges
        .items()
        .filter_map(|range| Some((family(formats::parse_cidr(range.as_str()?)?.0), range)));
    cx.unique_by(families, |family| {
        format!("A ServiceCIDR has at most one {family} range.")
    });
})];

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
