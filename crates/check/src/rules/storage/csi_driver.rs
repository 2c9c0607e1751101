use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidCsiDriver,
    severity: Severity::Error,
    explanation: "A CSIDriver asks for at most one token for each audience, and a token lasts at least ten minutes. \
        A CSIStorageCapacity names a valid class, and its `capacity` is not negative.",
    bad: "\
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disks.example.com
spec:
  tokenRequests:
  - audience: vault
    expirationSeconds: 60
",
    good: "\
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disks.example.com
spec:
  tokenRequests:
  - audience: vault
    expirationSeconds: 600
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("CSIDriverSpec.tokenRequests", |cx, requests| {
        requests
            .items()
            .for_each(|request| cx.range(request.get("expirationSeconds"), 600..=1 << 32));
        let audiences = requests
            .items()
            .map(|request| (string_at(request, "audience"), request));
        cx.unique_by(audiences, |audience| {
            format!("The audience {} is used twice.", backticked(audience))
        });
    }),
    on("CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds", |cx, period| {
        cx.range(period, 10..)
    }),
    on("CSIStorageCapacity.storageClassName", |cx, name| {
        _ = cx.format(name, formats::dns_subdomain)
    }),
    on("CSIStorageCapacity.capacity", |cx, capacity| cx.not_negative(capacity)),
];

const DRIVER: Fixture = Fixture(
    "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[bad(DRIVER, "tokenRequests: [{audience: a}, {audience: a}]")];
