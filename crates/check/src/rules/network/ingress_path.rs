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

#[derive(Hash)]
struct RelativePath;

impl Violation for RelativePath {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must start with `/`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("networking/v1.HTTPIngressPath", |cx, entry| {
        cx.require(entry, "pathType", &["Prefix", "ImplementationSpecific", "Exact"]);
    }),
    on("HTTPIngressPath", check_path),
];

fn check_path<'a>(cx: &mut Context<'a>, entry: Node<'a>) {
    let is_literal = matches!(string_at(entry, "pathType"), "Exact" | "Prefix");
    let node = if is_literal {
        cx.require(entry, "path", &["/"])
    } else {
        non_zero_at(entry, "path")
    };
    let Some(node) = node else { return };
    let Some(path) = node.as_str() else { return };

    if !path.starts_with('/') {
        // A host name, a URL or a regular expression needs more than a slash before it.
        let is_sure = path.starts_with(char::is_alphanumeric) && !path.contains(['.', ':']);
        let finding = cx.finding(node, RelativePath);
        cx.push(finding.with_replacement(node, &format!("/{path}"), Applicability::sure_if(is_sure)));
    } else if is_literal {
        cx.format(node, literal_path);
    }
}

/// A path of the type `Exact` or `Prefix`.
fn literal_path(path: &str) -> formats::FormatResult {
    formats::demand(!path.contains("//"), "must not hold `//`")?;
    let has_encoded_slash = path.contains("%2f") || path.contains("%2F");
    formats::demand(!has_encoded_slash, "must not hold an encoded slash")?;
    let has_dot_step = path.split('/').any(|step| matches!(step, "." | ".."));
    formats::demand(!has_dot_step, "must not have `.` or `..` as a step")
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
