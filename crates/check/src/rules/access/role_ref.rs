use super::{BINDING, RBAC_GROUP};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidRoleRef,
    severity: Severity::Error,
    explanation: "A binding refers to a role in the group `rbac.authorization.k8s.io`, by a name without `/` or `%`. A \
        ClusterRoleBinding can only refer to a ClusterRole.",
    bad: "\
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: viewers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: view
",
    good: "\
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: viewers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
",
};

#[derive(Hash)]
struct RoleInClusterBinding;

impl Violation for RoleInClusterBinding {
    fn message(&self, _subject: Subject) -> String {
        "A ClusterRoleBinding cannot refer to a Role. Bind a ClusterRole, or use a RoleBinding.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("RoleRef.apiGroup", |cx, group| cx.one_of(group, &[RBAC_GROUP])),
    on("RoleRef", require_api_group),
    on("RoleRef.name", |cx, name| {
        cx.format(name, formats::path_segment);
    }),
    on("RoleRef.kind", check_kind),
];

/// Before 1.25 kubectl validates by itself, and it wants the key even though the server has a default.
fn require_api_group<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    if !cx.since(25) && reference.get("apiGroup").is_none() {
        cx.require(reference, "apiGroup", &[RBAC_GROUP]);
    }
}

fn check_kind<'a>(cx: &mut Context<'a>, kind: Node<'a>) {
    if cx.kind_name() != "ClusterRoleBinding" {
        cx.one_of(kind, &["ClusterRole", "Role"]);
    } else if kind.as_str() == Some("Role") {
        let finding = cx.finding(kind, RoleInClusterBinding);
        cx.push(finding.with_replacement(kind, "ClusterRole", Applicability::Maybe));
    } else {
        cx.one_of(kind, &["ClusterRole"]);
    }
}

const ROLE_REF: Fixture = BINDING.at("/roleRef");

pub(super) static CASES: &[Case] = &[
    lacks(ROLE_REF, "apiGroup: null").until(24),
    good(ROLE_REF, "apiGroup: null").since(25),
    good(ROLE_REF, "apiGroup: ''"),
    bad(ROLE_REF, "apiGroup: rbac.authorization.k8s.io/v1").reported_as(RuleCode::InvalidEnum),
    bad(ROLE_REF, "kind: role").reported_as(RuleCode::InvalidEnum),
    bad(ROLE_REF, "name: a/b"),
];
