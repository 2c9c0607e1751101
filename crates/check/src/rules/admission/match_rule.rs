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

pub(super) static HOOKS: &[Hook] = &[
    on("RuleWithOperations NamedRuleWithOperations", |cx, rule| {
        for field in ["operations", "apiGroups", "apiVersions"] {
            let values = cx.require(rule, field, &[]);
            cx.lone_wildcard(values);
        }
        for name in items_at(rule, "apiVersions")
            .chain(items_at(rule, "resources"))
            .filter(|name| name.is_empty())
        {
            cx.refuse(name, "must not be empty");
        }
        if let Some(resources) = cx.require(rule, "resources", &[]) {
            check_resources(cx, resources);
        }
    }),
    on("NamedRuleWithOperations.resourceNames", |cx, names| {
        names
            .items()
            .for_each(|name| _ = cx.format(name, formats::path_segment));
        cx.unique(names.items(), "resource name");
    }),
    on(
        "ValidatingWebhook.matchConditions MutatingWebhook.matchConditions \
        ValidatingAdmissionPolicySpec.matchConditions MutatingAdmissionPolicySpec.matchConditions",
        |cx, conditions| {
            cx.max_items(conditions, 64);
            cx.named_items(conditions, "name", formats::qualified_name, "condition name");
            conditions
                .items()
                .for_each(|it| _ = cx.format(non_zero_at(it, "expression"), formats::not_blank));
        },
    ),
];

/// The server sees a clash with `a/*` or `*/b` only after the wildcard, and with `*` only in the last plain resource.
fn check_resources<'a>(cx: &mut Context<'a>, resources: Node<'a>) {
    let named = resources.items().filter_map(|node| Some((node, node.as_str()?)));
    let has = |wildcard| named.clone().any(|(_, name)| name == wildcard);
    if has("*/*") && resources.items().len() > 1 {
        return cx.refuse(resources, "has `*/*`, so it cannot list anything else");
    }
    if let Some((node, _)) = named
        .clone()
        .rfind(|(_, name)| !name.contains('/'))
        .filter(|&(_, name)| name != "*" && has("*"))
    {
        cx.refuse(node, "is covered by `*` already");
    }
    let mut seen = std::collections::HashSet::new();
    for (node, (resource, below)) in named.filter_map(|(node, name)| Some((node, name.split_once('/')?))) {
        if seen.contains(&(resource, "*")) || seen.contains(&("*", below)) {
            cx.refuse(node, "is covered by a wildcard before it");
        }
        seen.insert((resource, below));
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
