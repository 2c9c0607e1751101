//! The output of a chart or an overlay, as one side of a comparison.

use std::sync::{Arc, OnceLock};

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Span};
use manifix_filetree::normalized;
use rustc_hash::FxHashSet;

use crate::cluster::Cluster;
use crate::definitions::RenderedCrds;
use crate::{ChartOptions, Project, ProjectKind, Rendered, Workspace};

pub(super) struct Output {
    pub(super) project: Project,
    pub(super) rendered: Arc<Rendered>,
    crds: OnceLock<RenderedCrds>,
}

impl Workspace {
    /// Of each project that is checked.
    pub(super) fn outputs(&self) -> Vec<Output> {
        let outputs = self.outermost_projects().map(|project| Output {
            project: project.clone(),
            rendered: self.render(project),
            crds: OnceLock::new(),
        });
        outputs.collect()
    }
}

/// The files that are not applied as they stand, because an overlay builds on them.
pub(super) fn files_of_overlays(outputs: &[Output]) -> FxHashSet<FileId> {
    let overlays = outputs
        .iter()
        .filter(|output| output.project.kind == ProjectKind::Overlay);
    overlays
        .flat_map(|output| output.rendered.files.iter().copied())
        .collect()
}

impl Output {
    pub(super) fn tool(&self) -> &'static str {
        match self.project.kind {
            ProjectKind::Chart => "helm",
            ProjectKind::Overlay => "kustomize",
        }
    }

    /// Whether the real tool would render it. If not, what is missing from it would read as a change.
    pub(super) fn is_whole(&self) -> bool {
        !self.rendered.faults.iter().any(FileDiagnostic::is_error)
    }

    /// The namespace that the user has named for a release, which its objects need not repeat.
    pub(super) fn given_namespace<'a>(&self, workspace: &'a Workspace) -> Option<&'a str> {
        let namespace = &workspace.chart_options().namespace;
        let is_given = self.project.kind == ProjectKind::Chart && *namespace != ChartOptions::default().namespace;
        is_given.then_some(namespace)
    }

    pub(super) fn place(&self, span: Span) -> FileSpan {
        let source_map = &self.rendered.source_map;
        source_map
            .source(span)
            .unwrap_or_else(|| source_map.nearest_source(span.start))
    }

    pub(super) fn cluster(&self, workspace: &Workspace, document: &str) -> Arc<Cluster> {
        let crds = self
            .crds
            .get_or_init(|| workspace.rendered_crds([self.rendered.text.as_str()]));
        workspace.cluster_for_rendered(self.project.file, crds, document)
    }

    /// A diagnostic in a base does not show by its place which overlay it is about.
    pub(super) fn name_project(&self, workspace: &Workspace, diagnostic: &mut FileDiagnostic) {
        let folder = &self.project.folder;
        let is_own_file = normalized(&workspace.file(diagnostic.span.file).path).starts_with(folder);
        if let Some(name) = folder
            .file_name()
            .filter(|_| !is_own_file && self.project.kind == ProjectKind::Overlay)
        {
            diagnostic.message += &format!(" This is in the overlay {}.", backticked(&name.to_string_lossy()));
        }
    }
}
