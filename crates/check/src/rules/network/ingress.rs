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

pub(super) static HOOKS: &[Hook] = &[
    on("Ingress", |cx, ingress| {
        if non_zero_at(ingress, "spec.defaultBackend")
            .or(non_zero_at(ingress, "spec.backend"))
            .is_none()
        {
            cx.require(ingress, "spec.rules", &[]);
        }
        let annotation = ingress
            .at("metadata.annotations")
            .and_then(|all| all.get("kubernetes.io/ingress.class"));
        if let (Some(annotation), Some(class)) = (annotation, ingress.at("spec.ingressClassName")) {
            let demand = if cx.since(27) {
                "must equal `ingressClassName`"
            } else {
                "cannot go with `ingressClassName`"
            };
            if !cx.since(27) || annotation.value() != class.value() {
                cx.push(
                    cx.fault(annotation, demand)
                        .label(class.headline(), "the class is named here too"),
                );
            }
        }
    }),
    on("IngressRule.host", |cx, host| {
        if host.as_str().and_then(formats::parse_ip).is_some() {
            cx.refuse(host, "must be a DNS name, not an IP address");
        }
        check_host(cx, host);
    }),
    on("IngressTLS.hosts[]", check_host),
    on(
        "networking/v1.IngressTLS.secretName IngressSpec.ingressClassName",
        |cx, name| _ = cx.format(name, formats::dns_subdomain),
    ),
];

fn check_host<'a>(cx: &mut Context<'a>, host: Node<'a>) {
    let written = host.as_str().unwrap_or_default();
    let Err(flaw) = host_name(written) else { return };
    let finding = cx.fault(host, &format!("cannot be {}: it {flaw}", backticked(written)));
    let bare = written
        .split_once("://")
        .map_or(written, |(_, rest)| rest)
        .trim_end_matches(['/', '.'])
        .to_lowercase();
    cx.push(if host_name(&bare).is_ok() {
        finding.with_replacement(host, &bare, true)
    } else {
        finding
    });
}

fn host_name(host: &str) -> formats::Verdict {
    let domain = host.strip_prefix("*.").unwrap_or(host);
    formats::demand(
        !domain.contains('*'),
        "may have `*` only as its first part, as in `*.example.com`",
    )?;
    formats::dns_subdomain(domain).and_then(|()| formats::at_most(host, 253))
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
