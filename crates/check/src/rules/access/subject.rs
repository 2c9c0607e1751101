use super::{BINDING, GROUP};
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

pub(super) static HOOKS: &[Hook] = &[on(
    "RoleBinding.subjects[] ClusterRoleBinding.subjects[]",
    |cx, subject| {
        cx.one_of(non_zero_at(subject, "kind"), &["Group", "ServiceAccount", "User"]);
        match string_at(subject, "kind") {
            "ServiceAccount" => {
                cx.format(non_zero_at(subject, "name"), formats::dns_subdomain);
                if let Some(group) = non_zero_at(subject, "apiGroup") {
                    cx.push(
                        cx.fault(group, "must be empty for a ServiceAccount")
                            .with_replacement(group, "", false),
                    );
                }
                if cx.kind_name() == "ClusterRoleBinding" {
                    cx.require(subject, "namespace", &[]);
                }
            }
            "User" | "Group" => cx.one_of(non_zero_at(subject, "apiGroup"), &[GROUP]),
            _ => {}
        }
    },
)];

const SUBJECT: Fixture = BINDING.at("/subjects/0");

pub(super) static CASES: &[Case] = &[
    good(SUBJECT, "kind: User, name: 'Ada Lovelace', apiGroup: ''"),
    bad(SUBJECT, "kind: Group, apiGroup: v1").reported_as(RuleCode::InvalidEnum),
    bad(SUBJECT, "kind: serviceaccount").reported_as(RuleCode::InvalidEnum),
    bad(SUBJECT, "name: 'system:serviceaccount:a:b'"),
    lacks(BINDING, "kind: ClusterRoleBinding"),
];
