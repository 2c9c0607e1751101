use super::{BINDING, RBAC_GROUP};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSubject,
    severity: Severity::Error,
    explanation: "A subject is a `User` or a `Group` of `rbac.authorization.k8s.io`, or a `ServiceAccount` with no \
        `apiGroup`. In a ClusterRoleBinding a ServiceAccount needs its `namespace`.",
    bad: "\
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: viewers
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- kind: ServiceAccount
  name: dashboard
  apiGroup: rbac.authorization.k8s.io
",
    good: "\
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: viewers
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- kind: ServiceAccount
  name: dashboard
",
};

#[derive(Hash)]
struct ServiceAccountWithGroup;

impl Violation for ServiceAccountWithGroup {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must be empty for a ServiceAccount.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on(
    "RoleBinding.subjects[] ClusterRoleBinding.subjects[]",
    check_subject,
)];

fn check_subject<'a>(cx: &mut Context<'a>, subject: Node<'a>) {
    cx.one_of(non_zero_at(subject, "kind"), &["Group", "ServiceAccount", "User"]);
    match string_at(subject, "kind") {
        "ServiceAccount" => check_service_account(cx, subject),
        "User" | "Group" => cx.one_of(non_zero_at(subject, "apiGroup"), &[RBAC_GROUP]),
        _ => {}
    }
}

fn check_service_account<'a>(cx: &mut Context<'a>, account: Node<'a>) {
    cx.format(non_zero_at(account, "name"), formats::dns_subdomain);
    if let Some(group) = non_zero_at(account, "apiGroup") {
        let finding = cx.finding(group, ServiceAccountWithGroup);
        cx.push(finding.with_replacement(group, "", Applicability::Maybe));
    }
    if cx.kind_name() == "ClusterRoleBinding" {
        cx.require(account, "namespace", &[]);
    }
}

const SUBJECT: Fixture = BINDING.at("/subjects/0");

pub(super) static CASES: &[Case] = &[
    good(SUBJECT, "kind: User, name: 'Ada Lovelace', apiGroup: ''"),
    bad(SUBJECT, "kind: Group, apiGroup: v1").reported_as(RuleCode::InvalidEnum),
    bad(SUBJECT, "kind: serviceaccount").reported_as(RuleCode::InvalidEnum),
    bad(SUBJECT, "name: 'system:serviceaccount:a:b'"),
    lacks(BINDING, "kind: ClusterRoleBinding"),
];
