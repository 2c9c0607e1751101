use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidRoleRule,
    severity: Severity::Error,
    explanation: "A rule of a role names `apiGroups` and `resources`, where the core group is `\"\"`. A ClusterRole's \
        rule may name `nonResourceURLs` instead, but not as well.",
    bad: "\
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scraper
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
",
    good: "\
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: scraper
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PolicyRule", |cx, rule| match non_zero_at(rule, "nonResourceURLs") {
        None => {
            cx.require(rule, "apiGroups", &[]);
            cx.require(rule, "resources", &[]);
        }
        Some(urls) if cx.kind_name() == "Role" => {
            cx.forbid_interim(urls, "can be granted by a ClusterRole, but not by a Role")
        }
        Some(urls) => {
            if let Some(other) = ["apiGroups", "resources", "resourceNames"]
                .iter()
                .find(|it| non_zero_at(rule, it).is_some())
            {
                cx.forbid_interim(urls, &format!("cannot go with `{other}`. Give it a rule of its own"));
            }
        }
    }),
    on("AggregationRule", |cx, rule| {
        _ = cx.require(rule, "clusterRoleSelectors", &[])
    }),
];

const ROLE: Fixture = Fixture(
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}, \
    rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}",
    "/rules/0",
);

pub(super) static CASES: &[Case] = &[
    lacks(ROLE, "apiGroups: null"),
    lacks(ROLE, "resources: []"),
    bad(ROLE, "nonResourceURLs: [/healthz]"),
    lacks(ROLE.at(""), "aggregationRule: {}"),
];
