use super::{CRD, is_v1};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnapprovedGroup,
    severity: Severity::Error,
    explanation: "The groups under `k8s.io` and `kubernetes.io` belong to the Kubernetes project. A \
        CustomResourceDefinition in one needs the annotation `api-approved.kubernetes.io`, with the URL of its review \
        or a reason that starts with `unapproved`.",
    bad: "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: baskets.shop.k8s.io
spec:
  group: shop.k8s.io
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
",
    good: "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: baskets.shop.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved, an experiment
spec:
  group: shop.k8s.io
  scope: Namespaced
  names: {kind: Basket, plural: baskets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
",
};

const ANNOTATION: &str = "api-approved.kubernetes.io";

#[derive(Hash)]
struct NoApproval;

impl Violation for NoApproval {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} belongs to the Kubernetes project, so it needs the annotation `{ANNOTATION}`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on("CustomResourceDefinitionSpec.group", check_group)];

fn check_group<'a>(cx: &mut Context<'a>, group: Node<'a>) {
    if !is_v1(cx) || !is_protected(group.as_str().unwrap_or_default()) {
        return;
    }
    let annotations = cx.root.at("metadata.annotations");
    if let Some(approval) = annotations.and_then(|annotations| annotations.get(ANNOTATION)) {
        cx.format(approval, url_or_unapproved);
    } else {
        cx.report(group, NoApproval);
    }
}

fn is_protected(group: &str) -> bool {
    matches!(group, "k8s.io" | "kubernetes.io") || group.ends_with(".k8s.io") || group.ends_with(".kubernetes.io")
}

fn url_or_unapproved(text: &str) -> formats::FormatResult {
    formats::demand(
        is_url(text) || text.starts_with("unapproved"),
        "must be a URL, or start with `unapproved`",
    )
}

fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else {
        return false;
    };
    let has_scheme = !scheme.is_empty() && !scheme.contains(' ');
    let has_host = !rest.is_empty() && !rest.starts_with('/');
    has_scheme && has_host
}

pub(super) static CASES: &[Case] = &[
    good(CRD.at(""), "metadata: {name: pets.x-k8s.io}, spec: {group: x-k8s.io}"),
    bad(
        CRD.at(""),
        "metadata: {name: pets.k8s.io, annotations: {api-approved.kubernetes.io: 'yes'}}, spec: {group: k8s.io}",
    ),
];
