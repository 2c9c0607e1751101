use super::QUOTA;
use super::quota::{COMPUTE_RESOURCES, is_standard_resource};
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

#[derive(Hash)]
enum Fault<'a> {
    OppositeScopes { opposite: &'a str },
    ResourceOutsideScope { scope: &'a str, resource: &'a str },
    ValuesWithOperator { operator: &'a str },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::OppositeScopes { opposite } => {
                format!("{subject} cannot go with its opposite, {}.", backticked(opposite))
            }
            Self::ResourceOutsideScope { scope, resource } => format!(
                "A quota with the scope {} cannot limit {}.",
                backticked(scope),
                backticked(resource)
            ),
            Self::ValuesWithOperator { operator } => format!("{subject} cannot go with the operator `{operator}`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("ResourceQuotaSpec", check_quota),
    on("ScopedResourceSelectorRequirement", check_expression),
];

fn check_quota<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    check_scopes(cx, spec, items_at(spec, "scopes"));
    let expressions = items_at(spec, "scopeSelector.matchExpressions");
    check_scopes(
        cx,
        spec,
        expressions.filter_map(|expression| expression.get("scopeName")),
    );
}

fn check_scopes<'a>(cx: &mut Context<'a>, spec: Node<'a>, scopes: impl Iterator<Item = Node<'a>>) {
    let mut seen = Vec::new();
    for node in scopes {
        let Some(scope) = node.as_str() else { continue };
        if !cx.is_error_free(node) || seen.contains(&scope) {
            continue;
        }
        if let Some(&opposite) = seen.iter().find(|earlier| differ_only_by_not(earlier, scope)) {
            cx.report(node, Fault::OppositeScopes { opposite });
        }
        seen.push(scope);
        check_limited_resources(cx, spec, node, scope);
    }
}

/// As `Terminating` and `NotTerminating` do.
fn differ_only_by_not(one: &str, other: &str) -> bool {
    one.trim_start_matches("Not") == other.trim_start_matches("Not")
}

fn check_limited_resources<'a>(cx: &mut Context<'a>, spec: Node<'a>, scope_node: Node<'a>, scope: &'a str) {
    for limit in entries_at(spec, "hard") {
        let resource = limit.name();
        if is_standard_resource(resource) && !can_limit(scope, resource) {
            let finding = Finding::on_span(
                RULE.id(),
                limit.key.span(),
                Fault::ResourceOutsideScope { scope, resource },
            );
            cx.push(finding.label(scope_node.primary_span(), "the scope"));
        }
    }
}

fn can_limit(scope: &str, resource: &str) -> bool {
    match scope {
        "BestEffort" => resource == "pods",
        "VolumeAttributesClass" => matches!(resource, "persistentvolumeclaims" | "requests.storage"),
        _ => resource == "pods" || COMPUTE_RESOURCES.contains(&resource),
    }
}

fn check_expression<'a>(cx: &mut Context<'a>, expression: Node<'a>) {
    if !cx.is_error_free(expression) {
        return;
    }
    // These scopes select by the name of a class. The others take only the operator `Exists`.
    let selects_class = matches!(
        string_at(expression, "scopeName"),
        "PriorityClass" | "VolumeAttributesClass"
    );
    let operator = string_at(expression, "operator");
    if !selects_class && operator != "Exists" {
        cx.one_of(expression.get("operator"), &["Exists"]);
    } else if matches!(operator, "In" | "NotIn") {
        cx.require(expression, "values", &[]);
    } else {
        cx.exclude(
            non_zero_at(expression, "values"),
            Fault::ValuesWithOperator { operator },
        );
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
