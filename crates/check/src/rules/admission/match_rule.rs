use std::collections::HashSet;

use super::WEBHOOK;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidMatchRule,
    severity: Severity::Error,
    explanation: "A rule that picks requests for a webhook or a policy names operations, groups, versions and \
        resources. Nothing is listed beside a wildcard that covers it. Match conditions have distinct names.",
    bad: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replicas
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments]
      operations: [\"*\", CREATE]
  validations:
  - expression: object.spec.replicas <= 5
",
    good: "\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replicas
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments]
      operations: [CREATE, UPDATE]
  validations:
  - expression: object.spec.replicas <= 5
",
};

#[derive(Hash)]
enum Fault {
    EmptyName,
    BesideFullWildcard,
    ResourceCovered,
    SubresourceCovered,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::EmptyName => format!("{subject} must not be empty."),
            Self::BesideFullWildcard => format!("{subject} has `*/*`, so it cannot list anything else."),
            Self::ResourceCovered => format!("{subject} is covered by `*` already."),
            Self::SubresourceCovered => format!("{subject} is covered by a wildcard before it."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("RuleWithOperations NamedRuleWithOperations", check_rule),
    on("NamedRuleWithOperations.resourceNames", check_resource_names),
    on(
        "ValidatingWebhook.matchConditions MutatingWebhook.matchConditions \
        ValidatingAdmissionPolicySpec.matchConditions MutatingAdmissionPolicySpec.matchConditions",
        check_conditions,
    ),
];

fn check_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    for field in ["operations", "apiGroups", "apiVersions"] {
        let values = cx.require(rule, field, &[]);
        cx.lone_wildcard(values);
    }
    for name in items_at(rule, "apiVersions").chain(items_at(rule, "resources")) {
        if name.is_empty() {
            cx.report(name, Fault::EmptyName);
        }
    }

    let Some(resources) = cx.require(rule, "resources", &[]) else {
        return;
    };
    if list_contains(rule, "resources", "*/*") && resources.items().len() > 1 {
        cx.report(resources, Fault::BesideFullWildcard);
        return;
    }
    if list_contains(rule, "resources", "*") {
        check_resources_beside_wildcard(cx, resources);
    }
    check_subresources(cx, resources);
}

/// `*` covers every name without a `/`, but the server looks only at the last such name.
fn check_resources_beside_wildcard<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    let is_plain_resource = |item: &Node| item.as_str().is_some_and(|name| !name.contains('/'));
    if let Some(last) = resources.items().rfind(is_plain_resource)
        && last.as_str() != Some("*")
    {
        cx.report(last, Fault::ResourceCovered);
    }
}

/// `pods/*` and `*/log` both cover `pods/log`, but the server sees that only if the wildcard comes first.
fn check_subresources<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    let mut seen = HashSet::new();
    for item in resources.items() {
        let name = item.as_str().unwrap_or_default();
        let Some((resource, subresource)) = name.split_once('/') else {
            continue;
        };
        if seen.contains(&(resource, "*")) || seen.contains(&("*", subresource)) {
            cx.report(item, Fault::SubresourceCovered);
        }
        seen.insert((resource, subresource));
    }
}

fn check_resource_names<'a>(cx: &mut Context<'a>, names: Node<'a>) {
    for name in names.items() {
        cx.format(name, formats::path_segment);
    }
    cx.unique(names.items(), "resource name");
}

fn check_conditions<'a>(cx: &mut Context<'a>, conditions: Node<'a>) {
    cx.max_items(conditions, 64);
    cx.named_items(conditions, "name", formats::qualified_name, "condition name");
    for condition in conditions.items() {
        cx.format(non_zero_at(condition, "expression"), formats::not_blank);
    }
}

pub(super) static CASES: &[Case] = &[
    good(
        WEBHOOK,
        "rules: [{operations: ['*'], apiGroups: [''], apiVersions: [v1], resources: ['*', pods/log]}]",
    ),
    lacks(
        WEBHOOK,
        "rules: [{operations: ['*'], apiVersions: [v1], resources: [pods]}]",
    ),
    bad(
        WEBHOOK,
        "rules: [{operations: ['*'], apiGroups: [''], apiVersions: [''], resources: [pods]}]",
    ),
    bad(
        WEBHOOK,
        "rules: [{operations: ['*'], apiGroups: [''], apiVersions: [v1], resources: ['*', pods]}]",
    ),
    good(
        WEBHOOK,
        "rules: [{operations: ['*'], apiGroups: [''], apiVersions: [v1], resources: [pods, '*']}]",
    ),
    bad(
        WEBHOOK,
        "rules: [{operations: ['*'], apiGroups: [''], apiVersions: [v1], resources: [pods/*, pods/log]}]",
    ),
    bad(
        WEBHOOK,
        "matchConditions: [{name: a, expression: 'true'}, {name: a, expression: 'true'}]",
    )
    .since(28),
];
