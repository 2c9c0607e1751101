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

pub(super) static HOOKS: &[Hook] = &[
    on("APIServiceSpec", |cx, spec| {
        let version = cx.require(spec, "version", &[]);
        cx.format(version, formats::dns_1035_label);
        let group = if string_at(spec, "version") == "v1" {
            non_zero_at(spec, "group")
        } else {
            cx.require(spec, "group", &[])
        };
        cx.format(group, formats::dns_subdomain);
        if cx.is_error_free(spec) {
            cx.named_after(
                &format!("{}.{}", string_at(spec, "version"), string_at(spec, "group")),
                "its version and its group",
            );
        }
        cx.range(spec.get("groupPriorityMinimum"), 1..=20000);
        cx.range(spec.get("versionPriority"), 1..=1000);
        let (bundle, skip) = (
            non_zero_at(spec, "caBundle"),
            non_zero_at(spec, "insecureSkipTLSVerify"),
        );
        match spec.get("service") {
            None => cx.forbid_interim(bundle.or(skip), "needs a `service`"),
            Some(_) => cx.exclude_interim(bundle.and(skip), "cannot go with a `caBundle`"),
        }
    }),
    on("APIServiceSpec.service", |cx, service| {
        cx.require(service, "name", &[]);
        cx.require(service, "namespace", &[]);
        cx.range(service.get("port"), 1..=65535);
    }),
];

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
