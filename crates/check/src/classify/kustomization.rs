//! A patch without directives reads like an unfinished manifest. Only the kustomization that names it can tell.

use manifix_yaml::{Document, Node, split_documents};

/// The files that a kustomization applies as patches, as paths from its own folder.
pub fn patch_paths(kustomization: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for span in split_documents(kustomization) {
        let Ok(document) = Document::parse(kustomization, span) else {
            continue;
        };
        let Some(root) = document.root() else { continue };
        let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"].map(|name| root.get(name));
        for patch in lists.into_iter().flatten().flat_map(Node::items) {
            let path = patch.get("path").unwrap_or(patch);
            paths.extend(path.as_str().map(str::to_owned));
        }
    }
    paths
}
