//! Fills a workspace with the files that the arguments name, and with those around them that tell what they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use manifix_engine::{CHART_NAME, CRD_API_VERSION, Content, FileId, KUSTOMIZATION_NAMES, Language, Role, Workspace};

use crate::args::{Cluster, Input};
use crate::outcome::Tally;
use crate::source::{self, Source};
use crate::terminal;

/// A file that `check` or `fix` was asked about.
pub(crate) struct InputFile {
    pub(crate) id: FileId,
    pub(crate) source: Source,
    /// What it is, if it is passed over because it is not meant for kubectl.
    pub(crate) skipped: Option<Content>,
}

impl Cluster {
    /// A workspace for `--k8s`, with the files of `--crd`.
    pub(crate) fn workspace(&self) -> Result<Workspace> {
        let mut workspace = Workspace::bundled(self.k8s);
        for path in &self.crds {
            let mut count = 0;
            for source in source::read_all(path, source::MANIFESTS) {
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
    /// Adds the inputs to `workspace`, and lists them with the Go files last. One that cannot be read is counted in
    /// `tally`, and does not stop the others.
    pub(crate) fn load(&self, workspace: &mut Workspace, tally: &mut Tally) -> Vec<InputFile> {
        let mut added = Vec::new();
        let mut visited_folders = HashSet::new();
        for path in &self.paths {
            let may_skip = self.skip_others || path.is_dir();
            for source in source::read_all(path, source::MANIFESTS_AND_GO) {
                match source {
                    Ok(source) => {
                        add_surroundings(workspace, &source, &mut visited_folders);
                        added.push((workspace.add(source.to_file()), source, may_skip));
                    }
                    Err(error) => tally.fail(&error),
                }
            }
        }

        let mut inputs = Vec::new();
        for (id, source, may_skip) in added {
            // Standard input is never skipped, or a failed `helm template` would pass.
            let content = if may_skip && source.path.is_some() {
                workspace.classify(id)
            } else {
                None
            };
            let skipped = content.filter(|content| content.is_skipped_in_folders());
            inputs.push(InputFile { id, source, skipped });
        }
        inputs.sort_by_key(|input| workspace.language(input.id) == Language::Go);
        inputs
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
