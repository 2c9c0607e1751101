//! Renders a chart with one set of values, and checks each document of the output.

use std::path::Path;
use std::sync::Arc;

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Span};
use manifix_filetree::FileTree;
use manifix_filetype::CRD_KIND;
use manifix_helm::template::Output;
use manifix_helm::{Manifest, Options, Purpose, RenderedTemplate, Rendering};

use super::document::DocumentView;
use super::helm_options;
use crate::Workspace;
use crate::definitions::RenderedCrds;
use crate::project::Project;
use crate::project::documents::RenderedDocument;

/// The most files under `ci/` that a chart is checked with. Those that come later by name are left out.
const MAX_CI_VALUES_FILES: usize = 64;

pub(super) struct Chart<'w> {
    pub(super) workspace: &'w Workspace,
    pub(super) project: &'w Project,
    /// Whether there are `--values` or `--set`, so that a missing value is a fault and not just a blank to fill in.
    pub(super) has_given_values: bool,
}

/// The values that a chart is rendered with, besides its own.
#[derive(Clone)]
pub(super) struct ValuesSet {
    pub(super) options: Options,
    /// Its name in the chart's folder, if it is a file under `ci/`.
    ci_name: Option<String>,
}

pub(super) struct Run {
    pub(super) values: ValuesSet,
    pub(super) rendering: Arc<Rendering>,
    pub(super) crds: RenderedCrds,
    /// The outputs that `crds` were looked for in.
    crd_outputs: Vec<Output>,
    /// By template, in the order of each one's output.
    pub(super) documents: Vec<Document>,
}

#[derive(Clone)]
pub(super) struct Document {
    /// An index into [`Rendering::templates`].
    pub(super) template: usize,
    /// In the template's output.
    span: Span,
    pub(super) is_hook: bool,
    pub(super) result: RenderedDocument,
}

impl<'w> Chart<'w> {
    pub(super) fn new(workspace: &'w Workspace, project: &'w Project) -> Self {
        let given = workspace.chart_options();
        Self {
            workspace,
            project,
            has_given_values: !given.values.is_empty() || !given.set.is_empty(),
        }
    }

    /// The place of what concerns the whole chart.
    pub(super) fn start(&self) -> FileSpan {
        FileSpan::new(self.project.file, Span::default())
    }

    /// The given values. Without any, the defaults and then each `ci/*-values.yaml`, as chart-testing installs them.
    pub(super) fn values_sets(&self) -> Vec<ValuesSet> {
        let options = helm_options(self.workspace);
        let mut sets = vec![ValuesSet {
            options: options.clone(),
            ci_name: None,
        }];
        if self.has_given_values {
            return sets;
        }
        let folder = self.project.folder.join("ci");
        for (path, _) in self.workspace.tree.files_under(&folder) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_values_file = path.parent() == Some(&folder) && name.ends_with("-values.yaml");
            if is_values_file && sets.len() <= MAX_CI_VALUES_FILES {
                sets.push(ValuesSet {
                    options: Options {
                        values_files: vec![path.to_owned()],
                        ..options.clone()
                    },
                    ci_name: Some(format!("ci/{name}")),
                });
            }
        }
        sets
    }

    /// Runs only the templates whose output none of the `earlier` renderings has.
    pub(super) fn render(&self, earlier: &[&Rendering], tree: &FileTree, options: &Options) -> Rendering {
        let cache = &self.workspace.cache.renderers.helm;
        manifix_helm::render_after(earlier, tree, &self.project.folder, options, cache)
    }

    /// The files that the host has not read and that may bear on the output, each with the reason.
    pub(super) fn unread_files(&self) -> impl Iterator<Item = (FileId, &'w str)> {
        let workspace = self.workspace;
        let is_prose = |path: &Path| path.extension().is_some_and(|it| it == "md") || path.ends_with("LICENSE");
        let unread = workspace.unread_files_under(&self.project.folder);
        unread.filter(move |&(file, _)| !is_prose(&workspace.file(file).path))
    }
}

impl ValuesSet {
    /// Says in `diagnostic` which file under `ci/` brings it about, unless it is in that file.
    pub(super) fn name_in(&self, diagnostic: &mut FileDiagnostic, chart: &Chart) {
        let Some(name) = &self.ci_name else { return };
        if !chart.workspace.file(diagnostic.span.file).path.ends_with(name) {
            diagnostic.message += &format!(" This shows with the values in {}.", backticked(name));
        }
    }
}

impl Run {
    /// The `earlier` runs must be of a workspace in which the same CRDs apply.
    pub(super) fn new(chart: &Chart, earlier: &[&Self], tree: &FileTree, values: ValuesSet) -> Self {
        let renderings: Vec<&Rendering> = earlier.iter().map(|run| &*run.rendering).collect();
        let rendering = chart.render(&renderings, tree, &values.options);

        let printed = rendering.templates.iter().enumerate();
        let may_hold_crds =
            printed.filter(
                |&(index, template)| match earlier.iter().find(|run| run.has_output_of(index, template)) {
                    Some(run) => run.may_hold_crds(template),
                    None => template.purpose != Purpose::Notes && template.output.text().contains(CRD_KIND),
                },
            );
        let crd_outputs: Vec<Output> = may_hold_crds.map(|(_, template)| template.output.clone()).collect();
        let with_same_crds = earlier.iter().filter(|run| run.has_crd_outputs(&crd_outputs));
        let with_same_crds: Vec<&Self> = with_same_crds.copied().collect();
        let crds = match with_same_crds.first() {
            Some(run) => run.crds.clone(),
            None => chart.workspace.rendered_crds(crd_outputs.iter().map(Output::text)),
        };

        let mut documents = Vec::new();
        for (index, template) in rendering.templates.iter().enumerate() {
            if let Some(run) = with_same_crds.iter().find(|run| run.has_output_of(index, template)) {
                documents.extend(run.documents_of(index).cloned());
                continue;
            }
            for manifest in installed(template) {
                let text = manifest.span.of(template.output.text());
                documents.push(Document {
                    template: index,
                    span: manifest.span,
                    is_hook: !manifest.hooks.is_empty(),
                    result: chart.workspace.check_rendered(chart.project, &crds, text),
                });
            }
        }
        Self {
            values,
            rendering: Arc::new(rendering),
            crds,
            crd_outputs,
            documents,
        }
    }

    /// Whether `template`, at this index of another rendering, was taken over from this run.
    fn has_output_of(&self, index: usize, template: &RenderedTemplate) -> bool {
        let own = self.rendering.templates.get(index);
        own.is_some_and(|own| own.output.is_same(&template.output))
    }

    pub(super) fn may_hold_crds(&self, template: &RenderedTemplate) -> bool {
        self.crd_outputs.iter().any(|output| output.is_same(&template.output))
    }

    fn has_crd_outputs(&self, outputs: &[Output]) -> bool {
        let mut pairs = self.crd_outputs.iter().zip(outputs);
        self.crd_outputs.len() == outputs.len() && pairs.all(|(own, other)| own.is_same(other))
    }

    pub(super) fn view<'r>(&'r self, document: &Document) -> DocumentView<'r> {
        let template = &self.rendering.templates[document.template];
        DocumentView::new(&self.rendering, template, document.span)
    }

    /// The documents of the template at this index that have errors.
    pub(super) fn faulty_documents(&self, template: usize) -> impl Iterator<Item = &Document> {
        self.documents_of(template).filter(|document| document.has_errors())
    }

    fn documents_of(&self, template: usize) -> impl Iterator<Item = &Document> {
        let first = self.documents.partition_point(|document| document.template < template);
        let own = self.documents[first..].iter();
        own.take_while(move |document| document.template == template)
    }
}

impl Document {
    pub(super) fn has_errors(&self) -> bool {
        self.result.checked.diagnostics.iter().any(|found| found.is_error())
    }
}

/// The documents of `template` that Helm sends to the cluster. A file under `crds/` is checked as plain YAML.
pub(super) fn installed(template: &RenderedTemplate) -> impl Iterator<Item = &Manifest> {
    let is_sent = |manifest: &&Manifest| {
        let is_null = || matches!(manifest.span.of(template.output.text()).trim_end(), "null" | "~");
        template.purpose == Purpose::Manifests && !manifest.is_blank && !manifest.is_unknown_hook && !is_null()
    };
    template.manifests.iter().filter(is_sent)
}
