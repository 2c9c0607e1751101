//! Fills a workspace with the files that the arguments name, and with those around them that tell what they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Result, bail, ensure};
use manifix_engine::{CHART_NAME, CRD_API_VERSION, FileId, KUSTOMIZATION_NAMES, Language, Role, Version, Workspace};
use rayon::prelude::*;

use crate::args::{Cluster, Input};
use crate::config::Config;
use crate::outcome::Tally;
use crate::search::{self, Search};
use crate::source::Source;
use crate::terminal;

/// As much as the main thread has. The limits on nesting are chosen to fit in it.
const THREAD_STACK_BYTES: usize = 8 << 20;

/// A file that `check` or `fix` was asked about.
pub(crate) struct InputFile {
    pub(crate) id: FileId,
    pub(crate) source: Source,
    pub(crate) role: Role,
}

impl Cluster {
    /// A workspace for `--k8s`, with the files of `--crd`.
    pub(crate) fn workspace(&self) -> Result<Workspace> {
        let mut workspace = Workspace::bundled(self.k8s.unwrap_or(Version::NEWEST));
        for path in &self.crds {
            let mut count = 0;
            for source in Search::for_all(search::MANIFESTS).read(path) {
                count += add_crds(&mut workspace, &source?)?;
            }
            ensure!(count > 0, "{} holds no CRD of {CRD_API_VERSION}", path.display());
        }
        Ok(workspace)
    }
}

/// Returns how many CRDs `source` holds. Their faults go to standard error.
fn add_crds(workspace: &mut Workspace, source: &Source) -> Result<usize> {
    let name = &source.name;
    let id = workspace.add(source.to_file().with_language(Language::Yaml).with_role(Role::Context));
    let report = workspace.report_on_crds(id);
    if let Some(error) = report.syntax_error {
        bail!("cannot read the CRDs in {name}: {error}");
    }
    if report.has_other_versions {
        terminal::note(&format!(
            "{name}: CRDs that are not of {CRD_API_VERSION} are passed over."
        ))?;
    }
    if !report.errors.is_empty() {
        terminal::note_diagnostics(workspace, &report.errors)?;
        terminal::note(&format!(
            "{name}: the server would refuse this CRD, so verdicts by it may be wrong."
        ))?;
    }
    Ok(report.count)
}

impl Input {
    /// A workspace with the inputs, and a list of them with the Go files last. One that cannot be read is counted in
    /// `tally`, and does not stop the others.
    pub(crate) fn load(&mut self, config: &Config, tally: &mut Tally) -> Result<(Workspace, Vec<InputFile>)> {
        config.fill_in(&mut self.cluster)?;
        let mut workspace = self.cluster.workspace()?;
        let mut search = Search::for_checking();
        search.exclude(&config.folder, &config.exclude)?;
        search.exclude(Path::new(""), &self.excludes)?;

        let mut inputs = Vec::new();
        let mut visited_folders = HashSet::new();
        let mut seen_names = HashSet::new();
        for path in &self.paths {
            let is_found = path.is_dir() || self.skip_others || config.skip_others;
            for source in search.read(path) {
                let source = match source {
                    Ok(source) => source,
                    Err(error) => {
                        tally.fail(&error);
                        continue;
                    }
                };
                // A file that the arguments reach twice is still one file, and its objects are no duplicates.
                if source.path.is_some() && !seen_names.insert(absolute(&source.name)?) {
                    continue;
                }
                // Standard input is never skipped, or a failed `helm template` would pass.
                let role = if is_found && source.path.is_some() {
                    Role::Found
                } else {
                    Role::Input
                };
                add_surroundings(&mut workspace, &source, &mut visited_folders);
                let id = workspace.add(source.to_file().with_role(role));
                inputs.push(InputFile { id, source, role });
            }
        }
        inputs.sort_by_key(|input| workspace.language(input.id) == Language::Go);
        prepare_in_parallel(&workspace, &inputs);
        Ok((workspace, inputs))
    }
}

/// The results stay in the workspace, so the output does not depend on which thread is first.
fn prepare_in_parallel(workspace: &Workspace, inputs: &[InputFile]) {
    if inputs.len() < 2 {
        return;
    }
    // Without threads, each file is simply checked when its turn comes.
    if let Ok(threads) = rayon::ThreadPoolBuilder::new().stack_size(THREAD_STACK_BYTES).build() {
        threads.install(|| inputs.par_iter().for_each(|input| workspace.prepare(input.id)));
    }
}

/// Adds each kustomization and chart in the folders above `source`, even those that the arguments do not reach.
fn add_surroundings(workspace: &mut Workspace, source: &Source, visited_folders: &mut HashSet<PathBuf>) {
    let Some(real_path) = &source.real_path else { return };
    for folder in real_path.ancestors().skip(1) {
        // The folders above a visited one have been visited too.
        if !visited_folders.insert(folder.to_owned()) {
            break;
        }
        for name in KUSTOMIZATION_NAMES.into_iter().chain([CHART_NAME]) {
            add_context(workspace, &folder.join(name));
        }
    }
}

/// The user did not ask for this file, so it is no error if it cannot be read.
fn add_context(workspace: &mut Workspace, path: &Path) {
    if path.is_file()
        && let Ok(source) = Source::read(path)
    {
        let file = source.to_file().with_path(path.to_owned());
        workspace.add(file.with_language(Language::Yaml).with_role(Role::Context));
    }
}
