//! What kustomizations, patches and templates tell of the manifests around them.
//!
//! These references are those of the files as they are written. So a word in one of the other files is taken as a sign
//! that it may supply what has that name.

use std::cell::OnceCell;
use std::path::PathBuf;

use manifix_check::{Pairing, Surroundings};
use manifix_diagnostic::FileId;
use manifix_filetree::normalized;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::are_variants;
use crate::Workspace;
use crate::kustomizations::Kustomizations;
use crate::words::words;
use crate::workspace::Entry;

/// It is asked only just before a warning, so it reads nothing until then.
pub(super) struct OtherFiles<'w> {
    workspace: &'w Workspace,
    kustomizations: &'w Kustomizations,
    /// The YAML files that have no objects to compare.
    entries: Vec<&'w Entry>,
    by_group: OnceCell<FxHashMap<PathBuf, Texts<'w>>>,
}

#[derive(Default)]
struct Texts<'w> {
    texts: Vec<&'w str>,
    words: OnceCell<FxHashSet<&'w str>>,
}

impl<'w> OtherFiles<'w> {
    pub(super) fn new(workspace: &'w Workspace, mut entries: Vec<&'w Entry>) -> Self {
        let context = workspace.entries().filter(|entry| !entry.file.role.is_input());
        entries.extend(context.filter(|entry| manifix_filetype::describes_its_folder(&entry.file.name)));
        Self {
            workspace,
            kustomizations: &workspace.layout().kustomizations,
            entries,
            by_group: OnceCell::new(),
        }
    }

    fn path(&self, file: FileId) -> PathBuf {
        normalized(&self.workspace.file(file).path)
    }

    fn group(&self, file: FileId) -> PathBuf {
        self.kustomizations.group_of(&self.path(file)).to_owned()
    }

    fn sort_into_groups(&self) -> FxHashMap<PathBuf, Texts<'w>> {
        let mut by_group: FxHashMap<PathBuf, Texts> = FxHashMap::default();
        for entry in &self.entries {
            by_group
                .entry(self.group(entry.id))
                .or_default()
                .texts
                .push(&entry.file.text);
        }
        by_group
    }
}

impl Surroundings for OtherFiles<'_> {
    fn mentions(&self, file: FileId, text: &str) -> bool {
        let by_group = self.by_group.get_or_init(|| self.sort_into_groups());
        let Some(group) = by_group.get(&self.group(file)) else {
            return false;
        };
        let known = group
            .words
            .get_or_init(|| group.texts.iter().copied().flat_map(words).collect());
        words(text).all(|word| known.contains(word))
    }

    fn generates(&self, file: FileId, name: &str) -> bool {
        self.kustomizations.generates(&self.path(file), name)
    }

    fn sets_label(&self, file: FileId, key: &str) -> bool {
        self.kustomizations.sets_label(&self.path(file), key)
    }

    fn has_replacements(&self, file: FileId) -> bool {
        self.kustomizations.has_replacements(&self.path(file))
    }

    fn pairing(&self, one: FileId, other: FileId) -> Pairing {
        let (one, other) = (self.path(one), self.path(other));
        // Kustomize itself refuses two copies in one build.
        let is_listed = |path| !self.kustomizations.listing(path).is_empty();
        let is_either_listed = is_listed(&one) || is_listed(&other);
        if is_either_listed || one.parent() != other.parent() || are_variants(&one, &other) {
            return Pairing::Apart;
        }
        Pairing::Unknown
    }
}
