//! What only the files around it can tell of a file: that it is a patch of a kustomization, or a template of a chart.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use manifix_check::{Content, patch_paths};
use manifix_diagnostic::FileId;
use manifix_filetype::{CHART_NAME, KUSTOMIZATION_NAMES};

use crate::Workspace;
use crate::kustomizations::Kustomizations;

/// What the kustomizations and the charts of a workspace say of its folders.
#[derive(Default)]
pub(crate) struct Layout {
    patches: HashSet<PathBuf>,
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
        if layout.patches.contains(&path) {
            return Some(Content::Patch);
        }
        let is_in_chart = path.ancestors().any(|folder| layout.template_folders.contains(folder));
        (is_in_chart && file.text.contains("{{")).then_some(Content::Template)
    }
}

impl Layout {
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
                kustomizations.push((folder.to_owned(), entry.file.text.as_str()));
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
                self.patches.insert(path);
            }
        }
    }
}

/// `path` without `.`, and with each `..` resolved by name alone.
pub(crate) fn normalized(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => _ = normalized.pop(),
            _ => normalized.push(component),
        }
    }
    normalized
}
