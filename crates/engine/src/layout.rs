//! What only the files around it can tell of a file: that it is a patch of a kustomization, or a template of a chart.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use manifix_check::Content;
use manifix_diagnostic::FileId;
use manifix_filetree::normalized;
use manifix_filetype::CHART_NAME;
use manifix_kustomize::{PathRole, is_kustomization_path};
use manifix_yaml::{Document, Node, split_documents};

use crate::Workspace;
use crate::kustomizations::Kustomizations;
use crate::project::kustomization_as_meant;

/// What the kustomizations and the charts of a workspace say of its folders.
#[derive(Default)]
pub(crate) struct Layout {
    /// Each with the folders of the kustomizations that name it. One that only Argo CD applies has none.
    patches: HashMap<PathBuf, Vec<PathBuf>>,
    template_folders: HashSet<PathBuf>,
    pub(crate) kustomizations: Kustomizations,
    lifts_load_restrictions: OnceLock<bool>,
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
        // These are long, and the chart has its own verdict on them.
        let is_values = path.ends_with("values.yaml") || path.ends_with("values.schema.json");
        if is_values && file.role.is_found() && layout.template_folders.contains(&path.with_file_name("templates")) {
            return Some(Content::OtherTool);
        }
        let is_in_chart = path.ancestors().any(|folder| layout.template_folders.contains(folder));
        is_in_chart.then_some(Content::Template)
    }

    /// Whether a file shows that overlays are built with leave to load files from outside their folders.
    pub(crate) fn lifts_load_restrictions(&self) -> bool {
        const SIGNS: [&str; 2] = [".toolkit.fluxcd.io/", "LoadRestrictionsNone"];
        *self.layout().lifts_load_restrictions.get_or_init(|| {
            let mut entries = self.entries();
            entries.any(|entry| SIGNS.iter().any(|sign| entry.file.text.contains(sign)))
        })
    }

    /// The folders of the kustomizations that read `file`, by themselves or through their bases and components.
    pub fn kustomizations_reading(&self, file: FileId) -> Vec<&Path> {
        self.layout().kustomizations.reading(&normalized(&self.file(file).path))
    }
}

/// Whether `text` may hold an Application of Argo CD that names patches.
pub(crate) fn may_name_patches(text: &str) -> bool {
    text.contains("argoproj.io/") && text.contains("patches:")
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
            } else if is_kustomization_path(&path) {
                // A file may be there both as an input and as context.
                if workspace.tree.file(&path).is_some_and(|file| file.id == entry.id) {
                    kustomizations.push((folder.to_owned(), kustomization_as_meant(workspace, entry.id)));
                }
            } else if may_name_patches(&entry.file.text) {
                layout.add_patches_of_applications(folder, &entry.file.text);
            }
        }
        layout.kustomizations = Kustomizations::of(&kustomizations);
        for (folder, _) in &kustomizations {
            for named in layout.kustomizations.paths_named_in(folder) {
                // Kustomize loads a patch only from its own folder or below.
                if named.role == PathRole::Patch && named.path.starts_with(folder) {
                    layout
                        .patches
                        .entry(named.path.clone())
                        .or_default()
                        .push(folder.clone());
                }
            }
        }
        layout
    }

    /// An Application names its folder from the root of a repository, which may be any folder above its own `folder`.
    fn add_patches_of_applications(&mut self, folder: &Path, text: &str) {
        for span in split_documents(text) {
            let Ok(document) = Document::parse(text, span) else {
                continue;
            };
            let Some(root) = document.root() else { continue };
            let Some(spec) = root.at("spec.template.spec").or_else(|| root.get("spec")) else {
                continue;
            };
            let sources = spec.get("sources").into_iter().flat_map(Node::items);
            for source in sources.chain(spec.get("source")) {
                let source_folder = source.get("path").and_then(Node::as_str).unwrap_or_default();
                let patches = source.at("kustomize.patches").into_iter().flat_map(Node::items);
                for patch in patches.filter_map(|patch| patch.get("path")?.as_str()) {
                    for root in folder.ancestors() {
                        self.patches
                            .entry(normalized(&root.join(source_folder).join(patch)))
                            .or_default();
                    }
                }
            }
        }
    }
}
