use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidHostname,
    severity: Severity::Error,
    explanation: "A Pod's `hostname` and `subdomain` are single DNS labels, and each of its `hostAliases` pairs an \
        IP address with host names.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostname: web.example.com
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostname: web
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct OverrideConflictsWith {
    field: &'static str,
}

impl Violation for OverrideConflictsWith {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot be used together with `{}`.", self.field)
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.hostname PodSpec.subdomain", check_dns_label),
    on("PodSpec.hostnameOverride", check_override),
    on("HostAlias", check_alias),
];

fn check_dns_label<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    // A StatefulSet overwrites both the `hostname` and the `subdomain` of its Pods.
    if cx.kind_name() != "StatefulSet" {
        cx.format(name, formats::dns_label);
    }
}

fn check_override<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    cx.format(name, full_hostname);
    for field in ["hostNetwork", "setHostnameAsFQDN"] {
        if is_true(cx.owner(), field) {
            cx.exclude(name, OverrideConflictsWith { field });
            return;
        }
    }
}

fn check_alias<'a>(cx: &mut Context<'a>, alias: Node<'a>) {
    if let Some(address) = cx.require(alias, "ip", &[]) {
        cx.ip(address);
    }
    for name in items_at(alias, "hostnames") {
        cx.format(name, formats::dns_subdomain);
    }
}

fn full_hostname(name: &str) -> formats::FormatResult {
    formats::at_most(name, 64)?;
    formats::dns_subdomain(name)
}

pub(super) static CASES: &[Case] = &[
    good(POD, "hostAliases: [{ip: '::1', hostnames: [a.local]}]"),
    bad(POD, "hostAliases: [{ip: localhost}]"),
    bad(POD, "hostAliases: [{ip: 127.0.0.1, hostnames: ['*.local']}]"),
    lacks(POD, "hostAliases: [{hostnames: [a]}]"),
    bad(POD, "hostnameOverride: a.b, hostNetwork: true").since(35),
];
