//! Finds the files in a folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder};
use manifix_engine::{CHART_NAME, KUSTOMIZATION_NAMES};

use crate::source::Source;
use crate::threads;

/// The endings of the files that are taken from a folder.
pub(crate) const MANIFESTS: &[&str] = &["yaml", "yml", "json"];
pub(crate) const GO: &[&str] = &["go"];
pub(crate) const MANIFESTS_AND_GO: &[&str] = &["yaml", "yml", "json", "go"];
pub(crate) const ALL_THAT_IS_CHECKED: &[&str] = &["yaml", "yml", "json", "md", "markdown", "mdx", "go"];

/// Which files to take.
#[derive(Clone)]
pub(crate) struct Search {
    endings: &'static [&'static str],
    /// Then `.gitignore` is respected, and a file that is neither text nor a manifest is no error.
    is_for_checking: bool,
    excludes: Vec<Gitignore>,
}

impl Search {
    /// Even files that Git ignores, since downloaded CRDs and generated Go often are.
    pub(crate) fn for_all(endings: &'static [&'static str]) -> Self {
        Self {
            endings,
            is_for_checking: false,
            excludes: Vec::new(),
        }
    }

    pub(crate) fn for_checking() -> Self {
        Self {
            is_for_checking: true,
            ..Self::for_all(ALL_THAT_IS_CHECKED)
        }
    }

    /// Leaves out what `globs` would ignore in a `.gitignore` in `folder`.
    pub(crate) fn exclude(&mut self, folder: &Path, globs: &[String]) -> Result<()> {
        if globs.is_empty() {
            return Ok(());
        }
        let mut builder = GitignoreBuilder::new(fs::canonicalize(Path::new(".").join(folder))?);
        for glob in globs {
            // A shell completes a folder's name to `./name`.
            let glob = glob.strip_prefix("./").map_or(glob.clone(), |rest| format!("/{rest}"));
            builder
                .add_line(None, &glob)
                .with_context(|| format!("cannot exclude `{glob}`"))?;
        }
        self.excludes.push(builder.build()?);
        Ok(())
    }

    /// Reads `path` or, if it is a folder, each file under it. One that cannot be read does not stop the others.
    pub(crate) fn read(&self, path: &Path) -> Vec<Result<Source>> {
        if self.is_excluded(path) {
            return Vec::new();
        } else if !path.is_dir() {
            return vec![Source::read(path)];
        }
        let real_folder = fs::canonicalize(path).ok();
        threads::map(self.files_in(path), |entry| {
            let entry = entry?;
            // The search follows no link to a folder, so only a file's own name can be one.
            let real_path = match (&real_folder, entry.path().strip_prefix(path)) {
                (Some(real_folder), Ok(relative)) if !entry.path_is_symlink() => Some(real_folder.join(relative)),
                _ => fs::canonicalize(entry.path()).ok(),
            };
            if self.is_for_checking {
                Source::read_found(entry.path(), real_path)
            } else {
                Source::read_known(entry.path(), real_path)
            }
        })
    }

    fn files_in(&self, folder: &Path) -> Vec<Result<DirEntry>> {
        let search = self.clone();
        let walk = WalkBuilder::new(folder)
            .standard_filters(false)
            .hidden(true)
            // Only the repository's own rules count, so that a run finds the same files on every machine.
            .git_ignore(self.is_for_checking)
            .parents(self.is_for_checking)
            // An unpacked archive has no `.git`. But where there is one, the rules of folders above it do not apply.
            .require_git(is_in_repository(folder))
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |entry| !is_vendor_folder(entry.file_name()) && !search.is_excluded(entry.path()))
            .build();

        let mut files = Vec::new();
        for entry in walk {
            match entry {
                // The chart's check says that it is not followed.
                Ok(entry) if entry.path_is_symlink() && leads_out_of_chart(entry.path()) => {}
                Ok(entry) if self.has_wanted_name(entry.path()) && is_readable(&entry) => files.push(Ok(entry)),
                Err(error) if error.is_io() => files.push(Err(error.into())),
                // Git passes over a rule that it cannot read, too.
                Ok(_) | Err(_) => {}
            }
        }
        // A mistyped folder must not pass for a clean one.
        if files.is_empty() {
            let endings = self.endings.join(", .");
            let ignored = if self.is_for_checking {
                ", other than ignored or excluded ones"
            } else {
                ""
            };
            files.push(Err(anyhow!(
                "{} holds no file that ends in .{endings}{ignored}",
                folder.display()
            )));
        }
        files
    }

    /// Whether a search of `folder` would find a file at `path`, which is in it but need not exist.
    pub(crate) fn would_find(&self, folder: &Path, path: &Path) -> bool {
        let is_passed_over = |name: &OsStr| name.as_encoded_bytes().starts_with(b".") || is_vendor_folder(name);
        let mut names = path.strip_prefix(folder).unwrap_or(path).iter();
        !names.any(is_passed_over) && self.has_wanted_name(path) && is_file_or_absent(path) && !self.is_excluded(path)
    }

    fn has_wanted_name(&self, path: &Path) -> bool {
        let ending = path.extension().unwrap_or_default();
        let is_kustomization = || self.is_for_checking && KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name));
        self.endings.iter().any(|known| ending.eq_ignore_ascii_case(known)) || is_kustomization()
    }

    pub(crate) fn is_excluded(&self, path: &Path) -> bool {
        if self.excludes.is_empty() || path == Path::new("-") {
            return false;
        }
        let Some(absolute) = absolute(path) else { return false };
        self.excludes.iter().any(|rules| {
            let Ok(relative) = absolute.strip_prefix(rules.path()) else {
                // Outside the folder of the rules, only those without a slash can match.
                return absolute
                    .file_name()
                    .is_some_and(|name| rules.matched(name, path.is_dir()).is_ignore());
            };
            !relative.as_os_str().is_empty() && rules.matched_path_or_any_parents(relative, path.is_dir()).is_ignore()
        })
    }
}

fn leads_out_of_chart(link: &Path) -> bool {
    let Some(link) = absolute(link) else { return false };
    let mut charts = link.ancestors().filter(|folder| folder.join(CHART_NAME).is_file());
    charts.next().is_some_and(|chart| leads_out_of(chart, &link))
}

/// `real_folder` has no link in its path. A broken link leads nowhere.
pub(crate) fn leads_out_of(real_folder: &Path, link: &Path) -> bool {
    fs::canonicalize(link).is_ok_and(|target| !target.starts_with(real_folder))
}

/// A folder's listing tells which entries are plain files, which saves asking about each.
fn is_readable(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|file_type| file_type.is_file()) || is_file_or_absent(entry.path())
}

/// Reading a FIFO or a device may never end. A broken link is kept, to be reported.
fn is_file_or_absent(path: &Path) -> bool {
    path.metadata().ok().is_none_or(|metadata| metadata.is_file())
}

/// From the root. A link keeps its own name, since that is what a glob speaks of.
fn absolute(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Some(fs::canonicalize(folder).ok()?.join(name)),
        _ => fs::canonicalize(path).ok(),
    }
}

fn is_in_repository(folder: &Path) -> bool {
    let folder = fs::canonicalize(folder).unwrap_or_default();
    folder.ancestors().any(|above| above.join(".git").exists())
}

pub(crate) fn is_vendor_folder(name: &OsStr) -> bool {
    name == "vendor" || name == "node_modules"
}
