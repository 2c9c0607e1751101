//! Reads the files that charts and overlays use, which the arguments need not reach: helpers, subcharts and bases.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use ignore::gitignore::Gitignore;
use manifix_engine::{CHART_NAME, File, FileId, KUSTOMIZATION_NAMES, MAX_TEXT_BYTES, WantedPath, Workspace};

use crate::search::leads_out_of;
use crate::source::{Source, read_bytes};

/// The most bytes that are read for one chart. Helm's own limit is 100 MiB. Further files count as unread.
const MAX_CHART_BYTES: u64 = 128 << 20;

/// The most files and folders beside a missing one that are read, to offer a near name.
const MAX_NEIGHBORS: usize = 200;

/// Adds files to a workspace for its projects to read.
pub(crate) struct UsedFiles {
    /// Each folder that the arguments name: its real path, and the path as it was given.
    given_folders: Vec<(PathBuf, PathBuf)>,
    working_folder: PathBuf,
    visited: BTreeSet<WantedPath>,
    searched_folders: HashSet<PathBuf>,
    /// Each folder whose files were read for one that is missing, with the ending of that and with its root.
    neighborhoods: HashSet<(PathBuf, Option<OsString>, PathBuf)>,
    /// Each folder that has been looked up, through every link. `None` if it is not there.
    real_folders: HashMap<PathBuf, Option<PathBuf>>,
    /// Those that are text.
    pub(crate) sources: HashMap<FileId, Source>,
}

impl UsedFiles {
    pub(crate) fn new(arguments: &[PathBuf]) -> Result<Self> {
        let mut given_folders = Vec::new();
        for path in arguments.iter().filter(|path| path.is_dir()) {
            given_folders.push((fs::canonicalize(path)?, path.clone()));
        }
        Ok(Self {
            given_folders,
            working_folder: fs::canonicalize(".").context("cannot find the working folder")?,
            visited: BTreeSet::new(),
            searched_folders: HashSet::new(),
            neighborhoods: HashSet::new(),
            real_folders: HashMap::new(),
            sources: HashMap::new(),
        })
    }

    /// Adds a file that a flag names, unless it is there already. Returns its path in the workspace.
    pub(crate) fn add_named(&mut self, workspace: &mut Workspace, path: &Path) -> Result<PathBuf> {
        let source = Source::read(path)?;
        let path = source.real_path.clone().unwrap_or_else(|| path.to_owned());
        if !workspace.has_path(&path) {
            self.add_source(workspace, source, &path);
        }
        Ok(path)
    }

    /// Adds each kustomization and chart in the folders above `path`. They tell whether it is a patch or a template.
    pub(crate) fn add_surroundings(&mut self, workspace: &mut Workspace, path: &Path) {
        for folder in path.ancestors().skip(1) {
            // The folders above a searched one have been searched too.
            if !self.searched_folders.insert(folder.to_owned()) {
                break;
            }
            self.add_kustomization(workspace, folder);
            self.add_file(workspace, &folder.join(CHART_NAME), folder);
        }
    }

    /// Adds all that the projects of `workspace` read.
    pub(crate) fn add_wanted(&mut self, workspace: &mut Workspace) {
        loop {
            let is_new = |wanted: &&WantedPath| !self.visited.contains(wanted);
            let new: Vec<WantedPath> = workspace.wanted_paths().filter(is_new).cloned().collect();
            if new.is_empty() {
                return;
            }
            for wanted in new {
                match &wanted {
                    WantedPath::Chart(folder) => self.add_chart(workspace, folder),
                    WantedPath::Named { path, root } => self.add_named_by_kustomization(workspace, path, root),
                }
                self.visited.insert(wanted);
            }
        }
    }

    fn add_chart(&mut self, workspace: &mut Workspace, folder: &Path) {
        let Ok(real_folder) = fs::canonicalize(folder) else {
            return;
        };
        let mut pending = vec![folder.to_owned()];
        let mut linked_folders = HashSet::new();
        let mut bytes = 0;
        while let Some(start) = pending.pop() {
            let walk = WalkBuilder::new(&start)
                .standard_filters(false)
                .sort_by_file_name(Ord::cmp)
                .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules")
                .build();
            for entry in walk.flatten().filter(|entry| entry.depth() > 0) {
                let path = entry.path();
                if entry.path_is_symlink() && leads_out_of(&real_folder, path) {
                    self.add_unread(workspace, path, "it is a link that leads out of the chart's folder");
                } else if entry.path_is_symlink() && path.is_dir() {
                    // Each link is followed once, since it may lead to a folder above itself.
                    let link = path.parent().and_then(|parent| fs::canonicalize(parent).ok());
                    if linked_folders.insert((link, entry.file_name().to_owned())) {
                        pending.push(path.to_owned());
                    }
                } else if path.is_file() && !workspace.has_path(path) {
                    let size = path.metadata().map_or(0, |metadata| metadata.len());
                    if bytes + size > MAX_CHART_BYTES {
                        let reason = format!("the chart is larger than the limit of {} MiB", MAX_CHART_BYTES >> 20);
                        self.add_unread(workspace, path, &reason);
                    } else {
                        bytes += size;
                        self.add_file(workspace, path, folder);
                    }
                }
            }
        }
    }

    fn add_named_by_kustomization(&mut self, workspace: &mut Workspace, path: &Path, root: &Path) {
        if workspace.has_path(path) || self.searched_folders.contains(path) {
            // There is nothing more to read, and no need to ask the disk.
        } else if path.is_dir() {
            self.add_kustomization(workspace, path);
        } else if path.exists() {
            self.add_file(workspace, path, root);
        } else if let Some(reason) = why_absent_on_purpose(path) {
            self.add_unread(workspace, path, reason);
        } else {
            self.add_neighbors(workspace, path, root);
        }
    }

    /// Adds what may have been meant by `missing`: the files and the kustomizations in the folder that should hold it.
    fn add_neighbors(&mut self, workspace: &mut Workspace, missing: &Path, root: &Path) {
        let Some(folder) = missing.ancestors().find(|folder| folder.is_dir()) else {
            return;
        };
        let ending = missing.extension().map(OsStr::to_owned);
        if !self.neighborhoods.insert((folder.to_owned(), ending, root.to_owned())) {
            return;
        }
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths.iter().take(MAX_NEIGHBORS) {
            if path.is_dir() {
                self.add_kustomization(workspace, path);
            } else if path.extension() == missing.extension()
                || manifix_engine::is_checked_in_folders(&path.to_string_lossy())
            {
                self.add_file(workspace, path, root);
            }
        }
    }

    pub(crate) fn add_kustomization(&mut self, workspace: &mut Workspace, folder: &Path) {
        for name in KUSTOMIZATION_NAMES {
            self.add_file(workspace, &folder.join(name), folder);
        }
    }

    /// Reads the file only if it really lies in `root`, whatever links lead to it.
    fn add_file(&mut self, workspace: &mut Workspace, path: &Path, root: &Path) {
        // Reading a FIFO or a device may never end.
        if workspace.has_path(path) || !path.is_file() {
            return;
        }
        let real_path = self.real_path(path);
        let real_paths = real_path.as_ref().zip(self.real_folder(root));
        if !real_paths.is_some_and(|(real, real_root)| real.starts_with(real_root)) {
            return self.add_unread(workspace, path, "it lies outside the folder of the file that names it");
        }
        let name = self.name_of(path);
        match read_bytes(path) {
            Err(error) => self.add_unread(workspace, path, &format!("it cannot be read ({error})")),
            Ok(bytes) if bytes.len() > MAX_TEXT_BYTES => {
                let reason = format!("it is larger than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
                self.add_unread(workspace, path, &reason);
            }
            Ok(bytes) => match Source::decode_used(&name, real_path, &bytes) {
                Some(source) => self.add_source(workspace, source, path),
                None => {
                    let file = File::binary(name.display().to_string(), &bytes);
                    workspace.add(file.with_path(path.to_owned()));
                }
            },
        }
    }

    /// As [`fs::canonicalize`], which asks the disk about every folder on the way, each time.
    fn real_path(&mut self, path: &Path) -> Option<PathBuf> {
        let is_link = fs::symlink_metadata(path).ok()?.is_symlink();
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !is_link && path.is_absolute() => Some(self.real_folder(folder)?.join(name)),
            _ => fs::canonicalize(path).ok(),
        }
    }

    fn real_folder(&mut self, folder: &Path) -> Option<PathBuf> {
        if !self.real_folders.contains_key(folder) {
            let real_folder = self.real_path(folder);
            self.real_folders.insert(folder.to_owned(), real_folder);
        }
        self.real_folders[folder].clone()
    }

    fn add_source(&mut self, workspace: &mut Workspace, source: Source, path: &Path) {
        let id = workspace.add(File::used(&source.name, &source.text).with_path(path.to_owned()));
        self.sources.insert(id, source);
    }

    fn add_unread(&self, workspace: &mut Workspace, path: &Path, reason: &str) {
        let file = File::unread(self.name_of(path).display().to_string(), reason);
        workspace.add(file.with_path(path.to_owned()));
    }

    /// In a folder that was given, as the other files there are named. Elsewhere, as a path from the working folder.
    fn name_of(&self, path: &Path) -> PathBuf {
        for (real_folder, given) in &self.given_folders {
            if let Ok(rest) = path.strip_prefix(real_folder) {
                return given.join(rest);
            }
        }
        pathdiff::diff_paths(path, &self.working_folder).unwrap_or_else(|| path.to_owned())
    }
}

/// For a file that a checkout is not meant to have, such as one with passwords. The reason follows "because".
fn why_absent_on_purpose(missing: &Path) -> Option<&'static str> {
    let nearest_folder = missing.ancestors().find(|folder| folder.is_dir())?;
    let is_empty = || fs::read_dir(nearest_folder).is_ok_and(|mut entries| entries.next().is_none());
    for folder in nearest_folder.ancestors() {
        if folder.join(".gitmodules").is_file() && is_empty() {
            return Some("it seems to be in a submodule that is not checked out");
        }
        let (rules, _unreadable_rule) = Gitignore::new(folder.join(".gitignore"));
        if rules.matched_path_or_any_parents(missing, false).is_ignore() {
            return Some("it is absent and Git ignores it, so it may be made later");
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}
