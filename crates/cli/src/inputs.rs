//! Fills a workspace with the files and the options that the arguments name.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, absolute};

use anyhow::{Result, bail, ensure};
use manifix_engine::{CRD_API_VERSION, ChartOptions, FileId, Files, Language, ProjectKind, Role, Version, Workspace};

use crate::args::{ChartArgs, Cluster, Input};
use crate::config::Config;
use crate::outcome::Tally;
use crate::search::{self, Search};
use crate::source::Source;
use crate::used_files::UsedFiles;
use crate::{terminal, threads};

/// Less than this is checked before a second thread would be of use.
const MIN_BYTES_FOR_THREADS: usize = 16 << 10;

/// One thread checks all of a chart, so a second is of use only for much other text, such as the chart's CRDs.
const MIN_BYTES_FOR_THREADS_WITH_ONE_CHART: usize = 256 << 10;

/// Such a file, mostly a CRD, takes longer than a usual project, and many projects may wait for it.
const LARGE_FILE_BYTES: usize = 256 << 10;

/// A file that `check` or `fix` reports on: one that was asked about, or one that a chart or an overlay uses.
pub(crate) struct InputFile {
    pub(crate) id: FileId,
    pub(crate) source: Source,
    pub(crate) role: Role,
    pub(crate) may_be_mended: bool,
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
    pub(crate) fn load(
        &mut self,
        config: &Config,
        tally: &mut Tally,
    ) -> Result<(Workspace, Vec<InputFile>, UsedFiles)> {
        config.fill_in(&mut self.cluster)?;
        self.earlier.fill_in(config)?;
        let empty = self.cluster.workspace()?;
        let mut workspace = empty.clone();
        let search = self.search(config)?;

        let mut inputs = Vec::new();
        let mut seen_names = HashSet::new();
        for path in &self.paths {
            let is_found = path.is_dir() || self.skip_others || config.skip_others;
            let earlier_paths = self.earlier.paths_inside(path);
            for source in search.read(path) {
                let source = match source {
                    Ok(source) => source,
                    Err(error) => {
                        tally.fail(&error);
                        continue;
                    }
                };
                let mut real_ancestors = source.real_path.iter().flat_map(|path| path.ancestors());
                if real_ancestors.any(|ancestor| earlier_paths.iter().any(|earlier| earlier == ancestor)) {
                    continue;
                }
                // A file that the arguments reach twice is still one file, and its objects are no duplicates.
                if self.paths.len() > 1 && source.path.is_some() && !seen_names.insert(absolute(&source.name)?) {
                    continue;
                }
                // Standard input is never skipped, or a failed `helm template` would pass.
                let role = if is_found && source.path.is_some() {
                    Role::Found
                } else {
                    Role::Input
                };
                let id = workspace.add(source.to_file().with_role(role));
                inputs.push(InputFile {
                    id,
                    source,
                    role,
                    may_be_mended: true,
                });
            }
        }

        let mut used = UsedFiles::new(&self.paths)?;
        for path in inputs.iter().filter_map(|input| input.source.real_path.as_deref()) {
            used.add_surroundings(&mut workspace, path);
        }
        threads::map(workspace.file_ids().collect(), |file| workspace.prepare_text(file));
        used.add_wanted(&mut workspace);
        self.chart.apply(config, &mut workspace, &mut used)?;
        let previous = self.load_previous(empty, &workspace, &search)?;
        workspace.set_previous(previous);

        prepare_in_parallel(&workspace);
        inputs.extend(files_to_report(&workspace, &mut used, &search));
        inputs.sort_by_key(|input| workspace.language(input.id) == Language::Go);
        Ok((workspace, inputs, used))
    }

    /// Reads the files that mended paths now lead to, and returns the used files that had no verdict before.
    pub(crate) fn load_newly_used(
        &self,
        config: &Config,
        workspace: &mut Workspace,
        used: &mut UsedFiles,
    ) -> Result<Vec<InputFile>> {
        used.add_wanted(workspace);
        Ok(files_to_report(workspace, used, &self.search(config)?))
    }

    fn search(&self, config: &Config) -> Result<Search> {
        let mut search = Search::for_checking();
        search.exclude(&config.folder, &config.exclude)?;
        search.exclude(Path::new(""), &self.excludes)?;
        Ok(search)
    }
}

impl ChartArgs {
    /// Reads the values files, and sets the options of the charts. A flag wins over `config`.
    pub(crate) fn apply(&self, config: &Config, workspace: &mut Workspace, used: &mut UsedFiles) -> Result<()> {
        if !workspace.projects().any(|project| project.kind == ProjectKind::Chart) {
            let has_flags =
                !self.values.is_empty() || !self.set.is_empty() || self.release.is_some() || self.namespace.is_some();
            ensure!(
                !has_flags,
                "--values, --set, --release and --namespace are for charts, and no path leads to a Chart.yaml"
            );
            return Ok(());
        }
        let mut options = ChartOptions::default();
        let configured = config.values.iter().map(|path| config.folder.join(path));
        for path in configured.chain(self.values.iter().cloned()) {
            options.values.push(used.add_named(workspace, &path)?);
        }
        options.set = [config.set.as_slice(), &self.set].concat();
        if let Some(release) = self.release.as_ref().or(config.release.as_ref()) {
            options.release.clone_from(release);
        }
        if let Some(namespace) = self.namespace.as_ref().or(config.namespace.as_ref()) {
            options.namespace.clone_from(namespace);
        }
        workspace.set_chart_options(options);
        Ok(())
    }
}

/// The files that charts and overlays have a verdict on, though the arguments do not reach them.
fn files_to_report(workspace: &Workspace, used: &mut UsedFiles, search: &Search) -> Vec<InputFile> {
    let mut files = Vec::new();
    for file in workspace.used_files() {
        let Some(source) = used.sources.remove(&file.id) else {
            continue;
        };
        let path = Path::new(&source.name);
        if search.is_excluded(path) {
            continue;
        }
        // A copy of someone else's work is mended where it came from, and a pipe cannot be written.
        let is_vendored = path.iter().any(search::is_vendor_folder);
        let may_be_mended = file.may_be_mended && !is_vendored && path.is_file();
        files.push(InputFile {
            id: file.id,
            source,
            role: Role::Used,
            may_be_mended,
        });
    }
    files
}

fn min_bytes_for_threads(workspace: &Workspace) -> usize {
    let kinds = Vec::from_iter(workspace.outermost_projects().map(|project| project.kind));
    if kinds == [ProjectKind::Chart] {
        MIN_BYTES_FOR_THREADS_WITH_ONE_CHART
    } else {
        MIN_BYTES_FOR_THREADS
    }
}

/// The results stay in the workspace, so the output does not depend on which thread is first.
fn prepare_in_parallel(workspace: &Workspace) {
    let size = |file: FileId| workspace.text(file).len();
    if workspace.file_ids().map(size).sum::<usize>() < min_bytes_for_threads(workspace) {
        return;
    }
    // What takes longest goes first, so that no thread is left to finish it alone.
    let mut files: Vec<FileId> = workspace.file_ids().collect();
    files.sort_by_cached_key(|&file| Reverse(size(file)));
    threads::for_each(&files, |&file| workspace.prepare_text(file));

    let projects: HashSet<FileId> = workspace.outermost_projects().map(|project| project.file).collect();
    let first_go_file = files
        .iter()
        .copied()
        .find(|&file| workspace.language(file) == Language::Go);
    files.sort_by_cached_key(|&file| {
        (
            Some(file) != first_go_file,
            size(file) < LARGE_FILE_BYTES,
            !projects.contains(&file),
        )
    });
    threads::for_each(&files, |&file| {
        if Some(file) == first_go_file {
            workspace.prepare_go();
        }
        workspace.prepare(file);
    });
}
