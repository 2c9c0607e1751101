//! Finds the patches that a kustomization names. By itself, a patch without directives looks like a broken manifest.

use manifix_yaml::{Document, Node, split_documents};

use crate::lookup::items_at;

const PATCH_LISTS: [&str; 3] = ["patches", "patchesStrategicMerge", "patchesJson6902"];

/// The files that a kustomization applies as patches, as paths from its own folder.
pub fn patch_paths(kustomization: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for span in split_documents(kustomization) {
        let Ok(document) = Document::parse(kustomization, span) else {
            continue;
        };
        let Some(root) = document.root() else { continue };
        for list in PATCH_LISTS {
            paths.extend(items_at(root, list).filter_map(path_of));
        }
    }
    paths
}

/// A patch is a map with a `path` or, under `patchesStrategicMerge`, the path itself.
fn path_of(patch: Node) -> Option<String> {
    let path = patch.get("path").unwrap_or(patch);
    path.as_str().map(str::to_owned)
}
