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

#[derive(Hash)]
struct RepeatedAudience<'a> {
    audience: &'a str,
}

impl Violation for RepeatedAudience<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!("The audience {} is used twice.", backticked(self.audience))
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("CSIDriverSpec.tokenRequests", check_token_requests),
    on("CSIDriverSpec.serviceAccountTokenInSecrets", |cx, _| {
        cx.require(cx.owner(), "tokenRequests", &[]);
    }),
    on("CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds", |cx, period| {
        cx.range(period, 10..)
    }),
    on("CSIStorageCapacity.storageClassName", |cx, name| {
        _ = cx.format(name, formats::dns_subdomain)
    }),
    on("CSIStorageCapacity.capacity", |cx, capacity| cx.not_negative(capacity)),
];

fn check_token_requests<'a>(cx: &mut Context<'a>, requests: Node<'a>) {
    for request in requests.items() {
        cx.range(request.get("expirationSeconds"), 600..=1 << 32);
    }
    // The empty audience counts too, which `Context::unique_in` would leave out.
    let by_audience = requests
        .items()
        .map(|request| (string_at(request, "audience"), request));
    cx.unique_by(by_audience, |&audience| RepeatedAudience { audience });
}

const DRIVER: Fixture = Fixture(
    "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    bad(DRIVER, "tokenRequests: [{audience: a}, {audience: a}]"),
    lacks(DRIVER, "serviceAccountTokenInSecrets: false").since(35),
    good(
        DRIVER,
        "serviceAccountTokenInSecrets: true, tokenRequests: [{audience: a}]",
    )
    .since(35),
];
