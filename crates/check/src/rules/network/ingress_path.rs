use super::INGRESS;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidIngressPath,
    severity: Severity::Error,
    explanation: "The path of an Ingress starts with `/`. With the type `Exact` or `Prefix` it must be there, and may \
        not hold `//`, `/./`, `/../` or an encoded slash.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - http:
      paths:
      - path: shop
        pathType: Prefix
        backend:
          service: {name: web, port: {number: 80}}
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  rules:
  - http:
      paths:
      - path: /shop
        pathType: Prefix
        backend:
          service: {name: web, port: {number: 80}}
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("networking/v1.HTTPIngressPath", |cx, entry| {
        _ = cx.require(entry, "pathType", &["Prefix", "ImplementationSpecific", "Exact"])
    }),
    on("HTTPIngressPath", |cx, entry| {
        let is_literal = matches!(string_at(entry, "pathType"), "Exact" | "Prefix");
        let path = if is_literal {
            cx.require(entry, "path", &["/"])
        } else {
            non_zero_at(entry, "path")
        };
        let Some((node, path)) = path.and_then(|node| Some((node, node.as_str()?))) else {
            return;
        };
        if !path.starts_with('/') {
            let is_plain = path.starts_with(char::is_alphanumeric) && !path.contains(['.', ':']);
            cx.push(
                cx.fault(node, "must start with `/`")
                    .with_replacement(node, &format!("/{path}"), is_plain),
            );
        } else if is_literal {
            cx.format(node, literal);
        }
    }),
];

fn literal(path: &str) -> formats::Verdict {
    formats::demand(!path.contains("//"), "must not hold `//`")?;
    formats::demand(
        !path.contains("%2f") && !path.contains("%2F"),
        "must not hold an encoded slash",
    )?;
    formats::demand(
        path.split('/').all(|step| !matches!(step, "." | "..")),
        "must not have `.` or `..` as a step",
    )
}

const PATH: Fixture = INGRESS.at("/spec/rules/0/http/paths/0");

pub(super) static CASES: &[Case] = &[
    lacks(PATH, "path: null"),
    lacks(PATH, "pathType: null"),
    good(PATH, "path: null, pathType: ImplementationSpecific"),
    good(PATH, "path: /a//b, pathType: ImplementationSpecific"),
    bad(PATH, "path: /a//b"),
    bad(PATH, "path: /a/.."),
];
