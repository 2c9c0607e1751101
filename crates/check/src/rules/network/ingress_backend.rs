use super::INGRESS;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidIngressBackend,
    severity: Severity::Error,
    explanation: "A backend is a `service` or a `resource`, and not both. A Service's port is given by `number` or by \
        `name`.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  defaultBackend:
    service:
      name: web
      port: {name: http, number: 80}
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  defaultBackend:
    service:
      name: web
      port: {name: http}
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("HTTPIngressPath", |cx, path| _ = cx.require(path, "backend", &[])),
    on("networking/v1.IngressBackend", |cx, backend| {
        _ = cx.exactly_one(backend, &["service", "resource"])
    }),
    on("IngressBackend.resource", check_reference),
    on("IngressServiceBackend", |cx, service| {
        _ = cx.require(service, "port", &[])
    }),
    on("IngressServiceBackend.name IngressBackend.serviceName", |cx, name| {
        cx.format(
            name,
            if cx.since(36) {
                formats::dns_label
            } else {
                formats::dns_1035_label
            },
        );
    }),
    on(
        "networking/v1beta1.IngressBackend extensions/v1beta1.IngressBackend",
        |cx, backend| {
            let port = non_zero_at(backend, "servicePort");
            if backend.get("resource").is_some() {
                cx.forbid_interim(
                    non_zero_at(backend, "serviceName").or(port),
                    "cannot be used together with `resource`",
                );
            } else {
                cx.require(backend, "serviceName", &[]);
                let port = cx.require(backend, "servicePort", &[]);
                cx.port(port);
            }
        },
    ),
    on("ServiceBackendPort", |cx, port| {
        match (non_zero_at(port, "name"), non_zero_at(port, "number")) {
            (Some(_), Some(_)) => _ = cx.at_most_one(port, &["name", "number"]),
            (Some(name), None) => _ = cx.format(name, formats::port_name),
            (None, _) => match port.get("number") {
                Some(number) => cx.range(number, 1..=65535),
                None => cx.refuse(port, "needs a `number` or a `name`"),
            },
        }
    }),
];

/// A reference to an object of any kind.
pub(super) fn check_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.format(reference.get("apiGroup"), formats::dns_subdomain);
    cx.format(reference.get("kind"), formats::path_segment);
    cx.format(reference.get("name"), formats::path_segment);
}

const BACKEND: Fixture = INGRESS.at("/spec/rules/0/http/paths/0/backend");

pub(super) static CASES: &[Case] = &[
    lacks(INGRESS.at("/spec/rules/0/http/paths/0"), "backend: null"),
    bad(BACKEND, "service: null"),
    bad(BACKEND, "resource: {kind: Bucket, name: b}"),
    bad(
        BACKEND,
        "service: null, resource: {apiGroup: '', kind: Bucket, name: b}",
    ),
    bad(BACKEND, "service: {name: web.shop}"),
    lacks(BACKEND, "service: {port: null}"),
    bad(BACKEND, "service: {port: {number: 0}}"),
    good(BACKEND, "service: {port: {number: 0, name: http}}"),
    bad(BACKEND, "service: {port: {number: null, name: '80'}}"),
];

#[cfg(test)]
mod tests {
    use manifix_diagnostic::Span;
    use manifix_schema::{Schema, Version, bundled_pack};
    use manifix_yaml::Document;

    use crate::Checker;

    /// Not among the cases, because a deprecated version is a finding of its own.
    #[test]
    fn a_beta_backend_is_a_name_and_a_port_or_else_a_resource() {
        let checker = Checker::new(Schema::from_pack(bundled_pack(Version::v1(21))).unwrap());
        for (backend, expected) in [
            ("serviceName: s, servicePort: http", None),
            ("serviceName: s", Some("missing-field")),
            ("serviceName: s, servicePort: 0", Some(super::RULE.code.as_str())),
            ("resource: {kind: K, name: r}, servicePort: 0", None),
            (
                "resource: {kind: K, name: r}, servicePort: 80",
                Some(super::RULE.code.as_str()),
            ),
        ] {
            let header = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: a}";
            let text = format!("{header}\nspec: {{backend: {{{backend}}}}}");
            let parsed = Document::parse(&text, Span::new(0, text.len()));
            let found = checker
                .check(&parsed)
                .into_iter()
                .map(|finding| finding.to_diagnostic());
            assert!(
                found.filter(|it| it.is_error()).map(|it| it.code.as_str()).eq(expected),
                "{backend}"
            );
        }
    }
}
