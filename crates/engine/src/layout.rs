//! What only the files around it can tell of a file: that it is a patch of a kustomization, or a template of a chart.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use manifix_check::{Content, patch_paths};
use manifix_diagnostic::FileId;
use manifix_filetree::normalized;
use manifix_filetype::{CHART_NAME, KUSTOMIZATION_NAMES};

use crate::Workspace;
use crate::kustomizations::Kustomizations;

/// What the kustomizations and the charts of a workspace say of its folders.
#[derive(Default)]
pub(crate) struct Layout {
    /// Each with the folders of the kustomizations that name it.
    patches: HashMap<PathBuf, Vec<PathBuf>>,
    template_folders: HashSet<PathBuf>,
    pub(crate) kustomizations: Kustomizations,
}

impl Workspace {
    pub(crate) fn layout(&self) -> &Layout {
        self.cache.layout.get_or_init(|| Layout::of(self))
    }

    pub(crate) fn content_by_layout(&self, id: FileId) -> Option<Content> {
        let layout = self.layout();
        let file = self.file(id);
        let path = normalized(&file.path);
        if layout.patches.contains_key(&path) {
            return Some(Content::Patch);
        }
        let is_in_chart = path.ancestors().any(|folder| layout.template_folders.contains(folder));
        is_in_chart.then_some(Content::Template)
    }
}

impl Layout {
    pub(crate) fn overlays_with_patch(&self, path: &Path) -> &[PathBuf] {
        self.patches.get(path).map_or(&[], Vec::as_slice)
    }

    fn of(workspace: &Workspace) -> Self {
        let mut layout = Self::default();
        let mut kustomizations = Vec::new();
        for entry in workspace.entries() {
            let path = normalized(&entry.file.path);
            let folder = path.parent().unwrap_or(Path::new(""));
            if path.ends_with(CHART_NAME) {
                layout.template_folders.insert(folder.join("templates"));
            } else if KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name)) {
                layout.add_patches(folder, &entry.file.text);
                kustomizations.push((folder.to_owned(), &*entry.file.text));
            }
        }
        layout.kustomizations = Kustomizations::of(&kustomizations);
        layout
    }

    fn add_patches(&mut self, folder: &Path, kustomization: &str) {
        for patch in patch_paths(kustomization) {
            let path = normalized(&folder.join(patch));
            // Kustomize loads a patch only from its own folder or below.
            if path.starts_with(folder) {
                self.patches.entry(path).or_default().push(folder.to_owned());
            }
        }
    }
}
