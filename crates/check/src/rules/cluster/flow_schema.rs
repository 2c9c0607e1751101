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

pub(super) static HOOKS: &[Hook] = &[
    on("FlowSchemaSpec", |cx, spec| {
        let first = if string_at(cx.root, "metadata.name") == "exempt" {
            1
        } else {
            2
        };
        cx.range(non_zero_at(spec, "matchingPrecedence"), first..=10000);
    }),
    on("PriorityLevelConfigurationReference.name", |cx, name| {
        _ = cx.format(name, formats::dns_subdomain)
    }),
    on("PolicyRulesWithSubjects", |cx, rule| {
        if non_zero_at(rule, "nonResourceRules").is_none() {
            cx.require(rule, "resourceRules", &[]);
        }
    }),
    on("PolicyRulesWithSubjects.subjects[]", |cx, subject| {
        cx.tagged_union(
            subject,
            "kind",
            &[
                ("Group", "group"),
                ("ServiceAccount", "serviceAccount"),
                ("User", "user"),
            ],
        );
    }),
    on("ServiceAccountSubject.name", |cx, name| {
        _ = cx.format(unless_wildcard(name), formats::dns_subdomain)
    }),
    on("ServiceAccountSubject.namespace", |cx, name| {
        _ = cx.format(name, formats::dns_label)
    }),
    on("ResourcePolicyRule NonResourcePolicyRule", |cx, rule| {
        rule.entries().for_each(|list| cx.lone_wildcard(list.value));
        items_at(rule, "verbs").for_each(|verb| cx.one_of(verb, VERBS));
    }),
    on("ResourcePolicyRule", |cx, rule| {
        if !is_true(rule, "clusterScope") {
            cx.require(rule, "namespaces", &[]);
        }
    }),
    on("ResourcePolicyRule.namespaces[]", |cx, name| {
        _ = cx.format(unless_wildcard(name), formats::dns_label)
    }),
    on("NonResourcePolicyRule.nonResourceURLs[]", |cx, path| {
        _ = cx.format(unless_wildcard(path), url_pattern)
    }),
];

fn unless_wildcard(node: Node) -> Option<Node> {
    Some(node).filter(|node| node.as_str() != Some("*"))
}

fn url_pattern(path: &str) -> formats::Verdict {
    formats::demand(path.starts_with('/'), "must start with `/`")?;
    formats::demand(
        !path.contains(' ') && !path.contains("//"),
        "must not hold a space or `//`",
    )?;
    formats::demand(
        !path.strip_suffix("/*").unwrap_or(path).contains('*'),
        "may have `*` only as its last step",
    )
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
