use super::QUOTA;
use super::quota::{COMPUTE, is_standard};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidQuotaScope,
    severity: Severity::Error,
    explanation: "A scope narrows a ResourceQuota to some Pods or claims, so it can only limit what those use. \
        `BestEffort` Pods can only be counted. A scope cannot go with its opposite.",
    bad: "\
apiVersion: v1
kind: ResourceQuota
metadata:
  name: spare
spec:
  scopes: [BestEffort]
  hard:
    cpu: 4
",
    good: "\
apiVersion: v1
kind: ResourceQuota
metadata:
  name: spare
spec:
  scopes: [BestEffort]
  hard:
    pods: 4
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("ResourceQuotaSpec", |cx, spec| {
        check_scopes(cx, spec, items_at(spec, "scopes"));
        check_scopes(
            cx,
            spec,
            items_at(spec, "scopeSelector.matchExpressions").filter_map(|it| it.get("scopeName")),
        );
    }),
    on("ScopedResourceSelectorRequirement", |cx, expression| {
        if !cx.is_error_free(expression) {
            return;
        }
        let has_values = matches!(
            string_at(expression, "scopeName"),
            "PriorityClass" | "VolumeAttributesClass"
        );
        match string_at(expression, "operator") {
            "In" | "NotIn" if has_values => _ = cx.require(expression, "values", &[]),
            operator if has_values || operator == "Exists" => {
                cx.exclude_interim(
                    non_zero_at(expression, "values"),
                    &format!("cannot go with the operator `{operator}`"),
                );
            }
            _ => cx.one_of(expression.get("operator"), &["Exists"]),
        }
    }),
];

fn check_scopes<'a>(cx: &mut Context<'a>, spec: Node<'a>, scopes: impl Iterator<Item = Node<'a>> + Clone) {
    let mut seen = Vec::new();
    for (node, scope) in scopes.filter_map(|node| Some((node, node.as_str()?))) {
        if !cx.is_error_free(node) || seen.contains(&scope) {
            continue;
        }
        if let Some(other) = seen
            .iter()
            .find(|other| other.trim_start_matches("Not") == scope.trim_start_matches("Not"))
        {
            cx.refuse(node, &format!("cannot go with its opposite, {}", backticked(other)));
        }
        seen.push(scope);
        for entry in
            entries_at(spec, "hard").filter(|entry| is_standard(entry.name()) && !can_limit(scope, entry.name()))
        {
            let message = format!(
                "A quota with the scope {} cannot limit {}.",
                backticked(scope),
                backticked(entry.name())
            );
            cx.push(Finding::on_span(RULE.id(), entry.key.span(), message).label(node.headline(), "the scope"));
        }
    }
}

fn can_limit(scope: &str, resource: &str) -> bool {
    match scope {
        "BestEffort" => resource == "pods",
        "VolumeAttributesClass" => matches!(resource, "persistentvolumeclaims" | "requests.storage"),
        _ => resource == "pods" || COMPUTE.contains(&resource),
    }
}

pub(super) static CASES: &[Case] = &[
    bad(QUOTA, "scopes: [Terminating, NotTerminating]"),
    bad(QUOTA, "scopes: [Terminating], hard: {secrets: 1}"),
    good(QUOTA, "scopes: [Terminating], hard: {count/secrets: 1, limits.cpu: 1}"),
    lacks(
        QUOTA,
        "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In}]}",
    ),
    bad(
        QUOTA,
        "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists, values: [a]}]}",
    ),
    bad(
        QUOTA,
        "scopeSelector: {matchExpressions: [{scopeName: BestEffort, operator: DoesNotExist}]}",
    )
    .reported_as(RuleCode::InvalidEnum),
];
