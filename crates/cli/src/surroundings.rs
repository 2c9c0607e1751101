//! What only the files around it can tell of a file: that it is a patch of a kustomization, or a template of a chart.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use manifix_engine::{Content, patch_paths};

use crate::source::Source;

const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Default)]
pub(crate) struct Surroundings {
    /// For each folder that has been looked at, the patches of its kustomization.
    patches: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Surroundings {
    pub(crate) fn content_of(&mut self, source: &Source) -> Option<Content> {
        let file = fs::canonicalize(source.path.as_ref()?).ok()?;
        // Kustomize loads a patch only from its own folder or below, so the folders above the file are all that matter.
        for folder in file.ancestors().skip(1) {
            if self
                .patches
                .entry(folder.to_owned())
                .or_insert_with(|| patches_of(folder))
                .contains(&file)
            {
                return Some(Content::Patch);
            }
            let is_charts_templates = folder.ends_with("templates") && folder.with_file_name("Chart.yaml").is_file();
            if is_charts_templates && source.file.text.contains("{{") {
                return Some(Content::Template);
            }
        }
        None
    }
}

fn patches_of(folder: &Path) -> Vec<PathBuf> {
    let path = KUSTOMIZATION_NAMES
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file());
    let Some(kustomization) = path.and_then(|path| Source::read(&path).ok()) else {
        return Vec::new();
    };
    patch_paths(&kustomization.file.text)
        .iter()
        .filter_map(|patch| fs::canonicalize(folder.join(patch)).ok())
        .collect()
}
