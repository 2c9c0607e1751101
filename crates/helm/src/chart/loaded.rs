//! A chart as it was loaded, which still holds after an edit to its templates.

use std::path::{Path, PathBuf};

use manifix_diagnostic::FileId;
use manifix_filetree::{FileTree, TreeFile};
use rustc_hash::FxHashSet;

use super::Chart;
use super::load::load;
use crate::cache::is_same_content;
use crate::limits::MAX_FILE_BYTES;
use crate::{Cache, Fault};

pub(crate) struct Loaded {
    /// `None` if there is no chart at all.
    pub(crate) chart: Option<Chart>,
    pub(crate) faults: Vec<Fault>,
    path: PathBuf,
    /// All that it was loaded from, ignored files too.
    files: Vec<(PathBuf, TreeFile)>,
    templates: FxHashSet<FileId>,
}

impl Loaded {
    pub(crate) fn new(tree: &FileTree, path: &Path, cache: &Cache) -> Self {
        let mut faults = Vec::new();
        let chart = load(tree, path, cache, &mut faults);
        let mut templates = FxHashSet::default();
        let mut pending = Vec::from_iter(&chart);
        while let Some(next) = pending.pop() {
            templates.extend(next.files.templates.iter().filter_map(|file| file.source.id));
            pending.extend(&next.subcharts);
        }
        let files = files_at(tree, path).map(|(path, file)| (path.to_owned(), file.clone()));
        Self {
            chart,
            faults,
            path: path.to_owned(),
            files: files.collect(),
            templates,
        }
    }

    /// The templates that have another text in `tree`. `None` if anything else differs.
    pub(crate) fn edited_templates<'t>(&self, tree: &'t FileTree, path: &'t Path) -> Option<Vec<&'t TreeFile>> {
        if self.path != path {
            return None;
        }
        let mut edited = Vec::new();
        let mut present = files_at(tree, path);
        for (old_path, old) in &self.files {
            let (new_path, new) = present.next()?;
            if new_path.as_os_str() != old_path.as_os_str() || new.id != old.id {
                return None;
            }
            if is_same_content(&old.content, &new.content) {
                continue;
            }
            if !self.templates.contains(&new.id) || new.content.bytes().len() > MAX_FILE_BYTES {
                return None;
            }
            edited.push(new);
        }
        present.next().is_none().then_some(edited)
    }
}

/// The archive at `path`, or the files in the folder there.
fn files_at<'t>(tree: &'t FileTree, path: &'t Path) -> impl Iterator<Item = (&'t Path, &'t TreeFile)> {
    let archive = tree.file(path).map(|file| (path, file));
    archive.into_iter().chain(tree.files_under(path))
}
