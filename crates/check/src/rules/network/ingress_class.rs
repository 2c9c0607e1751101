use super::ingress_backend::check_reference;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidIngressClass,
    severity: Severity::Error,
    explanation: "An IngressClass names its controller by a domain and a path. Its `parameters` have a `namespace` if, \
        and only if, their `scope` is `Namespace`.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: public
spec:
  controller: nginx
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: public
spec:
  controller: k8s.io/ingress-nginx
",
};

#[derive(Hash)]
struct NamespaceInClusterScope;

impl Violation for NamespaceInClusterScope {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} needs `scope: Namespace`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("IngressClass", check_controller),
    on("IngressClassSpec.parameters", check_parameters),
];

fn check_controller<'a>(cx: &mut Context<'a>, class: Node<'a>) {
    let controller = cx.require(class, "spec.controller", &[]);
    cx.format(controller, domain_and_path);
}

fn check_parameters<'a>(cx: &mut Context<'a>, parameters: Node<'a>) {
    check_reference(cx, parameters);
    if !cx.since(22) {
        return;
    }
    cx.one_of(parameters.get("scope"), &["Cluster", "Namespace"]);
    match string_at(parameters, "scope") {
        "Namespace" => {
            let namespace = cx.require(parameters, "namespace", &[]);
            cx.format(namespace, formats::dns_label);
        }
        "" | "Cluster" => cx.forbid(parameters.get("namespace"), NamespaceInClusterScope),
        _ => {}
    }
}

fn domain_and_path(text: &str) -> formats::FormatResult {
    let (domain, path) = text.split_once('/').ok_or(formats::Flaw::Unmet(
        "must be a domain and a path, such as `example.com/ingress`",
    ))?;
    formats::dns_subdomain(domain).map_err(|flaw| flaw.in_part("a domain"))?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "/-._~%!$&'()*+,;=:".contains(c);
    formats::made_of(path, is_allowed, "what a URL's path may").map_err(|flaw| flaw.in_part("a path"))?;
    formats::at_most(text, 250)
}

const CLASS: Fixture = Fixture(
    "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, spec: {controller: a.example/b}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    lacks(CLASS, "controller: null"),
    bad(CLASS, "controller: a.example/b c"),
    bad(CLASS, "parameters: {kind: K, name: p, namespace: shop}").since(22),
    lacks(CLASS, "parameters: {kind: K, name: p, scope: Namespace}").since(22),
];
