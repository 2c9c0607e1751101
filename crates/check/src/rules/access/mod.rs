//! Roles, their bindings, and requests for certificates.

mod policy_rule;
mod role_ref;
mod signing_request;
mod subject;

use crate::cases::Fixture;

family![policy_rule, role_ref, signing_request, subject];

const RBAC_GROUP: &str = "rbac.authorization.k8s.io";

const BINDING: Fixture = Fixture(
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, \
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, \
    subjects: [{kind: ServiceAccount, name: s}]}",
    "",
);
