use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidLease,
    severity: Severity::Error,
    explanation: "A Lease lasts at least a second, and its count of transitions is not negative.",
    bad: "\
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: leader
spec:
  leaseDurationSeconds: 0
",
    good: "\
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: leader
spec:
  leaseDurationSeconds: 15
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("LeaseSpec.leaseDurationSeconds", |cx, seconds| cx.range(seconds, 1..)),
    on("LeaseSpec.leaseTransitions", |cx, count| cx.range(count, 0..)),
];

const LEASE: Fixture = Fixture(
    "{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a}, spec: {}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[good(LEASE, "leaseTransitions: 0"), bad(LEASE, "leaseTransitions: -1")];
