//! Renders a chart, checks what comes out, and places each fault in the template or the values to edit.

mod output;

use std::collections::BTreeSet;
use std::sync::Arc;

use manifix_helm::{Options, Rendering};

use super::results::ProjectReport;
use super::{Project, Rendered};
use crate::Workspace;

pub(super) fn render(workspace: &Workspace, project: &Project) -> Rendered {
    let rendering = run_helm(workspace, project, &helm_options(workspace));
    output::rendered(workspace, project, &rendering)
}

pub(super) fn check(workspace: &Workspace, project: &Project) -> ProjectReport {
    ProjectReport {
        rendered: Arc::new(render(workspace, project)),
        ..ProjectReport::default()
    }
}

fn run_helm(workspace: &Workspace, project: &Project, options: &Options) -> Rendering {
    manifix_helm::render(
        &workspace.tree,
        &project.folder,
        options,
        &workspace.cache.renderers.helm,
    )
}

/// The user's options, with `.Capabilities` as a server of the workspace's version would answer.
pub(super) fn helm_options(workspace: &Workspace) -> Options {
    let mut api_versions = BTreeSet::new();
    for kind in workspace.built_in.checker.schema().served_kinds() {
        api_versions.insert(kind.api_version.clone());
        api_versions.insert(format!("{}/{}", kind.api_version, kind.name));
    }
    let given = workspace.chart_options();
    Options {
        values_files: given.values.clone(),
        set: given.set.clone(),
        release: given.release.clone(),
        namespace: given.namespace.clone(),
        kube_version: format!("{}.0", workspace.version()),
        api_versions: api_versions.into_iter().collect(),
        ..Options::default()
    }
}
