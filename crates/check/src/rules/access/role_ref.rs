use super::{BINDING, GROUP};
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

pub(super) static HOOKS: &[Hook] = &[
    on("RoleRef.apiGroup", |cx, group| cx.one_of(group, &[GROUP])),
    // Before 1.25 it is kubectl that validates, and it wants the key even though the server has a default.
    on("RoleRef", |cx, reference| {
        if !cx.since(25) && reference.get("apiGroup").is_none() {
            cx.require(reference, "apiGroup", &[GROUP]);
        }
    }),
    on("RoleRef.name", |cx, name| _ = cx.format(name, formats::path_segment)),
    on("RoleRef.kind", |cx, kind| match (cx.kind_name(), kind.as_str()) {
        ("ClusterRoleBinding", Some("Role")) => {
            let message = "A ClusterRoleBinding cannot refer to a Role. Bind a ClusterRole, or use a RoleBinding.";
            cx.push(Finding::on_span(RULE.id(), kind.headline(), message).with_replacement(kind, "ClusterRole", false));
        }
        ("ClusterRoleBinding", _) => cx.one_of(kind, &["ClusterRole"]),
        _ => cx.one_of(kind, &["ClusterRole", "Role"]),
    }),
];

const ROLE_REF: Fixture = BINDING.at("/roleRef");

pub(super) static CASES: &[Case] = &[
    lacks(ROLE_REF, "apiGroup: null").until(24),
    good(ROLE_REF, "apiGroup: null").since(25),
    good(ROLE_REF, "apiGroup: ''"),
    bad(ROLE_REF, "apiGroup: rbac.authorization.k8s.io/v1").reported_as(RuleCode::InvalidEnum),
    bad(ROLE_REF, "kind: role").reported_as(RuleCode::InvalidEnum),
    bad(ROLE_REF, "name: a/b"),
];
