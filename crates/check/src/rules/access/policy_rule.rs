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

#[derive(Hash)]
enum Fault {
    UrlsInRole,
    UrlsWithResourceField { field: &'static str },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::UrlsInRole => format!("{subject} can be granted by a ClusterRole, but not by a Role."),
            Self::UrlsWithResourceField { field } => {
                format!("{subject} cannot go with `{field}`. Give it a rule of its own.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PolicyRule", check_rule),
    on("AggregationRule", |cx, rule| {
        cx.require(rule, "clusterRoleSelectors", &[]);
    }),
];

fn check_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    let Some(urls) = non_zero_at(rule, "nonResourceURLs") else {
        cx.require(rule, "apiGroups", &[]);
        cx.require(rule, "resources", &[]);
        return;
    };
    if cx.kind_name() == "Role" {
        cx.forbid(urls, Fault::UrlsInRole);
        return;
    }
    for field in ["apiGroups", "resources", "resourceNames"] {
        if non_zero_at(rule, field).is_some() {
            cx.forbid(urls, Fault::UrlsWithResourceField { field });
            return;
        }
    }
}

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
