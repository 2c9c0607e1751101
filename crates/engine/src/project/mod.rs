//! Charts and overlays, whose files mean something only when they are rendered together.
//!
//! `discovery` finds the projects among the files. `chart` and `overlay` each render one project, check the output, and
//! place what they find in its files. `results` keeps that until one of those files changes. `verdicts` joins what
//! several projects say of one file, and that takes the place of what the file shows by itself.

mod chart;
mod discovery;
mod documents;
mod overlay;
mod results;
mod verdicts;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, SourceMap, Span};

pub(crate) use chart::{RULES as CHART_RULES, RecentCharts};
pub(crate) use discovery::Projects;
pub use discovery::WantedPath;
pub(crate) use overlay::{HelpSchema, RULES as OVERLAY_RULES, kustomization_as_meant};
pub(crate) use results::ProjectResults;
pub use verdicts::UsedFile;
pub(crate) use verdicts::Verdicts;

use crate::{File, Role, Workspace};

/// A folder that Helm or Kustomize renders.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Project {
    pub kind: ProjectKind,
    pub folder: PathBuf,
    /// Its `Chart.yaml` or its kustomization.
    pub file: FileId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectKind {
    Chart,
    Overlay,
}

/// What Helm is told on its command line. It holds for every chart of the workspace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartOptions {
    /// The paths of files of the workspace. A later one wins.
    pub values: Vec<PathBuf>,
    /// Each as it would follow `--set`.
    pub set: Vec<String>,
    pub release: String,
    pub namespace: String,
}

impl Default for ChartOptions {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            set: Vec::new(),
            release: "release-name".to_owned(),
            namespace: "default".to_owned(),
        }
    }
}

/// What `helm template` or `kustomize build` would print.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rendered {
    /// After a fault, as much as could be rendered.
    pub text: String,
    /// Leads each byte of `text` to the place to edit.
    pub source_map: SourceMap<FileSpan>,
    /// Why the real tool would fail, or what could not be rendered. If there is any, `text` is not the real tool's.
    pub faults: Vec<FileDiagnostic>,
    /// What else a user must know of `text`, such as that it holds stand-ins for random values.
    pub notices: Vec<String>,
    /// The files that it was rendered from.
    pub files: Vec<FileId>,
}

impl Rendered {
    /// Goes on with `text`, which the renderer adds because of `place`.
    fn push_generated(&mut self, text: &str, place: FileSpan) {
        self.text += text;
        self.source_map.push_generated(text.len(), place);
    }

    /// Goes on with `span` of `text`, which `source_map` describes.
    fn push_part(&mut self, text: &str, source_map: &SourceMap<FileSpan>, span: Span) {
        self.text += span.of(text);
        self.source_map.append(source_map, span);
    }
}

/// What the renderers have parsed. They keep it by content, so it outlasts every change.
#[derive(Default)]
pub(crate) struct RendererCaches {
    helm: manifix_helm::Cache,
    pub(crate) kustomize: manifix_kustomize::Cache,
    /// What a chart finds in `.Capabilities.APIVersions`.
    api_versions: std::sync::OnceLock<Arc<[String]>>,
}

impl RendererCaches {
    pub(crate) fn forget(&self, file: FileId) {
        self.helm.forget(file);
    }
}

impl Workspace {
    /// The charts and the overlays that the inputs belong to, in the order of their folders. A subchart is not one.
    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.discovered().all()
    }

    /// Those that are checked. A base is not among them if an overlay takes it in, since that may complete it.
    pub fn outermost_projects(&self) -> impl Iterator<Item = &Project> {
        self.discovered().checked().map(|member| &member.project)
    }

    /// The project in `folder`. Where that has both a chart and a kustomization, it is the chart.
    pub fn project_in(&self, folder: &Path) -> Option<&Project> {
        let folder = manifix_filetree::normalized(folder);
        self.projects().find(|project| project.folder == folder)
    }

    pub fn chart_options(&self) -> &ChartOptions {
        &self.chart_options
    }

    pub fn set_chart_options(&mut self, options: ChartOptions) {
        if *self.chart_options != options {
            self.chart_options = Arc::new(options);
            self.forget_projects();
        }
    }

    /// Renders `project` without checking the output.
    pub fn render(&self, project: &Project) -> Arc<Rendered> {
        self.cache.project_results.rendered(project, || match project.kind {
            ProjectKind::Chart => chart::render(self, project),
            ProjectKind::Overlay => overlay::render(self, project),
        })
    }

    fn project_report(&self, project: &Project) -> Arc<results::ProjectReport> {
        self.cache.project_results.report(project, || match project.kind {
            ProjectKind::Chart => chart::check(self, project),
            ProjectKind::Overlay => overlay::check(self, project),
        })
    }

    /// Checks the project whose `Chart.yaml` or kustomization `file` is, or else the resource that it is.
    pub(crate) fn prepare_project_of(&self, file: FileId) {
        if let Some(project) = self.discovered().checked_with_file(file) {
            self.project_report(project);
        }
        chart::read_ahead(self, file);
        // An overlay starts from what each of its resources shows by itself.
        let File { role, path, .. } = self.file(file);
        if *role == Role::Used && !self.layout().kustomizations.listing(path).is_empty() {
            self.analysis(file);
        }
    }
}
