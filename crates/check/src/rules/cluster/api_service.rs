use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidApiService,
    severity: Severity::Error,
    explanation: "An APIService is named `VERSION.GROUP` and has positive priorities. It trusts a `caBundle` or skips \
        the check, and either needs a `service`.",
    bad: "\
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: metrics
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
",
    good: "\
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.metrics.example.com
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
",
};

#[derive(Hash)]
enum Fault {
    TlsWithoutService,
    SkipVerifyWithBundle,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::TlsWithoutService => format!("{subject} needs a `service`."),
            Self::SkipVerifyWithBundle => format!("{subject} cannot go with a `caBundle`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("APIServiceSpec", check_spec),
    on("APIServiceSpec.service", check_service),
];

fn check_spec<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    check_group_and_version(cx, spec);
    cx.range(spec.get("groupPriorityMinimum"), 1..=20000);
    cx.range(spec.get("versionPriority"), 1..=1000);
    check_tls(cx, spec);
}

fn check_group_and_version<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let version = cx.require(spec, "version", &[]);
    cx.format(version, formats::dns_1035_label);
    // The core group has no name, and its only version is `v1`.
    let group = if string_at(spec, "version") == "v1" {
        non_zero_at(spec, "group")
    } else {
        cx.require(spec, "group", &[])
    };
    cx.format(group, formats::dns_subdomain);

    if cx.is_error_free(spec) {
        let name = format!("{}.{}", string_at(spec, "version"), string_at(spec, "group"));
        cx.named_after(&name, "its version and its group");
    }
}

fn check_tls<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let ca_bundle = non_zero_at(spec, "caBundle");
    let skip_verify = non_zero_at(spec, "insecureSkipTLSVerify");
    if spec.get("service").is_none() {
        cx.forbid(ca_bundle.or(skip_verify), Fault::TlsWithoutService);
    } else if ca_bundle.is_some() {
        cx.exclude(skip_verify, Fault::SkipVerifyWithBundle);
    }
}

fn check_service<'a>(cx: &mut Context<'a>, service: Node<'a>) {
    cx.require(service, "name", &[]);
    cx.require(service, "namespace", &[]);
    cx.range(service.get("port"), 1..=65535);
}

const API: Fixture = Fixture(
    "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v2.a.example}, \
    spec: {group: a.example, version: v2, groupPriorityMinimum: 1, versionPriority: 1}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    lacks(API, "group: null"),
    bad(API, "versionPriority: 1001"),
    bad(API, "insecureSkipTLSVerify: true"),
    good(API, "insecureSkipTLSVerify: true, service: {name: s, namespace: shop}"),
    bad(
        API,
        "insecureSkipTLSVerify: true, caBundle: YQ==, service: {name: s, namespace: shop}",
    ),
    lacks(API, "service: {name: s}"),
];
