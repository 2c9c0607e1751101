//! Holds our Kustomize against the real one, on every kustomization in tests/overlays.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use manifix_filetree::FileTree;
use manifix_kustomize::{Cache, NoCharts, Outcome, build, is_kustomization_path};
use rayon::prelude::*;

use super::binaries;
use crate::in_repository;

/// Counts the kustomizations for which the output differs, or on which only one of the two fails.
pub(super) fn compare() -> Result<usize> {
    let kustomize = binaries::kustomize()?;
    let mut agreements = Vec::new();
    for entry in fs::read_dir(in_repository("tests/overlays"))? {
        let archive = fs::read_to_string(entry?.path())?;
        let files = FileTree::of_archive(&archive);
        let root = tempfile::tempdir()?;
        let mut folders = Vec::new();
        for (path, file) in files.files_under(Path::new("")) {
            let folder = path.parent().context("a file has no name")?;
            fs::create_dir_all(root.path().join(folder))?;
            fs::write(root.path().join(path), file.content.bytes())?;
            folders.extend(is_kustomization_path(path).then_some(folder));
        }
        let cache = Cache::default();
        let compared = folders
            .par_iter()
            .map(|folder| agrees(&kustomize, root.path(), folder, &files, &cache));
        agreements.extend(compared.collect::<Result<Vec<_>>>()?);
    }
    let disagreements = agreements.iter().filter(|agrees| !**agrees).count();
    println!(
        "{} kustomizations, {disagreements} disagreements with Kustomize",
        agreements.len()
    );
    Ok(disagreements)
}

/// Prints the difference, if there is one.
fn agrees(kustomize: &Path, root: &Path, folder: &Path, files: &FileTree, cache: &Cache) -> Result<bool> {
    let ours = build(files, folder, &NoCharts, cache).context("there is no kustomization")?;
    // The real one would go to the network for what ours leaves out.
    if !ours.gaps.is_empty() {
        return Ok(true);
    }
    let real = Command::new(kustomize).arg("build").arg(root.join(folder)).output()?;
    let agrees = match ours.outcome() {
        Outcome::Builds => real.status.success() && real.stdout == ours.text().as_bytes(),
        Outcome::Fails | Outcome::Unknown => !real.status.success(),
    };
    if !agrees {
        let (output, errors) = (
            String::from_utf8_lossy(&real.stdout),
            String::from_utf8_lossy(&real.stderr),
        );
        println!(
            "{}: Kustomize gives\n{output}{errors}and manifix gives\n{}",
            folder.display(),
            ours.text()
        );
        for fault in &ours.faults {
            println!("{}", fault.kind);
        }
    }
    Ok(agrees)
}
