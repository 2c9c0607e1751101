//! Builds an overlay, checks what comes out, and places each fault in the file to edit.
//!
//! Only the build and its output decide what is wrong, so nothing is reported that Kustomize and the server accept.
//!
//! 1. `symptoms` lists where the build fails (`faults`) and what the server refuses in the output (`output`).
//! 2. `causes` looks for the mistakes behind them. It has `repair` search the text of each kustomization and patch
//!    (`fragments`, `schema`), and builds again with the fixes (`trial`). A mistake whose fix clears up some symptoms
//!    is reported in their place.
//! 3. `resources` keeps those of a resource file's own diagnostics that still hold in the output.
//! 4. The symptoms that are left are reported as they are, with the warnings of `unmatched` and `references`.

mod added_items;
mod blame;
mod causes;
mod charts;
mod faults;
mod fragments;
mod help;
mod output;
mod pasted;
mod references;
mod resources;
mod rules;
mod schema;
mod suggestions;
mod symptoms;
mod trial;
mod unfilled;
mod unmatched;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan, Place, Span};
use manifix_filetree::{FileContent, FileTree};
use manifix_kustomize::{
    Build, FILE_NAMES, FileRole, Kustomization, PathRole, build, is_kustomization_path, trial_build,
};
use rustc_hash::FxHashMap;

pub(crate) use fragments::kustomization_as_meant;
pub(crate) use help::HelpSchema;
pub(super) use pasted::report as report_on_pasted;
pub(crate) use rules::RULES;

use super::results::ProjectReport;
use super::{Project, Rendered};
use crate::Workspace;
use symptoms::Examination;
use trial::Trials;

const DOCUMENT_SEPARATOR: &str = "---\n";

/// One build of an overlay, from the files of a workspace or from those files with some fixes applied.
struct Overlay<'w> {
    workspace: &'w Workspace,
    project: &'w Project,
    /// The texts that differ from those of the workspace.
    edited: FxHashMap<FileId, Arc<str>>,
    build: Arc<Build>,
    /// Of a file that has several roles, the first.
    roles: FxHashMap<FileId, FileRole>,
    /// For each folder in which something is missing, the sorted names of what the build leaves unused there.
    unused_names: RefCell<FxHashMap<PathBuf, Vec<String>>>,
}

pub(super) fn render(workspace: &Workspace, project: &Project) -> Rendered {
    Overlay::new(workspace, project, FxHashMap::default()).rendered()
}

pub(super) fn check(workspace: &Workspace, project: &Project) -> ProjectReport {
    let overlay = Overlay::new(workspace, project, FxHashMap::default());
    let mut report = ProjectReport {
        sources: overlay.sources(),
        ..ProjectReport::default()
    };
    if overlay.is_object_for_server() {
        return report;
    }
    let examination = Examination::of(&overlay, None);
    let mut trials = Trials::new(&overlay, &examination);

    resources::account_for_faults(&mut trials);
    let causes = causes::find(&mut trials);
    report.files = resources::verdicts(&mut trials);
    let used_files = overlay.build.files.iter().map(|file| file.id);
    let own_files = used_files.filter(|&file| overlay.is_kustomization_or_patch(file));
    for file in own_files.chain(faults::misnamed_patches(&overlay)) {
        report.files.entry(file).or_default();
    }

    let mut left: Vec<_> = trials.unexplained().map(|symptom| symptom.diagnostic.clone()).collect();
    added_items::explain(&overlay, &mut left);
    left.extend(faults::gaps(&overlay));
    // A broken patch may have taken away what an entry or a reference looks for.
    if causes.is_empty() {
        left.extend(unmatched::warnings(&overlay));
        left.extend(references::warnings(&overlay, &examination));
    }
    for diagnostic in causes.into_iter().chain(left) {
        report.add(diagnostic);
    }
    for &place in &overlay.build.matched {
        let verdict = report.files.entry(place.file).or_default();
        verdict.matched_entries.push(place.span());
    }
    report.documents = examination.documents.into_iter().flatten().collect();
    report.crds = examination.crds;
    report
}

/// Whether the kustomization has come without its name and its folder.
fn is_pasted(workspace: &Workspace, project: &Project) -> bool {
    !is_kustomization_path(&workspace.file(project.file).path)
}

impl<'w> Overlay<'w> {
    fn new(workspace: &'w Workspace, project: &'w Project, edited: FxHashMap<FileId, Arc<str>>) -> Self {
        let mut tree = workspace.tree.clone();
        for (&file, text) in &edited {
            Arc::make_mut(&mut tree).insert(&workspace.file(file).path, file, FileContent::Text(text.clone()));
        }
        if is_pasted(workspace, project) {
            let text = edited.get(&project.file).unwrap_or(&workspace.file(project.file).text);
            let mut own_tree = FileTree::default();
            own_tree.insert(Path::new(FILE_NAMES[0]), project.file, FileContent::Text(text.clone()));
            tree = Arc::new(own_tree);
        }
        let cache = &workspace.cache.renderers.kustomize;
        let helm = charts::Helm(workspace.built_in.checker.schema());
        let build_with = if edited.is_empty() { build } else { trial_build };
        let build = build_with(&tree, &project.folder, &helm, cache).unwrap_or_default();
        let roles = build.files.iter().rev().map(|file| (file.id, file.role)).collect();
        Self {
            workspace,
            project,
            edited,
            build,
            roles,
            unused_names: RefCell::default(),
        }
    }

    fn text(&self, file: FileId) -> &Arc<str> {
        self.edited.get(&file).unwrap_or(&self.workspace.file(file).text)
    }

    /// Empty for a place in a file that is not text.
    fn text_at(&self, place: FileSpan) -> &str {
        self.text(place.file).get(place.span().range()).unwrap_or_default()
    }

    /// What to underline of a place that may be a whole map.
    fn first_line(&self, place: FileSpan) -> FileSpan {
        let Some(text) = self.text(place.file).get(place.span().range()) else {
            return place.with_span(Span::default());
        };
        let length = text.lines().next().unwrap_or_default().trim_end().len();
        place.with_span(Span::new(place.start, place.start + length))
    }

    fn has_role(&self, file: FileId, role: FileRole) -> bool {
        self.roles.get(&file) == Some(&role)
    }

    fn is_kustomization_or_patch(&self, file: FileId) -> bool {
        let roles = [FileRole::Kustomization, FileRole::StrategicPatch, FileRole::JsonPatch];
        roles.into_iter().any(|role| self.has_role(file, role))
    }

    /// `None` if `file` is not a kustomization of this build.
    fn kustomization(&self, file: FileId) -> Option<Arc<Kustomization>> {
        let cache = &self.workspace.cache.renderers.kustomize;
        self.has_role(file, FileRole::Kustomization)
            .then(|| cache.kustomization(file, self.text(file)))
    }

    fn is_component(&self, file: FileId) -> bool {
        self.kustomization(file).is_some_and(|read| read.is_component())
    }

    fn is_pasted(&self) -> bool {
        is_pasted(self.workspace, self.project)
    }

    /// Whether its objects come from elsewhere, as they do for a Component that only Flux or Argo CD takes in.
    fn lacks_its_objects(&self) -> bool {
        self.is_component(self.project.file) || self.is_pasted()
    }

    /// Whether the file merely has the name of a kustomization, as Flux's objects of that kind often do.
    fn is_object_for_server(&self) -> bool {
        self.kustomization(self.project.file).is_some_and(|read| {
            let has_spec = read.tree.as_ref().is_some_and(|root| root.get("spec").is_some());
            let api_version = read.api_version.as_deref();
            has_spec && api_version.is_some_and(|written| !written.starts_with("kustomize.config."))
        })
    }

    fn rendered(&self) -> Rendered {
        let mut rendered = Rendered::default();
        let start_of_kustomization = FileSpan::new(self.project.file, Span::default());
        for (index, object) in self.build.objects.iter().enumerate() {
            if index > 0 {
                rendered.push_generated(DOCUMENT_SEPARATOR, start_of_kustomization);
            }
            let yaml = &object.yaml;
            rendered.push_part(&yaml.text, &yaml.source_map, Span::new(0, yaml.text.len()));
        }
        rendered.faults = faults::certain(self)
            .map(|fault| faults::diagnostic(self, fault))
            .collect();
        rendered.faults.extend(faults::gaps(self));
        rendered.files = self.sources();
        rendered
    }

    /// The files that the build has read, and all those of its charts.
    fn sources(&self) -> Vec<FileId> {
        let mut files = Vec::from_iter(self.build.files.iter().map(|file| file.id));
        for file in self
            .build
            .files
            .iter()
            .filter(|file| file.role == FileRole::Kustomization)
        {
            let folder = file.path.parent().unwrap_or(Path::new(""));
            let named_paths = self.workspace.layout().kustomizations.paths_named_in(folder);
            for chart in named_paths.iter().filter(|named| named.role == PathRole::Chart) {
                files.extend(self.workspace.tree.files_under(&chart.path).map(|(_, file)| file.id));
            }
        }
        files
    }
}
