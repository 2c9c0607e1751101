//! The project's RBAC markers, and the roles and bindings that follow from them.

use manifix_crd::CustomResourceDefinition;
use manifix_go::SourceFile;
use serde_json::{Value, json};

use super::children::Children;
use super::error::ScaffoldError;
use super::project::Project;
use super::{crds, names};
use crate::markers::quote_if_empty;
use crate::rbac::{DEFAULT_ROLE_NAME, rbac};

/// The roles of a project from [`Project::from_source`], without generating its files. They allow what its controller needs,
/// and what the user's markers ask for.
pub fn project_roles(project: &Project) -> Result<Vec<Value>, ScaffoldError> {
    project.check()?;
    let crd = project.crds.first().ok_or_else(ScaffoldError::no_crd)?;
    let children = Children::from_names(&project.owns)?;
    let needed_markers = controller_markers(project, crd, &children)?;

    let all_markers = needed_markers.iter().chain(&project.rbac_markers);
    let comments: String = all_markers.map(|marker| format!("// {marker}\n")).collect();
    Ok(rbac(&[SourceFile::new("", comments)], DEFAULT_ROLE_NAME).roles)
}

/// The markers that the generated controller needs.
pub(super) fn controller_markers(
    project: &Project,
    crd: &CustomResourceDefinition,
    children: &Children,
) -> Result<Vec<String>, ScaffoldError> {
    // A marker in the user's types may have chosen the plural, so it has to be checked.
    let plural = &crd.spec.names.plural;
    names::check_plural(plural)?;

    let mut markers = vec![marker(&project.group, plural, "get;list;watch")];
    if crds::has_status_subresource(crd, project.hub()) {
        markers.push(marker(&project.group, &format!("{plural}/status"), "get;update;patch"));
    }
    if !children.is_empty() {
        markers.push(marker(&project.group, &format!("{plural}/finalizers"), "update"));
    }
    for child in children.all() {
        let verbs = "get;list;watch;create;update;patch;delete";
        markers.push(marker(child.group, &child.plural, verbs));
    }
    Ok(markers)
}

fn marker(group: &str, resource: &str, verbs: &str) -> String {
    let group = quote_if_empty(group);
    format!("+kubebuilder:rbac:groups={group},resources={resource},verbs={verbs}")
}

/// Binds the manager to each role that a marker's `namespace` or `roleName` adds. A template binds the default role.
pub(super) fn extra_bindings(roles: &[Value], project_name: &str) -> Vec<Value> {
    let is_default = |role: &Value| role["kind"] == "ClusterRole" && role["metadata"]["name"] == DEFAULT_ROLE_NAME;
    roles
        .iter()
        .filter(|role| !is_default(role))
        .filter_map(|role| binding(role, project_name))
        .collect()
}

fn binding(role: &Value, project_name: &str) -> Option<Value> {
    let kind = role["kind"].as_str()?;
    let role_name = role["metadata"]["name"].as_str()?;
    let mut metadata = role["metadata"].clone();
    metadata["name"] = format!("{project_name}-{role_name}-binding").into();
    let namespace = format!("{project_name}-system");
    Some(json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": format!("{kind}Binding"),
        "metadata": metadata,
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": role_name},
        "subjects": [{"kind": "ServiceAccount", "name": "controller-manager", "namespace": namespace}],
    }))
}
