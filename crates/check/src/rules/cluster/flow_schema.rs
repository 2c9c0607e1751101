use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidFlowSchema,
    severity: Severity::Error,
    explanation: "A FlowSchema's precedence lies between 2 and 10000. Each rule has subjects with the block that their \
        `kind` names, and matches resources or URLs, where `*` stands alone in its list.",
    bad: "\
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: probes
spec:
  priorityLevelConfiguration: {name: workload-low}
  rules:
  - subjects: [{kind: Group, group: {name: probers}}]
    nonResourceRules:
    - nonResourceURLs: [/healthz]
      verbs: [\"*\", get]
",
    good: "\
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  name: probes
spec:
  priorityLevelConfiguration: {name: workload-low}
  rules:
  - subjects: [{kind: Group, group: {name: probers}}]
    nonResourceRules:
    - nonResourceURLs: [/healthz]
      verbs: [get]
",
};

const VERBS: &[&str] = &[
    "*",
    "create",
    "delete",
    "deletecollection",
    "get",
    "list",
    "patch",
    "proxy",
    "update",
    "watch",
];

/// Each `kind` of a subject, and the field that names such a subject.
const SUBJECT_KINDS: &[(&str, &str)] = &[
    ("Group", "group"),
    ("ServiceAccount", "serviceAccount"),
    ("User", "user"),
];

pub(super) static HOOKS: &[Hook] = &[
    on("FlowSchemaSpec", check_precedence),
    on("PriorityLevelConfigurationReference.name", |cx, name| {
        cx.format(name, formats::dns_subdomain);
    }),
    on("PolicyRulesWithSubjects", require_policy_rules),
    on("PolicyRulesWithSubjects.subjects[]", |cx, subject| {
        cx.tagged_union(subject, "kind", SUBJECT_KINDS)
    }),
    on("ServiceAccountSubject.name", |cx, name| {
        cx.format(unless_wildcard(name), formats::dns_subdomain);
    }),
    on("ServiceAccountSubject.namespace", |cx, name| {
        cx.format(name, formats::dns_label);
    }),
    on("ResourcePolicyRule NonResourcePolicyRule", check_policy_rule),
    on("ResourcePolicyRule", require_namespaces),
    on("ResourcePolicyRule.namespaces[]", |cx, name| {
        cx.format(unless_wildcard(name), formats::dns_label);
    }),
    on("NonResourcePolicyRule.nonResourceURLs[]", |cx, path| {
        cx.format(unless_wildcard(path), url_pattern);
    }),
];

/// The precedence 1 is reserved for the FlowSchema named `exempt`.
fn check_precedence<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let is_exempt = string_at(cx.root, "metadata.name") == "exempt";
    let min = if is_exempt { 1 } else { 2 };
    cx.range(non_zero_at(spec, "matchingPrecedence"), min..=10000);
}

fn require_policy_rules<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    if non_zero_at(rule, "nonResourceRules").is_none() {
        cx.require(rule, "resourceRules", &[]);
    }
}

fn check_policy_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    for field in rule.entries() {
        cx.lone_wildcard(field.value);
    }
    for verb in items_at(rule, "verbs") {
        cx.one_of(verb, VERBS);
    }
}

fn require_namespaces<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    if !is_true(rule, "clusterScope") {
        cx.require(rule, "namespaces", &[]);
    }
}

fn unless_wildcard(node: Node) -> Option<Node> {
    if node.as_str() == Some("*") { None } else { Some(node) }
}

fn url_pattern(path: &str) -> formats::FormatResult {
    formats::demand(path.starts_with('/'), "must start with `/`")?;
    formats::demand(
        !path.contains(' ') && !path.contains("//"),
        "must not hold a space or `//`",
    )?;
    let fixed_part = path.strip_suffix("/*").unwrap_or(path);
    formats::demand(!fixed_part.contains('*'), "may have `*` only as its last step")
}

const FLOW: Fixture = Fixture(
    "{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: a}, \
    spec: {priorityLevelConfiguration: {name: p}, rules: [{subjects: [{kind: User, user: {name: u}}], \
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/a/*]}]}]}}",
    "/spec/rules/0",
);

pub(super) static CASES: &[Case] = &[
    good(FLOW.at("/spec"), "matchingPrecedence: 0").since(29),
    bad(FLOW.at("/spec"), "matchingPrecedence: 1").since(29),
    lacks(FLOW, "nonResourceRules: null").since(29),
    lacks(FLOW, "subjects: [{kind: Group}]").since(29),
    bad(FLOW, "nonResourceRules: [{verbs: [get], nonResourceURLs: [/a*]}]").since(29),
    lacks(
        FLOW,
        "resourceRules: [{verbs: [get], apiGroups: [''], resources: [pods]}]",
    )
    .since(29),
];
