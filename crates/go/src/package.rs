//! Files that are judged together.

use std::collections::BTreeMap;

use crate::{File, SourceFile, SyntaxError};

/// Parsed files, by their index among the sources, and the packages that they make up.
pub struct Program<'a> {
    files: Vec<Result<File<'a>, SyntaxError>>,
    packages: Vec<Package<'a>>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Package<'a> {
    /// None if it has only fragments.
    pub name: Option<&'a str>,
    pub folder: Vec<&'a str>,
    /// In the order of their paths, as Go takes them. Files that do not parse are left out.
    pub files: Vec<usize>,
    /// Whether a file in its folder does not parse, so that declarations may be missing.
    pub is_incomplete: bool,
}

impl<'a> Program<'a> {
    pub fn parse(sources: &'a [SourceFile]) -> Self {
        let files: Vec<_> = sources.iter().map(File::parse).collect();
        let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, source) in sources.iter().enumerate() {
            folders.entry(source.folder()).or_default().push(index);
        }
        let mut packages = Vec::new();
        for (folder, mut members) in folders {
            members.sort_by_key(|&index| &sources[index].path);
            let is_incomplete = members.iter().any(|&index| files[index].is_err());
            let parsed = || {
                members
                    .iter()
                    .filter_map(|&index| Some((index, files[index].as_ref().ok()?)))
            };
            // A fragment joins the package beside it.
            let usual = parsed().find_map(|(_, file)| file.package_name());
            let mut named: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (index, file) in parsed() {
                named.entry(file.package_name().or(usual)).or_default().push(index);
            }
            let package = |(name, files)| Package {
                name,
                folder: folder.clone(),
                files,
                is_incomplete,
            };
            packages.extend(named.into_iter().map(package));
        }
        Self { files, packages }
    }

    pub fn file(&self, index: usize) -> Option<&File<'a>> {
        self.files.get(index)?.as_ref().ok()
    }

    /// The files that parse.
    pub fn files(&self) -> impl Iterator<Item = (usize, &File<'a>)> {
        self.files
            .iter()
            .enumerate()
            .filter_map(|(index, file)| Some((index, file.as_ref().ok()?)))
    }

    pub fn errors(&self) -> impl Iterator<Item = (usize, &SyntaxError)> {
        self.files
            .iter()
            .enumerate()
            .filter_map(|(index, file)| Some((index, file.as_ref().err()?)))
    }

    pub fn packages(&self) -> &[Package<'a>] {
        &self.packages
    }

    /// The index of the package that a file is in.
    pub fn package_of(&self, file: usize) -> Option<usize> {
        self.packages.iter().position(|package| package.files.contains(&file))
    }

    /// The index of the package that the package at `importer` means by an import path, if it is among these. There
    /// is no `go.mod` to go by, so this is the one whose folder ends most like the path.
    pub fn resolve(&self, importer: usize, path: &str) -> Option<usize> {
        let path: Vec<_> = path.split('/').collect();
        let home = &self.packages.get(importer)?.folder;
        let likeness = |package: &Package| {
            let shared = package
                .folder
                .iter()
                .rev()
                .zip(path.iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            let root = &package.folder[..package.folder.len() - shared];
            let is_same_module = home.starts_with(root);
            let last = path[path.len() - 1];
            let is_plausible = match (path.as_slice(), shared) {
                // `time` is the standard library's, whatever our folders are called.
                ([_], _) => false,
                // An operator's own `apis/apps/v1` is not `k8s.io/api/apps/v1`.
                (["k8s.io", "api" | "apimachinery" | "apiextensions-apiserver", ..], _) => shared == path.len(),
                // Pasted files have no folders, and that of a module's root may be called anything.
                (_, 0) => is_same_module && package.name == Some(last),
                // Half of all packages are called `v1`, so that alone says little.
                (_, 1) => root.is_empty() || is_same_module && !is_version(last),
                _ => true,
            };
            is_plausible.then_some((shared, is_same_module))
        };
        let importable = self.packages.iter().enumerate().filter(|(index, package)| {
            *index != importer
                && !package
                    .name
                    .is_some_and(|name| name == "main" || name.ends_with("_test"))
        });
        importable
            .filter_map(|(index, package)| Some((likeness(package)?, index)))
            .max()
            .map(|(_, index)| index)
    }
}

/// Whether a package is called after an API version, such as `v1beta1`.
pub fn is_version(name: &str) -> bool {
    name.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
