//! Takes from a commit the files that the arguments would reach in it, and those that its charts and overlays use.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use manifix_engine::{CHART_NAME, File, KUSTOMIZATION_NAMES, Language, Role, WantedPath, Workspace};

use super::copy_files_under;
use super::git::Commit;
use crate::search::Search;
use crate::source::Source;

struct Loader<'a> {
    commit: Commit,
    /// What the user calls the commit.
    name: &'a str,
    previous: &'a mut Workspace,
    current: &'a Workspace,
    /// The paths that have been added, or looked for in vain.
    visited: HashSet<PathBuf>,
}

/// Adds to `previous` what `paths` were in the commit `name`.
pub(super) fn load(
    previous: &mut Workspace,
    name: &str,
    paths: &[PathBuf],
    current: &Workspace,
    search: &Search,
) -> Result<()> {
    ensure!(
        paths.iter().all(|path| path != Path::new("-")),
        "Git has no earlier version of standard input; give one with --previous"
    );
    // A path that does not exist has been reported as an input.
    let real_paths: Vec<PathBuf> = paths.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    let Some(first) = real_paths.first() else { return Ok(()) };
    let folder = first
        .ancestors()
        .find(|folder| folder.is_dir())
        .context("cannot find the folder of the inputs")?;
    let commit = Commit::open(folder, name)?;
    for path in &real_paths {
        ensure!(
            path.starts_with(&commit.root),
            "--since takes the files of one repository, and {} is outside {}",
            path.display(),
            commit.root.display()
        );
    }

    let mut loader = Loader {
        commit,
        name,
        previous,
        current,
        visited: HashSet::new(),
    };
    let inputs = loader.find_inputs(&real_paths, search)?;
    for path in &inputs {
        let role = if real_paths.contains(path) {
            Role::Input
        } else {
            Role::Found
        };
        loader.add(path, role)?;
    }
    for path in &inputs {
        for folder in path.ancestors().skip(1) {
            loader.add_kustomization(folder)?;
            loader.add(&folder.join(CHART_NAME), Role::Used)?;
        }
    }
    for link in &loader.commit.links {
        copy_files_under(link, current, loader.previous);
    }
    loader.add_wanted()?;
    loader.add_values()
}

impl Loader<'_> {
    fn find_inputs(&self, real_paths: &[PathBuf], search: &Search) -> Result<Vec<PathBuf>> {
        let mut inputs = Vec::new();
        for path in real_paths {
            let files = self.commit.files_under(path).into_iter();
            inputs.extend(files.filter(|file| file == path || search.would_find(path, file)));
        }
        // A file that is new here may have been moved from a place that the arguments do not reach.
        let mut current_paths = real_paths
            .iter()
            .flat_map(|path| self.current.files_under(path))
            .map(File::path);
        if current_paths.any(|path| !self.commit.has_file(path)) {
            let deleted = self.commit.deleted_files()?.into_iter();
            inputs.extend(deleted.filter(|file| search.would_find(&self.commit.root, file)));
        }
        inputs.retain(|path| Language::of_name(&path.to_string_lossy()) != Some(Language::Markdown));
        Ok(inputs)
    }

    /// Adds all that the projects read. A base names further paths, so this goes on until nothing is new.
    fn add_wanted(&mut self) -> Result<()> {
        let mut done: BTreeSet<WantedPath> = BTreeSet::new();
        loop {
            let wanted = self.previous.wanted_paths().filter(|wanted| !done.contains(wanted));
            let wanted: Vec<WantedPath> = wanted.cloned().collect();
            if wanted.is_empty() {
                return Ok(());
            }
            for wanted in wanted {
                match &wanted {
                    WantedPath::Chart(folder) => self.add_chart(folder)?,
                    WantedPath::Named { path, .. } => {
                        self.add(path, Role::Used)?;
                        self.add_kustomization(path)?;
                    }
                }
                done.insert(wanted);
            }
        }
    }

    fn add_chart(&mut self, folder: &Path) -> Result<()> {
        for path in self.commit.files_under(folder) {
            self.add(&path, Role::Used)?;
        }
        // Dependencies are seldom committed.
        let dependencies = folder.join("charts");
        if self.commit.files_under(&dependencies).is_empty() {
            copy_files_under(&dependencies, self.current, self.previous);
        }
        Ok(())
    }

    fn add_kustomization(&mut self, folder: &Path) -> Result<()> {
        for name in KUSTOMIZATION_NAMES {
            self.add(&folder.join(name), Role::Used)?;
        }
        Ok(())
    }

    /// The charts get the same options, with the earlier text of each values file that has one.
    fn add_values(&mut self) -> Result<()> {
        let options = self.current.chart_options().clone();
        for path in &options.values {
            self.add(path, Role::Used)?;
            if !self.commit.has_file(path) {
                copy_files_under(path, self.current, self.previous);
            }
        }
        self.previous.set_chart_options(options);
        Ok(())
    }

    /// Does nothing if the commit has no such file. The file is named as Git does, such as `main:app/service.yaml`.
    fn add(&mut self, path: &Path, role: Role) -> Result<()> {
        if !self.visited.insert(path.to_owned()) {
            return Ok(());
        }
        let Some(bytes) = self.commit.read(path)? else {
            return Ok(());
        };
        let relative = path.strip_prefix(&self.commit.root).unwrap_or(path);
        let name = format!("{}:{}", self.name, relative.display());
        let source = match role {
            Role::Used => Source::decode_used(path, None, &bytes),
            _ => Source::decode(path, None, &bytes).ok(),
        };
        let file = match source {
            Some(source) => File::used(name, &source.text).with_role(role),
            None => File::binary(name, &bytes),
        };
        self.previous.add(file.with_path(path.to_owned()));
        Ok(())
    }
}
