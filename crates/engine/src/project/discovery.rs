//! Finds the charts and the overlays that the inputs belong to, and the paths that those name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use manifix_diagnostic::FileId;
use manifix_filetree::normalized;
use manifix_filetype::{CHART_NAME, KUSTOMIZATION_NAMES};
use manifix_kustomize::{NamedPath, PathRole, named_paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Project, ProjectKind};
use crate::Workspace;

/// The projects of a workspace.
pub(crate) struct Projects {
    /// In the order of their folders.
    members: Vec<Member>,
    /// For the `Chart.yaml` or the kustomization of each checked project, its index among the members.
    checked_by_file: FxHashMap<FileId, usize>,
    wanted: BTreeSet<WantedPath>,
}

pub(super) struct Member {
    pub(super) project: Project,
    /// Whether the user gave its folder, and not only a template or a patch of it.
    pub(super) is_input: bool,
    /// A base is not, if an overlay takes it in.
    is_checked: bool,
}

/// A path that a project reads. A host with a disk adds what is there to the workspace, as [`crate::Role::Used`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WantedPath {
    /// Every file in the folder of a chart.
    Chart(PathBuf),
    /// A file, or a folder with a kustomization. The kustomization in `root` names it.
    Named { path: PathBuf, root: PathBuf },
}

impl Workspace {
    /// All that the projects read, as far as the present files tell. A base names further paths, so a host asks again
    /// until nothing is new.
    pub fn wanted_paths(&self) -> impl Iterator<Item = &WantedPath> {
        self.discovered().wanted.iter()
    }

    pub(super) fn discovered(&self) -> &Projects {
        self.cache.projects.get_or_init(|| Projects::of(self))
    }

    fn kustomization_in(&self, folder: &Path) -> Option<PathBuf> {
        let mut paths = KUSTOMIZATION_NAMES.iter().map(|name| folder.join(name));
        paths.find(|path| self.tree.file(path).is_some())
    }

    /// The paths that the kustomization in `folder` names, by itself or through the configurations of its plugins.
    fn paths_named_in(&self, folder: &Path) -> Vec<NamedPath> {
        let Some(kustomization) = self.kustomization_in(folder) else {
            return Vec::new();
        };
        let named_by = |path: &Path| {
            let text = self.tree.file(path).and_then(|file| file.content.text());
            text.map_or(Vec::new(), |text| named_paths(&kustomization, text))
        };
        let mut paths = self.layout().kustomizations.paths_named_in(folder).to_vec();
        let plugins = paths.iter().filter(|named| named.role == PathRole::Plugin);
        let named_by_plugins: Vec<NamedPath> = plugins.flat_map(|plugin| named_by(&plugin.path)).collect();
        paths.extend(named_by_plugins);
        paths
    }

    fn has_chart_in(&self, folder: &Path) -> bool {
        self.tree.file(&folder.join(CHART_NAME)).is_some()
    }
}

impl Projects {
    pub(super) fn all(&self) -> impl Iterator<Item = &Project> {
        self.members.iter().map(|member| &member.project)
    }

    pub(super) fn checked(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_checked)
    }

    pub(super) fn checked_with_file(&self, file: FileId) -> Option<&Project> {
        let &index = self.checked_by_file.get(&file)?;
        Some(&self.members[index].project)
    }

    fn of(workspace: &Workspace) -> Self {
        let mut chart_folders = BTreeSet::new();
        let mut overlay_folders = BTreeSet::new();
        for entry in workspace.entries().filter(|entry| entry.file.role.is_input()) {
            let path = normalized(&entry.file.path);
            chart_folders.extend(chart_of(workspace, &path).map(Path::to_owned));
            overlay_folders.extend(overlays_of(workspace, &path));
        }

        let mut projects = Self {
            members: Vec::new(),
            checked_by_file: FxHashMap::default(),
            wanted: BTreeSet::new(),
        };
        let is_part_of_chart = |folder: &Path| is_subchart_or_template(folder, &chart_folders);
        for folder in chart_folders.iter().filter(|folder| !is_part_of_chart(folder)) {
            projects.wanted.insert(WantedPath::Chart(folder.clone()));
            projects.add(workspace, ProjectKind::Chart, &folder.join(CHART_NAME), true);
        }
        overlay_folders.retain(|folder| !is_part_of_chart(folder));
        let bases = projects.follow_kustomizations(workspace, &overlay_folders);
        let outermost = outermost(&overlay_folders, &bases);
        for folder in &overlay_folders {
            if let Some(path) = workspace.kustomization_in(folder) {
                projects.add(
                    workspace,
                    ProjectKind::Overlay,
                    &path,
                    outermost.contains(folder.as_path()),
                );
            }
        }
        projects.members.sort_by(|a, b| a.project.folder.cmp(&b.project.folder));
        for (index, member) in projects.members.iter().enumerate() {
            if member.is_checked {
                projects.checked_by_file.insert(member.project.file, index);
            }
        }
        projects
    }

    fn add(&mut self, workspace: &Workspace, kind: ProjectKind, path: &Path, is_checked: bool) {
        let Some(file) = workspace.tree.file(path) else { return };
        let project = Project {
            kind,
            folder: folder_of(path).to_owned(),
            file: file.id,
        };
        self.members.push(Member {
            project,
            is_input: workspace.file(file.id).role.is_input(),
            is_checked,
        });
    }

    /// Notes the paths that the kustomizations in `folders` name, and those that their bases name.
    fn follow_kustomizations(&mut self, workspace: &Workspace, folders: &BTreeSet<PathBuf>) -> Bases {
        let mut bases = Bases::new();
        let mut pending: Vec<PathBuf> = folders.iter().cloned().collect();
        while let Some(root) = pending.pop() {
            if bases.contains_key(&root) {
                continue;
            }
            let mut own_bases = Vec::new();
            for NamedPath { path, role, .. } in workspace.paths_named_in(&root) {
                if role == PathRole::Chart {
                    self.wanted.insert(WantedPath::Chart(path));
                    continue;
                }
                if role != PathRole::Data && workspace.kustomization_in(&path).is_some() {
                    own_bases.push(path.clone());
                }
                let root = root.clone();
                self.wanted.insert(WantedPath::Named { path, root });
            }
            pending.extend(own_bases.iter().cloned());
            bases.insert(root, own_bases);
        }
        bases
    }
}

/// For the folder of each kustomization, the folders of the kustomizations that it names.
type Bases = BTreeMap<PathBuf, Vec<PathBuf>>;

/// The folder of the chart whose `Chart.yaml`, values or template the file at `path` is.
fn chart_of<'p>(workspace: &Workspace, path: &'p Path) -> Option<&'p Path> {
    let is_template_folder =
        |folder: &&Path| folder.ends_with("templates") && workspace.has_chart_in(folder_of(folder));
    if let Some(templates) = path.ancestors().skip(1).find(is_template_folder) {
        return Some(folder_of(templates));
    }
    let is_own_file = path.ends_with(CHART_NAME) || path.ends_with("values.yaml");
    let folder = folder_of(path);
    (is_own_file && workspace.has_chart_in(folder)).then_some(folder)
}

/// The folders of the overlays whose kustomization or patch the file at `path` is.
fn overlays_of(workspace: &Workspace, path: &Path) -> Vec<PathBuf> {
    if KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name)) {
        return vec![folder_of(path).to_owned()];
    }
    workspace.layout().overlays_with_patch(path).to_vec()
}

fn is_subchart_or_template(folder: &Path, chart_folders: &BTreeSet<PathBuf>) -> bool {
    folder.ancestors().any(|above| {
        let is_reserved = above.ends_with("charts") || above.ends_with("templates");
        is_reserved && chart_folders.contains(folder_of(above))
    })
}

/// Those of `folders` that no other one takes in. Of a cycle that nothing takes in, the first stands for all.
fn outermost<'f>(folders: &'f BTreeSet<PathBuf>, bases: &'f Bases) -> FxHashSet<&'f Path> {
    let named: FxHashSet<&PathBuf> = bases.values().flatten().collect();
    let (inner, outer): (Vec<&PathBuf>, Vec<&PathBuf>) = folders.iter().partition(|folder| named.contains(folder));

    let mut outermost = FxHashSet::default();
    let mut reached = FxHashSet::default();
    for folder in outer.into_iter().chain(inner) {
        if reached.contains(folder) {
            continue;
        }
        outermost.insert(folder.as_path());
        let mut pending = vec![folder];
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                pending.extend(&bases[next]);
            }
        }
    }
    outermost
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
