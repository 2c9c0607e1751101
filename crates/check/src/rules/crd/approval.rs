use super::{CRD, is_strict};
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

pub(super) static HOOKS: &[Hook] = &[on("CustomResourceDefinitionSpec.group", |cx, group| {
    let dotted = format!(".{}", group.as_str().unwrap_or_default());
    if !is_strict(cx) || !(dotted.ends_with(".k8s.io") || dotted.ends_with(".kubernetes.io")) {
        return;
    }
    match cx
        .root
        .at("metadata.annotations")
        .and_then(|annotations| annotations.get(ANNOTATION))
    {
        Some(approval) => _ = cx.format(approval, url_or_excuse),
        None => cx.refuse(
            group,
            &format!("belongs to the Kubernetes project, so it needs the annotation `{ANNOTATION}`"),
        ),
    }
})];

fn url_or_excuse(text: &str) -> formats::Verdict {
    let is_url = text.split_once("://").is_some_and(|(scheme, rest)| {
        !scheme.is_empty() && !scheme.contains(' ') && !rest.is_empty() && !rest.starts_with('/')
    });
    formats::demand(
        is_url || text.starts_with("unapproved"),
        "must be a URL, or start with `unapproved`",
    )
}

pub(super) static CASES: &[Case] = &[
    good(CRD.at(""), "metadata: {name: pets.x-k8s.io}, spec: {group: x-k8s.io}"),
    bad(
        CRD.at(""),
        "metadata: {name: pets.k8s.io, annotations: {api-approved.kubernetes.io: 'yes'}}, spec: {group: k8s.io}",
    ),
];
