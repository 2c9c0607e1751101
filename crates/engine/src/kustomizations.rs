//! Which files the kustomizations of a workspace list, and what they add to the builds that those end up in.

use std::path::{Path, PathBuf};

use manifix_filetree::normalized;
use manifix_yaml::{Document, Node, split_documents};
use rustc_hash::{FxHashMap, FxHashSet};

/// All paths are normalized, and a kustomization is known by its folder.
#[derive(Default)]
pub(crate) struct Kustomizations {
    /// For each file or folder that is a resource, the kustomizations that list it.
    listed_by: FxHashMap<PathBuf, Vec<PathBuf>>,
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

/// What one of them says.
#[derive(Default)]
struct Kustomization {
    resources: Vec<PathBuf>,
    additions: Additions,
    has_replacements: bool,
}

impl Kustomizations {
    /// From the folder and the text of each.
    pub(crate) fn of(files: &[(PathBuf, &str)]) -> Self {
        let mut all = Self::default();
        let mut by_folder: FxHashMap<&Path, Kustomization> = FxHashMap::default();
        for (folder, text) in files {
            // A file may be there both as an input and as context.
            by_folder
                .entry(folder)
                .or_insert_with(|| Kustomization::read(folder, text));
        }
        for (&folder, kustomization) in &by_folder {
            for resource in &kustomization.resources {
                all.listed_by
                    .entry(resource.clone())
                    .or_default()
                    .push(folder.to_owned());
            }
        }
        for (&folder, kustomization) in &by_folder {
            all.add_group(folder, &by_folder);
            if kustomization.has_replacements {
                all.add_replaced(folder, &by_folder);
            }
        }
        for (folder, Kustomization { additions, .. }) in by_folder {
            let of_group = all.additions.entry(all.groups[folder].clone()).or_default();
            of_group.generated.extend(additions.generated);
            of_group.label_keys.extend(additions.label_keys);
        }
        all
    }

    /// Puts all that is linked to `first` into its group, unless it has one.
    fn add_group(&mut self, first: &Path, by_folder: &FxHashMap<&Path, Kustomization>) {
        let mut pending = vec![first];
        while let Some(path) = pending.pop() {
            if !self.groups.contains_key(path) {
                self.groups.insert(path.to_owned(), first.to_owned());
                pending.extend(resources_of(path, by_folder));
                pending.extend(self.listed_by.get(path).into_iter().flatten().map(PathBuf::as_path));
            }
        }
    }

    fn add_replaced(&mut self, first: &Path, by_folder: &FxHashMap<&Path, Kustomization>) {
        let mut pending = vec![first];
        while let Some(path) = pending.pop() {
            if self.replaced_in.insert(path.to_owned()) {
                pending.extend(resources_of(path, by_folder));
            }
        }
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

fn resources_of<'k>(path: &Path, by_folder: &'k FxHashMap<&Path, Kustomization>) -> impl Iterator<Item = &'k Path> {
    let resources = by_folder
        .get(path)
        .map_or(&[][..], |kustomization| &kustomization.resources);
    resources.iter().map(PathBuf::as_path)
}

impl Kustomization {
    fn read(folder: &Path, text: &str) -> Self {
        let mut kustomization = Self::default();
        for span in split_documents(text) {
            if let Ok(document) = Document::parse(text, span)
                && let Some(root) = document.root()
            {
                kustomization.add(folder, root);
            }
        }
        kustomization
    }

    fn add(&mut self, folder: &Path, root: Node) {
        let items = |list: &str| root.get(list).into_iter().flat_map(Node::items);
        for resource in items("resources").chain(items("bases")).chain(items("components")) {
            if let Some(path) = resource.as_str() {
                self.resources.push(normalized(&folder.join(path)));
            }
        }
        for generator in items("configMapGenerator").chain(items("secretGenerator")) {
            if let Some(name) = generator.get("name").and_then(Node::as_str) {
                self.additions.generated.insert(name.to_owned());
            }
        }
        let pairs = items("labels").filter_map(|labels| labels.get("pairs"));
        for label in pairs.chain(root.get("commonLabels")).flat_map(Node::entries) {
            self.additions.label_keys.insert(label.name().to_owned());
        }
        self.has_replacements |= root.get("replacements").is_some();
    }
}
