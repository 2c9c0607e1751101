//! The project's RBAC markers, and the roles and bindings that follow from them.

use manifix_go::SourceFile;
use serde_json::{Value, json};

use super::children::Children;
use super::{Project, ScaffoldError, has_status, names};
use crate::rbac::written;
use crate::{DEFAULT_ROLE_NAME, rbac};

/// The roles of a project from [`Project::of`], without writing its files: what its controller needs, and what the
/// user's markers ask for.
pub fn project_roles(project: &Project) -> Result<Vec<Value>, ScaffoldError> {
    project.check()?;
    let crd = project
        .crds
        .first()
        .ok_or_else(|| ScaffoldError::Project("The types make no CRD.".into()))?;
    let needed = controller_markers(project, crd, &Children::named(&project.owns)?)?;
    let comments = Vec::from_iter(
        needed
            .iter()
            .chain(&project.rbac_markers)
            .map(|marker| format!("// {marker}\n")),
    );
    Ok(rbac(&[SourceFile::new("", comments.concat())], DEFAULT_ROLE_NAME).roles)
}

/// What the scaffolded controller needs.
pub(super) fn controller_markers(
    project: &Project,
    crd: &Value,
    children: &Children,
) -> Result<Vec<String>, ScaffoldError> {
    // A marker in the user's types may have chosen it.
    let plural = crd["spec"]["names"]["plural"].as_str().unwrap_or_default();
    names::check_plural(plural)?;
    let marker = |group: &str, resource: &str, verbs: &str| {
        format!(
            "+kubebuilder:rbac:groups={},resources={resource},verbs={verbs}",
            written(group)
        )
    };
    let mut markers = vec![marker(&project.group, plural, "get;list;watch")];
    if has_status(crd, &project.versions[0]) {
        markers.push(marker(&project.group, &format!("{plural}/status"), "get;update;patch"));
    }
    if !children.0.is_empty() {
        markers.push(marker(&project.group, &format!("{plural}/finalizers"), "update"));
    }
    for child in &children.0 {
        markers.push(marker(
            child.group,
            &child.plural,
            "get;list;watch;create;update;patch;delete",
        ));
    }
    Ok(markers)
}

/// Binds the manager to each role that a marker's `namespace` or `roleName` adds. `name` starts the project's names.
pub(super) fn further_bindings(roles: &[Value], name: &str) -> Vec<Value> {
    let is_usual = |role: &Value| role["kind"] == "ClusterRole" && role["metadata"]["name"] == DEFAULT_ROLE_NAME;
    let namespace = format!("{name}-system");
    let binding = |role: &Value| {
        let (kind, role_name) = (role["kind"].as_str()?, role["metadata"]["name"].as_str()?);
        let mut metadata = role["metadata"].clone();
        metadata["name"] = format!("{name}-{role_name}-binding").into();
        Some(json!({
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": format!("{kind}Binding"),
            "metadata": metadata,
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": role_name},
            "subjects": [{"kind": "ServiceAccount", "name": "controller-manager", "namespace": namespace}],
        }))
    };
    roles
        .iter()
        .filter(|role| !is_usual(role))
        .filter_map(binding)
        .collect()
}
