//! Which files the kustomizations of a workspace list, and what they add to the builds that those end up in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use manifix_kustomize::{Kustomization, NamedPath, PathRole};
use rustc_hash::{FxHashMap, FxHashSet};

/// All paths are normalized, and a kustomization is known by its folder.
#[derive(Default)]
pub(crate) struct Kustomizations {
    named_paths: FxHashMap<PathBuf, Vec<NamedPath>>,
    /// For each file or folder that is a resource, the kustomizations that list it.
    listed_by: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// For each path, the kustomizations that name it in any role. Only `fix` needs it.
    named_by: OnceLock<FxHashMap<PathBuf, Vec<PathBuf>>>,
    /// Kustomizations and resources that are linked, however indirectly, make a group. One of them stands for it.
    groups: FxHashMap<PathBuf, PathBuf>,
    /// By group.
    additions: FxHashMap<PathBuf, Additions>,
    /// All that a kustomization with `replacements` takes in.
    replaced_in: FxHashSet<PathBuf>,
}

#[derive(Default)]
struct Additions {
    /// The names of generated ConfigMaps and Secrets.
    generated: FxHashSet<String>,
    label_keys: FxHashSet<String>,
}

impl Kustomizations {
    /// From the folder of each, and what it says.
    pub(crate) fn of(kustomizations: &[(PathBuf, Arc<Kustomization>)]) -> Self {
        let mut all = Self::default();
        for (folder, kustomization) in kustomizations {
            let named_paths = kustomization.named_paths(folder);
            for resource in resources_among(&named_paths) {
                all.listed_by
                    .entry(resource.to_owned())
                    .or_default()
                    .push(folder.clone());
            }
            all.named_paths.insert(folder.clone(), named_paths);
        }
        for (folder, kustomization) in kustomizations {
            all.add_group(folder);
            if !kustomization.replacements.is_empty() {
                all.add_replaced(folder);
            }
            all.additions
                .entry(all.groups[folder].clone())
                .or_default()
                .add(kustomization);
        }
        all
    }

    /// Puts all that is linked to `first` into its group, unless it has one.
    fn add_group(&mut self, first: &Path) {
        let mut pending = vec![first];
        while let Some(path) = pending.pop() {
            if !self.groups.contains_key(path) {
                self.groups.insert(path.to_owned(), first.to_owned());
                pending.extend(
                    self.named_paths
                        .get(path)
                        .into_iter()
                        .flat_map(|named| resources_among(named)),
                );
                pending.extend(self.listed_by.get(path).into_iter().flatten().map(PathBuf::as_path));
            }
        }
    }

    fn add_replaced(&mut self, first: &Path) {
        let mut pending = vec![first];
        while let Some(path) = pending.pop() {
            if self.replaced_in.insert(path.to_owned()) {
                pending.extend(
                    self.named_paths
                        .get(path)
                        .into_iter()
                        .flat_map(|named| resources_among(named)),
                );
            }
        }
    }

    pub(crate) fn paths_named_in(&self, folder: &Path) -> &[NamedPath] {
        self.named_paths.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The nearest folder above `file` with a kustomization that names anything.
    pub(crate) fn nearest_above<'p>(&self, file: &'p Path) -> Option<&'p Path> {
        file.ancestors().find(|folder| !self.paths_named_in(folder).is_empty())
    }

    /// The kustomizations whose builds read `file`, in order.
    pub(crate) fn reading(&self, file: &Path) -> Vec<&Path> {
        let naming = self.named_by.get_or_init(|| self.index_named_paths()).get(file);
        let mut pending: Vec<&Path> = naming.into_iter().flatten().map(PathBuf::as_path).collect();
        if let Some(folder) = file.parent().filter(|_| manifix_kustomize::is_kustomization_path(file)) {
            pending.extend(self.named_paths.get_key_value(folder).map(|(own, _)| own.as_path()));
        }
        let mut readers = std::collections::BTreeSet::new();
        while let Some(folder) = pending.pop() {
            if readers.insert(folder) {
                pending.extend(self.listing(folder).iter().map(PathBuf::as_path));
            }
        }
        readers.into_iter().collect()
    }

    fn index_named_paths(&self) -> FxHashMap<PathBuf, Vec<PathBuf>> {
        let mut named_by: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        for (folder, paths) in &self.named_paths {
            for named in paths {
                named_by.entry(named.path.clone()).or_default().push(folder.clone());
            }
        }
        named_by
    }

    /// The kustomizations that have `file` among their resources.
    pub(crate) fn listing(&self, file: &Path) -> &[PathBuf] {
        self.listed_by.get(file).map_or(&[], Vec::as_slice)
    }

    /// The group of `file`, or of the nearest folder above it that has one. Without any, its own folder is its group.
    pub(crate) fn group_of<'p>(&'p self, file: &'p Path) -> &'p Path {
        match file.ancestors().find_map(|path| self.groups.get(path)) {
            Some(group) => group,
            None => file.parent().unwrap_or(file),
        }
    }

    pub(crate) fn generates(&self, file: &Path, name: &str) -> bool {
        let additions = self.additions.get(self.group_of(file));
        additions.is_some_and(|additions| additions.generated.contains(name))
    }

    pub(crate) fn sets_label(&self, file: &Path, key: &str) -> bool {
        let additions = self.additions.get(self.group_of(file));
        additions.is_some_and(|additions| additions.label_keys.contains(key))
    }

    pub(crate) fn has_replacements(&self, file: &Path) -> bool {
        self.replaced_in.contains(file)
    }
}

fn resources_among(named_paths: &[NamedPath]) -> impl Iterator<Item = &Path> {
    let is_resource = |named: &&NamedPath| matches!(named.role, PathRole::Resource | PathRole::Component);
    named_paths.iter().filter(is_resource).map(|named| named.path.as_path())
}

impl Additions {
    fn add(&mut self, kustomization: &Kustomization) {
        for generator in kustomization
            .config_map_generators
            .iter()
            .chain(&kustomization.secret_generators)
        {
            self.generated.extend(generator.name.as_deref().map(str::to_owned));
        }
        let pairs = kustomization.labels.iter().flat_map(|labels| &labels.pairs);
        for label in pairs.chain(&kustomization.common_labels) {
            self.label_keys.insert(label.name().to_owned());
        }
    }
}
