use super::INGRESS;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidIngress,
    severity: Severity::Error,
    explanation: "An Ingress needs `rules` or a `defaultBackend`. A host is a DNS name with no scheme or port, which \
        may start with `*.`. The class is named once, or twice alike.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - host: https://shop.example.com
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - host: shop.example.com
",
};

#[derive(Hash)]
enum Fault<'a> {
    ClassNamedTwice,
    ClassNamesDiffer,
    HostIsIpAddress,
    BadHost { written: &'a str, flaw: formats::Flaw },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::ClassNamedTwice => format!("{subject} cannot go with `ingressClassName`."),
            Self::ClassNamesDiffer => format!("{subject} must equal `ingressClassName`."),
            Self::HostIsIpAddress => format!("{subject} must be a DNS name, not an IP address."),
            Self::BadHost { written, flaw } => format!("{subject} cannot be {}: it {flaw}.", backticked(written)),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Ingress", check_ingress),
    on("IngressRule.host", check_rule_host),
    on("IngressTLS.hosts[]", check_host),
    on(
        "networking/v1.IngressTLS.secretName IngressSpec.ingressClassName",
        |cx, name| {
            cx.format(name, formats::dns_subdomain);
        },
    ),
];

fn check_ingress<'a>(cx: &mut Context<'a>, ingress: Node<'a>) {
    // The beta API calls it `backend`.
    let default_backend = non_zero_at(ingress, "spec.defaultBackend").or(non_zero_at(ingress, "spec.backend"));
    if default_backend.is_none() {
        cx.require(ingress, "spec.rules", &[]);
    }
    check_class(cx, ingress);
}

/// Both the field and the older annotation may name the class only since 1.27, and only if they agree.
fn check_class<'a>(cx: &mut Context<'a>, ingress: Node<'a>) {
    let Some(class) = ingress.at("spec.ingressClassName") else {
        return;
    };
    let Some(annotations) = ingress.at("metadata.annotations") else {
        return;
    };
    let Some(annotation) = annotations.get("kubernetes.io/ingress.class") else {
        return;
    };
    let fault = if !cx.since(27) {
        Fault::ClassNamedTwice
    } else if annotation.value() != class.value() {
        Fault::ClassNamesDiffer
    } else {
        return;
    };
    let finding = cx.finding(annotation, fault);
    cx.push(finding.label(class.primary_span(), "the class is named here too"));
}

fn check_rule_host<'a>(cx: &mut Context<'a>, host: Node<'a>) {
    if host.as_str().and_then(formats::parse_ip).is_some() {
        cx.report(host, Fault::HostIsIpAddress);
    }
    check_host(cx, host);
}

fn check_host<'a>(cx: &mut Context<'a>, host: Node<'a>) {
    let written = host.as_str().unwrap_or_default();
    let Err(flaw) = host_name(written) else { return };
    let mut finding = cx.finding(host, Fault::BadHost { written, flaw });
    let bare = bare_host(written);
    if host_name(&bare).is_ok() {
        finding = finding.with_replacement(host, &bare, Applicability::Sure);
    }
    cx.push(finding);
}

/// Turns `https://Shop.example.com/` into `shop.example.com`.
fn bare_host(written: &str) -> String {
    let without_scheme = written.split_once("://").map_or(written, |(_, rest)| rest);
    without_scheme.trim_end_matches(['/', '.']).to_lowercase()
}

fn host_name(host: &str) -> formats::FormatResult {
    let domain = host.strip_prefix("*.").unwrap_or(host);
    formats::demand(
        !domain.contains('*'),
        "may have `*` only as its first part, as in `*.example.com`",
    )?;
    formats::dns_subdomain(domain)?;
    formats::at_most(host, 253)
}

pub(super) static CASES: &[Case] = &[
    lacks(INGRESS, "rules: null"),
    good(INGRESS, "rules: [{host: '*.example.com'}, {host: ''}]"),
    bad(INGRESS, "rules: [{host: '*'}]"),
    bad(INGRESS, "rules: [{host: 192.0.2.1}]"),
    bad(INGRESS, "tls: [{hosts: ['a.example:443']}]"),
    bad(INGRESS, "tls: [{secretName: shop/tls}]"),
    bad(INGRESS, "ingressClassName: ''"),
    bad(
        INGRESS.at(""),
        "metadata: {annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: b}",
    ),
    good(
        INGRESS.at(""),
        "metadata: {annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: a}",
    )
    .since(27),
];
