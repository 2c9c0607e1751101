//! `manifix render`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result, ensure};
use manifix_engine::{CHART_NAME, KUSTOMIZATION_NAMES, Language, ProjectKind, Version, Workspace};

use crate::args::RenderArgs;
use crate::config::Config;
use crate::outcome::Outcome;
use crate::source::Source;
use crate::terminal;
use crate::used_files::UsedFiles;

pub(crate) fn run(args: RenderArgs) -> Result<Outcome> {
    let config = Config::find()?;
    let version = args.k8s.or(config.version()?).unwrap_or(Version::NEWEST);
    // Freeing it would take as long as rendering.
    let mut workspace = ManuallyDrop::new(Workspace::bundled(version));
    let source = Source::read(&project_file_in(&args.folder)?)?;
    let path = args
        .folder
        .canonicalize()?
        .join(Path::new(&source.name).file_name().unwrap_or_default());
    workspace.add(source.to_file().with_path(path).with_language(Language::Yaml));

    let mut used = UsedFiles::new(slice::from_ref(&args.folder))?;
    used.add_wanted(&mut workspace);
    args.chart.apply(&config, &mut workspace, &mut used)?;
    let project = workspace.projects().next().context("there is nothing to render")?;

    let rendered = workspace.render(project);
    // A part of the output must not reach `kubectl apply` as if it were the whole.
    if !rendered.faults.is_empty() {
        for faults in rendered.faults.chunk_by(|a, b| a.span.file == b.span.file) {
            terminal::note_diagnostics(&workspace, faults)?;
        }
        let noun = match project.kind {
            ProjectKind::Chart => "chart",
            ProjectKind::Overlay => "overlay",
        };
        terminal::note(&format!("{}: the {noun} was not rendered.", args.folder.display()))?;
        return Ok(Outcome::Errors);
    }
    terminal::print_data(&rendered.text)?;
    for notice in &rendered.notices {
        terminal::note(notice)?;
    }
    Ok(Outcome::Clean)
}

/// The `Chart.yaml` of `folder`, or else its kustomization.
fn project_file_in(folder: &Path) -> Result<PathBuf> {
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    let mut paths = [CHART_NAME]
        .into_iter()
        .chain(KUSTOMIZATION_NAMES)
        .map(|name| folder.join(name));
    paths.find(|path| path.is_file()).with_context(|| {
        format!(
            "{} holds no {CHART_NAME} and no {}",
            folder.display(),
            KUSTOMIZATION_NAMES[0]
        )
    })
}
