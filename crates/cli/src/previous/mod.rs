//! Fills a second workspace with the earlier versions of the inputs, for `--previous` and `--since`.

mod git;
mod revision;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use manifix_engine::{Files, Language, LineIndex, Role, Workspace};

use crate::args::{Input, PreviousArgs};
use crate::config::Config;
use crate::search::Search;
use crate::used_files::UsedFiles;

impl PreviousArgs {
    /// Takes the settings of `config`, unless a flag is given.
    pub(crate) fn fill_in(&mut self, config: &Config) -> Result<()> {
        if self.previous.is_empty() && self.since.is_none() {
            ensure!(
                config.previous.is_empty() || config.since.is_none(),
                "manifix.toml has both `previous` and `since`; keep one"
            );
            self.previous = config.previous.iter().map(|path| config.folder.join(path)).collect();
            self.since.clone_from(&config.since);
        }
        Ok(())
    }

    /// The real paths of `--previous` that lie inside `folder`. They are not inputs, though a search finds them.
    pub(crate) fn paths_inside(&self, folder: &Path) -> Vec<PathBuf> {
        let Ok(folder) = fs::canonicalize(folder) else {
            return Vec::new();
        };
        let real_paths = self.previous.iter().filter_map(|path| fs::canonicalize(path).ok());
        real_paths
            .filter(|path| path.starts_with(&folder) && *path != folder)
            .collect()
    }
}

impl Input {
    /// `empty` has the version and the CRDs of `current`, which has the inputs that `search` has found.
    pub(crate) fn load_previous(
        &self,
        empty: Workspace,
        current: &Workspace,
        search: &Search,
    ) -> Result<Option<Workspace>> {
        let mut previous = empty;
        if let Some(name) = &self.earlier.since {
            revision::load(&mut previous, name, &self.paths, current, search)?;
        } else if !self.earlier.previous.is_empty() {
            self.load_paths(&mut previous, current)?;
        } else {
            return Ok(None);
        }
        Ok(Some(previous))
    }

    fn load_paths(&self, previous: &mut Workspace, current: &Workspace) -> Result<()> {
        let paths = &self.earlier.previous;
        let reads_stdin = |paths: &[PathBuf]| paths.iter().any(|path| path == Path::new("-"));
        ensure!(
            !(reads_stdin(paths) && reads_stdin(&self.paths)),
            "standard input cannot be both an input and its earlier version"
        );

        let mut used = UsedFiles::new(paths)?;
        let mut named = Vec::new();
        let mut real_paths = Vec::new();
        for path in paths {
            let role = if path.is_dir() { Role::Found } else { Role::Input };
            for source in Search::for_checking().read(path) {
                let source = source?;
                let id = previous.add(source.to_file().with_role(role));
                named.extend((role == Role::Input).then_some(id));
                real_paths.extend(source.real_path);
            }
        }
        for path in &real_paths {
            used.add_surroundings(previous, path);
        }
        used.add_wanted(previous);

        let mut options = current.chart_options().clone();
        for values in &mut options.values {
            match self.counterpart_of(values) {
                Some(earlier) => *values = used.add_named(previous, &earlier)?,
                None => copy_files_under(values, current, previous),
            }
        }
        previous.set_chart_options(options);

        // Otherwise every object would pass as new when `kubectl get` has failed.
        for id in named {
            let (name, text) = (previous.name(id), previous.text(id));
            let is_plain = previous.language(id) == Language::Yaml && previous.projects().next().is_none();
            if is_plain && !text.contains("apiVersion") {
                bail!(
                    "the earlier file {name} holds no Kubernetes object; `kubectl get` prints them with `-o yaml`. \
                     If none exists yet, leave out --previous"
                );
            }
            if let Some(error) = previous.unparsed_documents().iter().find(|error| error.file == id) {
                let line = LineIndex::new(text).position(error.start).line;
                bail!("the earlier file {name} has a syntax error in line {line}");
            }
        }
        Ok(())
    }

    /// The file that has the same place in an earlier folder as `real_path` has in a folder of inputs.
    fn counterpart_of(&self, real_path: &Path) -> Option<PathBuf> {
        let mut folders = self.paths.iter().filter_map(|path| fs::canonicalize(path).ok());
        let relative = folders.find_map(|folder| real_path.strip_prefix(folder).ok())?;
        let mut candidates = self.earlier.previous.iter().map(|folder| folder.join(relative));
        candidates.find(|candidate| candidate.is_file())
    }
}

/// For files that have no earlier version, and are taken to have been as they are.
fn copy_files_under(path: &Path, current: &Workspace, previous: &mut Workspace) {
    for file in current.files_under(path) {
        previous.add(file.clone().with_role(Role::Used));
    }
}
