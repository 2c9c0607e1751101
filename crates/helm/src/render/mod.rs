//! The steps from a tree of files to a [`Rendering`].

mod consequence;
mod plan;
mod release;
mod reuse;
mod run;

use std::path::Path;
use std::sync::Arc;

use manifix_filetree::{FileTree, TreeFile};
use rustc_hash::FxHashMap;

pub(crate) use release::Release;

use crate::chart::Loaded;
use crate::{Cache, Options, Rendering};
use reuse::Reuse;

/// Renders the chart at `path`, which is a folder or an archive in `tree`.
pub fn render(tree: &FileTree, path: &Path, options: &Options, cache: &Cache) -> Rendering {
    render_after(&[], tree, path, options, cache)
}

/// As [`render`], but takes over from `earlier` all that would come out the same. Any rendering may be given. It helps
/// if it is of the same files but for the texts of templates, and most if it has the same options too.
pub fn render_after(
    earlier: &[&Rendering],
    tree: &FileTree,
    path: &Path,
    options: &Options,
    cache: &Cache,
) -> Rendering {
    let (release, edited) = release_of(earlier, tree, path, options, cache);
    let edited: FxHashMap<_, _> = edited.iter().map(|file| (file.id, cache.source(file))).collect();
    let mut templates = release.templates.clone();
    for planned in &mut templates {
        if let Some(source) = planned.source.id.and_then(|id| edited.get(&id)) {
            planned.source = source.clone();
        }
    }

    let mut rendering = Rendering {
        templates: Vec::new(),
        faults: release.faults.clone(),
        charts: release.charts.clone(),
        values: release.values.clone(),
        values_files: release.values_files.clone(),
        helpers: Vec::new(),
        sources: Vec::new(),
        syntax: FxHashMap::default(),
        run_order: Vec::new(),
        is_whole: options.only.is_none(),
        release: release.clone(),
    };
    let reuse = Reuse::new(earlier, &release);
    run::templates(&release, &templates, options, reuse, &mut rendering);
    consequence::mark(&release.missing, &mut rendering);
    rendering
}

/// With the templates that have been edited since its chart was loaded.
fn release_of<'t>(
    earlier: &[&Rendering],
    tree: &'t FileTree,
    path: &'t Path,
    options: &Options,
    cache: &Cache,
) -> (Arc<Release>, Vec<&'t TreeFile>) {
    let releases = earlier.iter().map(|rendering| &rendering.release);
    let still_loaded = releases.clone().find_map(|release| {
        let edited = release.loaded.edited_templates(tree, path)?;
        Some((release.loaded.clone(), edited))
    });
    let (loaded, edited) = still_loaded.unwrap_or_else(|| (Arc::new(Loaded::new(tree, path, cache)), Vec::new()));
    let mut of_same_chart = releases.filter(|release| Arc::ptr_eq(&release.loaded, &loaded));
    let release = match of_same_chart.find(|release| release.is_for(tree, options)) {
        Some(release) => release.clone(),
        None => Arc::new(Release::new(loaded, tree, options, cache)),
    };
    (release, edited)
}
