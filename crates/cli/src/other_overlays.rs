//! Finds the overlays that the arguments do not name, and that read a file which is about to be mended.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;
use manifix_engine::{File, FileId, KUSTOMIZATION_NAMES, ProjectKind, Workspace};

use crate::inputs::InputFile;
use crate::search::is_vendor_folder;
use crate::source::Source;
use crate::used_files::UsedFiles;

/// `workspace` with those overlays as further inputs, so that no fix is sure that harms one. `None` if there are none.
pub(crate) fn add_to(workspace: &Workspace, inputs: &[InputFile]) -> Result<Option<Workspace>> {
    let mut files = Vec::new();
    let mut roots = BTreeSet::new();
    for input in inputs.iter().filter(|input| input.may_be_mended) {
        let mut projects = workspace.projects_using(input.id);
        if let Some(overlay) = projects.find(|project| project.kind == ProjectKind::Overlay)
            && let Some(path) = &input.source.real_path
            && has_sure_fix(workspace, input.id)
        {
            files.push(input.id);
            roots.extend(root_of(path, &overlay.folder));
        }
    }

    // All kustomizations are read, but only those that lead to one of the files are built.
    let mut wider = workspace.clone();
    let mut used = UsedFiles::new(&[])?;
    for folder in roots.iter().flat_map(|root| kustomization_folders(root)) {
        used.add_kustomization(&mut wider, &folder);
    }
    let readers = files.iter().flat_map(|&file| wider.kustomizations_reading(file));
    let folders: BTreeSet<PathBuf> = readers.map(Path::to_owned).collect();
    let paths = folders
        .iter()
        .flat_map(|folder| KUSTOMIZATION_NAMES.map(|name| folder.join(name)));
    let new_paths: Vec<PathBuf> = paths
        .filter(|path| wider.has_path(path) && !workspace.has_path(path))
        .collect();
    if new_paths.is_empty() {
        return Ok(None);
    }
    for path in new_paths {
        let source = Source::read(&path)?;
        wider.add(File::found(&source.name, &source.text).with_path(path));
    }
    used.add_wanted(&mut wider);
    Ok(Some(wider))
}

fn has_sure_fix(workspace: &Workspace, file: FileId) -> bool {
    let diagnostics = workspace.check(file);
    diagnostics.iter().flat_map(|found| &found.fixes).any(|fix| fix.sure)
}

/// The root of the repository that `file` is in. Without one, the nearest folder that holds both it and `overlay`.
fn root_of(file: &Path, overlay: &Path) -> Option<PathBuf> {
    let repository = file.ancestors().find(|folder| folder.join(".git").exists());
    let root = repository.or_else(|| overlay.ancestors().find(|folder| file.starts_with(folder)))?;
    fs::canonicalize(root).ok()
}

fn kustomization_folders(root: &Path) -> Vec<PathBuf> {
    let walk = WalkBuilder::new(root)
        .standard_filters(false)
        .git_ignore(true)
        .filter_entry(|entry| entry.file_name() != ".git" && !is_vendor_folder(entry.file_name()))
        .sort_by_file_name(Ord::cmp)
        .build();
    let kustomizations = walk.flatten().filter(|entry| is_kustomization(entry.path()));
    kustomizations
        .filter_map(|entry| Some(entry.path().parent()?.to_owned()))
        .collect()
}

fn is_kustomization(path: &Path) -> bool {
    KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name))
}
