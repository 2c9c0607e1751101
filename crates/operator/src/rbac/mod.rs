//! Generates roles from `+kubebuilder:rbac` markers, as controller-gen does.

mod merge;

use std::collections::BTreeMap;

use manifix_diagnostic::Diagnostic;
use manifix_go::{Parts, Program, SourceFile};
use serde_json::{Value, json};

use crate::finding::{Finding, into_diagnostics};
use crate::lints;
use crate::markers::{self, Grant, RbacMarker};

/// The name that kubebuilder's Makefile gives the role.
pub const DEFAULT_ROLE_NAME: &str = "manager-role";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rbac {
    /// ClusterRoles and Roles, in controller-gen's order.
    pub roles: Vec<Value>,
    /// Each with the index of its file. An error is one that controller-gen fails on, and the roles are then partial.
    pub diagnostics: Vec<(usize, Diagnostic)>,
}

/// What `controller-gen rbac:roleName=…` writes for these files.
pub fn rbac(files: &[SourceFile], role_name: &str) -> Rbac {
    let parts = Parts::new(files);
    let program = Program::parse(parts.files());
    let markers = markers::collect(&program);

    let mut findings = Vec::new();
    for (file, error) in program.errors() {
        if !parts.files()[file].is_test() {
            findings.push(Finding::new(file, error.diagnostic()));
        }
    }
    findings.extend(lints::check_marker_syntax_and_placement(&program, &markers));
    Rbac {
        roles: roles(&markers, role_name),
        diagnostics: into_diagnostics(findings, &parts),
    }
}

/// Tells roles apart. They are written in the order of this key.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RoleKey<'a> {
    /// Empty for a ClusterRole.
    namespace: &'a str,
    name: &'a str,
}

fn roles(markers: &[RbacMarker], default_name: &str) -> Vec<Value> {
    let mut grants_by_role: BTreeMap<RoleKey, Vec<&Grant>> = BTreeMap::new();
    for marker in markers.iter().filter(|marker| marker.takes_effect()) {
        let Ok(grant) = &marker.grant else { continue };
        let name = match grant.role_name.as_str() {
            "" => default_name,
            name => name,
        };
        let namespace = &grant.namespace;
        grants_by_role
            .entry(RoleKey { namespace, name })
            .or_default()
            .push(grant);
    }
    grants_by_role.iter().map(|(key, grants)| role(key, grants)).collect()
}

fn role(key: &RoleKey, grants: &[&Grant]) -> Value {
    let (kind, metadata) = match key.namespace {
        "" => ("ClusterRole", json!({"name": key.name})),
        namespace => ("Role", json!({"name": key.name, "namespace": namespace})),
    };
    json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": kind,
        "metadata": metadata,
        "rules": merge::policy_rules(grants),
    })
}
