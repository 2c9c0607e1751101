use super::INGRESS;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: "invalid-ingress-backend",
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
    on("networking/v1.IngressBackend", |cx, backend| _ = cx.exactly_one(backend, &["service", "resource"])),
    on("IngressBackend.resource", check_reference),
    on("IngressServiceBackend", |cx, service| _ = cx.require(service, "port", &[])),
    on("IngressServiceBackend.name IngressBackend.serviceName", |cx, name| {
        cx.format(name, if cx.since(36) { formats::dns_label } else { formats::dns_1035_label });
    }),
    on("IngressBackend.servicePort", |cx, port| cx.port(port)),
    on("ServiceBackendPort", |cx, port| match (given(port, "name"), given(port, "number")) {
        (Some(_), Some(_)) => _ = cx.at_most_one(port, &["name", "number"]),
        (Some(name), None) => _ = cx.format(name, formats::port_name),
        (None, _) => match port.get("number") {
            Some(number) => cx.range(number, 1..=65535),
            None => cx.refuse(port, "needs a `number` or a `name`"),
        },
    }),
];

/// A reference to an object of any kind.
pub(super) fn check_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.format(reference.get("apiGroup"), formats::dns_subdomain);
    cx.format(reference.get("kind"), formats::path_segment);
    cx.format(reference.get("name"), formats::path_segment);
}

const BACKEND: Frame = INGRESS.at("/spec/rules/0/http/paths/0/backend");

pub(super) static CASES: &[Case] = &[
    lacks(INGRESS.at("/spec/rules/0/http/paths/0"), "backend: null"),
    bad(BACKEND, "service: null"),
    bad(BACKEND, "resource: {kind: Bucket, name: b}"),
    bad(BACKEND, "service: null, resource: {apiGroup: '', kind: Bucket, name: b}"),
    bad(BACKEND, "service: {name: web.shop}"),
    lacks(BACKEND, "service: {port: null}"),
    bad(BACKEND, "service: {port: {number: 0}}"),
    good(BACKEND, "service: {port: {number: 0, name: http}}"),
    bad(BACKEND, "service: {port: {number: null, name: '80'}}"),
];
