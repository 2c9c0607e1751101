//! Tells from their paths which files belong together, and which are for different environments.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use manifix_check::Scopes;
use rustc_hash::FxHashSet;

use crate::kustomizations::Kustomizations;

/// Words that mark a folder or a file as one of several versions of the same thing.
const ENVIRONMENT_WORDS: &str = "after before broken dev development example fixed live local new old preprod \
    prd prod production qa sample sandbox solution stage staging stg test uat";

/// Folders in which each folder is an environment, whatever its name.
const ENVIRONMENT_PARENTS: [&str; 6] = ["clusters", "env", "environments", "envs", "overlay", "overlays"];

/// Folders that sort the objects of one application by kind. They are also known with an `s` or `es` at the end.
const KIND_FOLDERS: &str = "clusterrole clusterrolebinding configmap cronjob daemonset deployment hpa ingress \
    job pdb rbac role rolebinding secret service serviceaccount servicemonitor statefulset svc";

/// Where a file stands, from the widest scope to the narrowest. Files are sorted by it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Position<'p> {
    environment: (&'p OsStr, Option<&'static str>),
    neighborhood: &'p OsStr,
    folder: &'p OsStr,
    /// Its index among the paths.
    file: usize,
}

/// The index of each of the normalized `paths` with its scopes, in an order that keeps each scope together.
pub(super) fn arrange(paths: &[PathBuf], kustomizations: &Kustomizations) -> Vec<(usize, Scopes)> {
    let folders: Vec<&Path> = paths.iter().map(|path| home_folder(path, kustomizations)).collect();
    let parents: FxHashSet<&Path> = folders.iter().filter_map(|folder| folder.parent()).collect();
    let mut positions = Vec::new();
    for (file, &folder) in folders.iter().enumerate() {
        let neighborhood = match folder.parent() {
            Some(parent) if !parents.contains(folder) => parent,
            _ => folder,
        };
        let environment = folder.ancestors().find(|folder| is_environment(folder));
        // What a kustomization lists is applied together, whatever it is called.
        let is_listed = !kustomizations.listing(&paths[file]).is_empty();
        let variant = if is_listed {
            None
        } else {
            environment_word(stem(&paths[file]))
        };
        positions.push(Position {
            environment: (environment.map_or(OsStr::new(""), Path::as_os_str), variant),
            neighborhood: neighborhood.as_os_str(),
            folder: folder.as_os_str(),
            file,
        });
    }
    positions.sort_unstable();

    let mut arranged = Vec::new();
    let mut scopes = Scopes::default();
    for environment in positions.chunk_by(|one, next| one.environment == next.environment) {
        scopes.environment += 1;
        for neighborhood in environment.chunk_by(|one, next| one.neighborhood == next.neighborhood) {
            scopes.neighborhood += 1;
            for folder in neighborhood.chunk_by(|one, next| one.folder == next.folder) {
                scopes.folder += 1;
                for position in folder {
                    scopes.file += 1;
                    arranged.push((position.file, scopes));
                }
            }
        }
    }
    arranged
}

/// The folder of the application that a file is part of: that of a kustomization that lists it, or else its own.
fn home_folder<'p>(path: &'p Path, kustomizations: &Kustomizations) -> &'p Path {
    let listing = kustomizations.listing(path);
    let own = path.parent().unwrap_or(Path::new(""));
    let lister = own
        .ancestors()
        .find(|&folder| listing.iter().any(|lister| lister == folder));
    let folder = lister.unwrap_or(own);
    let name = name(folder).to_ascii_lowercase();
    let is_for_kind = |kind: &str| matches!(name.strip_prefix(kind), Some("" | "s" | "es"));
    match folder.parent() {
        Some(parent) if KIND_FOLDERS.split(' ').any(is_for_kind) => parent,
        _ => folder,
    }
}

/// A number marks a step of a tutorial, or a release.
fn is_environment(folder: &Path) -> bool {
    let is_numbered = words(name(folder)).any(|word| has_number(word) && !matches!(word, "k8s" | "k3s"));
    let is_in_parent = folder
        .parent()
        .is_some_and(|parent| ENVIRONMENT_PARENTS.contains(&name(parent)));
    is_numbered || is_in_parent || environment_word(name(folder)).is_some()
}

/// Whether the names of two files suggest that one is applied in place of the other, or after it.
pub(super) fn are_variants(one: &Path, other: &Path) -> bool {
    let share_a_word = words(stem(one)).any(|word| words(stem(other)).any(|other_word| word == other_word));
    share_a_word || has_number(stem(one)) || has_number(stem(other))
}

fn environment_word(name: &str) -> Option<&'static str> {
    words(name).find_map(|word| {
        ENVIRONMENT_WORDS
            .split(' ')
            .find(|known| known.eq_ignore_ascii_case(word))
    })
}

fn has_number(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(['-', '_', '.', ' '])
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(OsStr::to_str).unwrap_or_default()
}

fn stem(path: &Path) -> &str {
    path.file_stem().and_then(OsStr::to_str).unwrap_or_default()
}
