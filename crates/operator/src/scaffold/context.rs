//! The variables that the templates use.

use manifix_crdgen::Crd;
use manifix_go::File;
use minijinja::{Value, context};

use super::children::Children;
use super::deepcopy::DeepCopyFile;
use super::error::ScaffoldError;
use super::known_fields::{SpecFields, StatusFields};
use super::project::Project;
use super::{crds, permissions};
use crate::rbac::DEFAULT_ROLE_NAME;
use crate::syntax::is_kind;

/// For the files of one version's package. `types` is that version's types file.
pub(super) fn for_version(project: &Project, version: &str, types: &File) -> Value {
    let kinds: Vec<&str> = types
        .types()
        .filter(|&declared| is_kind(declared))
        .map(|declared| declared.name())
        .collect();
    context! { version, kinds, copy => DeepCopyFile::new(types), ..names(project) }
}

/// For all other files. The first of `crds` is that of the reconciled kind.
pub(super) fn for_project(
    project: &Project,
    crds: &[Crd],
    hub_types: &File,
    children: &Children,
    notes: &[String],
) -> Result<Value, ScaffoldError> {
    let crd = &crds[0].definition;
    let status = if crds::has_status_subresource(crd, project.hub()) {
        StatusFields::find(hub_types, &project.kind, children)
    } else {
        StatusFields::default()
    };
    let crd_files: Vec<_> = crds.iter().map(|crd| &crd.file_name).collect();
    let owns: Vec<&str> = children.all().iter().map(|child| child.kind).collect();
    Ok(context! {
        notes,
        crd_files,
        crd_generator => crds::generator_argument(&project.options),
        needed_markers => permissions::controller_markers(project, crd, children)?,
        given_markers => project.rbac_markers,
        plural => crd.spec.names.plural,
        namespaced => crd.spec.is_namespaced(),
        spec => SpecFields::find(hub_types, &project.kind),
        status,
        children => children.all(),
        owns,
        workload => children.workload(),
        runs_pods => children.run_pods(),
        child_packages => children.controller_imports(),
        shape_packages => children.shaping_imports(),
        ..names(project)
    })
}

/// What every template may use.
fn names(project: &Project) -> Value {
    let name = project.short_name();
    let (short_group, domain) = project.group.split_once('.').unwrap_or_default();
    let mut sorted_versions = project.versions.clone();
    sorted_versions.sort();
    context! {
        name,
        short_group,
        domain,
        sorted_versions,
        singular => project.singular(),
        module => format!("example.com/{name}-operator"),
        role_name => DEFAULT_ROLE_NAME,
        group => project.group,
        kind => project.kind,
        versions => project.versions,
        hub => project.hub(),
        converts => project.has_conversion(),
    }
}
