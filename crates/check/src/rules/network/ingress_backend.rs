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

#[derive(Hash)]
enum Fault {
    ServiceWithResource,
    EmptyPort,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::ServiceWithResource => format!("{subject} cannot be used together with `resource`."),
            Self::EmptyPort => format!("{subject} needs a `number` or a `name`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("HTTPIngressPath", |cx, path| {
        cx.require(path, "backend", &[]);
    }),
    on("networking/v1.IngressBackend", |cx, backend| {
        cx.exactly_one(backend, &["service", "resource"]);
    }),
    on("IngressBackend.resource", check_reference),
    on("IngressServiceBackend", |cx, service| {
        cx.require(service, "port", &[]);
    }),
    on(
        "IngressServiceBackend.name IngressBackend.serviceName",
        check_service_name,
    ),
    on(
        "networking/v1beta1.IngressBackend extensions/v1beta1.IngressBackend",
        check_beta_backend,
    ),
    on("ServiceBackendPort", check_port),
];

/// Checks a reference to an object of any kind.
pub(super) fn check_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.format(reference.get("apiGroup"), formats::dns_subdomain);
    cx.format(reference.get("kind"), formats::path_segment);
    cx.format(reference.get("name"), formats::path_segment);
}

/// Since 1.36 the name of a Service may start with a digit.
fn check_service_name<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    if cx.since(36) {
        cx.format(name, formats::dns_label);
    } else {
        cx.format(name, formats::dns_1035_label);
    }
}

fn check_beta_backend<'a>(cx: &mut Context<'a>, backend: Node<'a>) {
    if backend.get("resource").is_some() {
        let service_field = non_zero_at(backend, "serviceName").or(non_zero_at(backend, "servicePort"));
        cx.forbid(service_field, Fault::ServiceWithResource);
    } else {
        cx.require(backend, "serviceName", &[]);
        let port = cx.require(backend, "servicePort", &[]);
        cx.port(port);
    }
}

fn check_port<'a>(cx: &mut Context<'a>, port: Node<'a>) {
    let name = non_zero_at(port, "name");
    if name.is_some() && non_zero_at(port, "number").is_some() {
        cx.at_most_one(port, &["name", "number"]);
    } else if name.is_some() {
        cx.format(name, formats::port_name);
    } else if let Some(number) = port.get("number") {
        cx.range(number, 1..=65535);
    } else {
        cx.report(port, Fault::EmptyPort);
    }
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
    use manifix_diagnostic::{RuleCode, Span};
    use manifix_schema::{Schema, Version, bundled_pack};
    use manifix_yaml::Document;

    use crate::Checker;

    /// Not among the cases, because a deprecated version is a finding of its own.
    #[test]
    fn a_beta_backend_is_a_name_and_a_port_or_else_a_resource() {
        let checker = Checker::new(Schema::from_pack(bundled_pack(Version::v1(21))).unwrap());
        for (backend, expected) in [
            ("serviceName: s, servicePort: http", None),
            ("serviceName: s", Some(RuleCode::MissingField)),
            ("serviceName: s, servicePort: 0", Some(RuleCode::InvalidIngressBackend)),
            ("resource: {kind: K, name: r}, servicePort: 0", None),
            (
                "resource: {kind: K, name: r}, servicePort: 80",
                Some(RuleCode::InvalidIngressBackend),
            ),
        ] {
            let header = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: a}";
            let text = format!("{header}\nspec: {{backend: {{{backend}}}}}");
            let parsed = Document::parse(&text, Span::new(0, text.len()));
            let findings = checker.check(&parsed);
            let errors = findings.iter().filter(|finding| finding.is_error());
            let codes: Vec<_> = errors.map(|error| error.rule.code).collect();
            assert_eq!(codes, expected.as_slice(), "{backend}");
        }
    }
}
