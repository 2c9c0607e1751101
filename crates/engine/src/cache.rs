//! The results that depend on several files, and which of them each change to the workspace outdates.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use manifix_diagnostic::FileId;
use manifix_filetype::{CRD_KIND, describes_its_folder};

use crate::file::NonText;
use crate::project::{ProjectResults, Projects, RecentCharts, RendererCaches, Verdicts};
use crate::{File, Role, Workspace};

/// Each result is worked out on first use.
#[derive(Clone, Default)]
pub(crate) struct Cache {
    pub(crate) clusters: Arc<OnceLock<crate::definitions::Clusters>>,
    pub(crate) crd_index: Arc<OnceLock<crate::definitions::Index>>,
    pub(crate) layout: Arc<OnceLock<crate::layout::Layout>>,
    pub(crate) projects: Arc<OnceLock<Projects>>,
    pub(crate) project_results: Arc<ProjectResults>,
    pub(crate) recent_charts: Arc<RecentCharts>,
    pub(crate) of_inputs: Arc<InputResults>,
    /// These keep their results by content, so nothing outdates them.
    pub(crate) renderers: Arc<RendererCaches>,
    pub(crate) rendered_crds: Arc<crate::definitions::RenderedCrdMemo>,
    pub(crate) contents: Arc<crate::memo::Memo<crate::update::Contents>>,
}

/// Results that depend on all inputs, on the options and on the descriptions.
#[derive(Default)]
pub(crate) struct InputResults {
    pub(crate) references: OnceLock<crate::check::References>,
    pub(crate) words: crate::words::WordIndex,
    pub(crate) verdicts: OnceLock<Verdicts>,
    pub(crate) inventory: OnceLock<crate::update::Inventory>,
    pub(crate) updates: OnceLock<crate::update::Updates>,
    pub(crate) go_diagnostics: OnceLock<Vec<crate::FileDiagnostic>>,
    pub(crate) go_lints: OnceLock<Vec<crate::FileDiagnostic>>,
    pub(crate) generated_crds: OnceLock<crate::Generated>,
}

/// A result that holds until anything in the workspace changes. Each change makes new [`InputResults`].
pub(crate) struct UntilChange<T>(Mutex<Option<(Weak<InputResults>, Arc<T>)>>);

impl<T> Default for UntilChange<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> UntilChange<T> {
    pub(crate) fn get(&self, workspace: &Workspace, work: impl FnOnce() -> Arc<T>) -> Arc<T> {
        let state = &workspace.cache.of_inputs;
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some((then, result)) if then.as_ptr() == Arc::as_ptr(state) => result.clone(),
            _ => kept.insert((Arc::downgrade(state), work())).1.clone(),
        }
    }
}

impl Workspace {
    /// Whether a chart or an overlay can read a file at `path`.
    pub fn has_path(&self, path: &Path) -> bool {
        self.tree.file(path).is_some()
    }

    /// The files in `folder` or below it that the host has not read, each with the reason.
    pub(crate) fn unread_files_under(&self, folder: &Path) -> impl Iterator<Item = (FileId, &str)> {
        self.entries().filter_map(move |entry| match &entry.file.non_text {
            Some(NonText::Unread(reason)) if entry.file.path.starts_with(folder) => Some((entry.id, &**reason)),
            _ => None,
        })
    }

    /// The file at `path`, or all in the folder there.
    pub fn files_under(&self, path: &std::path::Path) -> impl Iterator<Item = &File> {
        let files = self.entries().map(|entry| &entry.file);
        files.filter(move |file| file.path.starts_with(path))
    }

    pub(crate) fn note_added(&mut self, id: FileId, file: &File) {
        self.forget_results_of(file);
        self.forget_projects();
        // A file may be there both as context and as an input. The input is the one to report on.
        let is_outranked = !file.role.is_input() && self.has_path(&file.path);
        if !is_outranked {
            self.put_in_tree(id, file);
        }
    }

    pub(crate) fn note_changed(&mut self, id: FileId, old: &File, new: &File) {
        self.forget_results_of(old);
        self.forget_results_of(new);
        Arc::make_mut(&mut self.cache.project_results).note_change_of(id);
        if self.is_in_tree(id, new) {
            self.put_in_tree(id, new);
        }
    }

    pub(crate) fn note_removed(&mut self, id: FileId, file: &File) {
        self.forget_results_of(file);
        self.forget_projects();
        self.cache.renderers.forget(id);
        if self.is_in_tree(id, file) {
            Arc::make_mut(&mut self.tree).remove(&file.path);
        }
    }

    fn is_in_tree(&self, id: FileId, file: &File) -> bool {
        self.tree.file(&file.path).is_some_and(|in_tree| in_tree.id == id)
    }

    fn put_in_tree(&mut self, id: FileId, file: &File) {
        if let Some(content) = file.content() {
            Arc::make_mut(&mut self.tree).insert(&file.path, id, content);
        }
    }

    fn forget_results_of(&mut self, file: &File) {
        self.forget_results_of_inputs();
        if file.role == Role::Context {
            self.cache.clusters = Arc::default();
        }
        let describes_folder =
            describes_its_folder(&file.path.to_string_lossy()) || crate::layout::may_name_patches(&file.text);
        if describes_folder {
            self.cache.layout = Arc::default();
            self.cache.projects = Arc::default();
        }
        let may_define_kinds = file.role == Role::Context || file.text.contains(CRD_KIND);
        if may_define_kinds {
            self.forget_projects();
        }
        // The layout has a say, because a patch or a template of a CRD defines nothing.
        if describes_folder || may_define_kinds {
            self.cache.crd_index = Arc::default();
            self.cache.recent_charts = Arc::default();
        }
    }

    /// For a change that may bear on any project.
    pub(crate) fn forget_projects(&mut self) {
        self.cache.recent_charts = Arc::default();
        self.forget_results_of_inputs();
        self.cache.projects = Arc::default();
        Arc::make_mut(&mut self.cache.project_results).outdate_all();
    }

    pub(crate) fn forget_results_of_inputs(&mut self) {
        self.cache.of_inputs = Arc::default();
    }
}
