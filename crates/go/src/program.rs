//! Parses files that belong together, groups them into packages, and resolves the imports among those.

use std::collections::BTreeMap;

use crate::error::SyntaxError;
use crate::file::File;
use crate::source::SourceFile;

/// Parsed files and the packages that they make up. A file's index is that of its source.
pub struct Program<'a> {
    files: Vec<Result<File<'a>, SyntaxError>>,
    packages: Vec<Package<'a>>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Package<'a> {
    /// `None` if it has only fragments.
    pub name: Option<&'a str>,
    pub folder: Vec<&'a str>,
    /// In the order of their paths, as Go takes them. Files that do not parse are left out.
    pub files: Vec<usize>,
    /// Whether a file in its folder does not parse, so that declarations may be missing.
    pub is_incomplete: bool,
}

impl<'a> Program<'a> {
    pub fn parse(sources: &'a [SourceFile]) -> Self {
        let mut program = Self {
            files: sources.iter().map(File::parse).collect(),
            packages: Vec::new(),
        };
        let mut files_by_folder: BTreeMap<Vec<&str>, Vec<usize>> = BTreeMap::new();
        for (index, source) in sources.iter().enumerate() {
            files_by_folder.entry(source.folder()).or_default().push(index);
        }
        for (folder, mut files) in files_by_folder {
            files.sort_by_key(|&index| &sources[index].path);
            program.add_packages(&folder, &files);
        }
        program
    }

    /// Adds a package for each package name among the files of one folder.
    fn add_packages(&mut self, folder: &[&'a str], files: &[usize]) {
        let is_incomplete = files.iter().any(|&index| self.files[index].is_err());
        // A fragment has no package clause, and joins the first package of its folder.
        let first_name = files.iter().find_map(|&index| self.file(index)?.package_name());
        let mut files_by_name: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
        for &index in files {
            if let Some(file) = self.file(index) {
                let name = file.package_name().or(first_name);
                files_by_name.entry(name).or_default().push(index);
            }
        }
        for (name, files) in files_by_name {
            self.packages.push(Package {
                name,
                folder: folder.to_vec(),
                files,
                is_incomplete,
            });
        }
    }

    /// `None` if it does not parse.
    pub fn file(&self, index: usize) -> Option<&File<'a>> {
        self.files.get(index)?.as_ref().ok()
    }

    /// The files that parse, with their indices.
    pub fn files(&self) -> impl Iterator<Item = (usize, &File<'a>)> {
        let results = self.files.iter().enumerate();
        results.filter_map(|(index, result)| Some((index, result.as_ref().ok()?)))
    }

    /// The error of each file that does not parse, with the index of that file.
    pub fn errors(&self) -> impl Iterator<Item = (usize, &SyntaxError)> {
        let results = self.files.iter().enumerate();
        results.filter_map(|(index, result)| Some((index, result.as_ref().err()?)))
    }

    pub fn packages(&self) -> &[Package<'a>] {
        &self.packages
    }

    /// The index of the package that a file is in.
    pub fn package_of(&self, file: usize) -> Option<usize> {
        self.packages.iter().position(|package| package.files.contains(&file))
    }

    /// The index of the package that the package `importer` means by an import path, if it is one of these.
    ///
    /// There is no `go.mod` to go by, so this is the package whose folder ends most like the path.
    pub fn resolve(&self, importer: usize, path: &str) -> Option<usize> {
        let importer_folder = &self.packages.get(importer)?.folder;
        let path: Vec<&str> = path.split('/').collect();
        let mut best = None;
        let mut best_match = None;
        for (index, package) in self.packages.iter().enumerate() {
            if index == importer || !package.is_importable() {
                continue;
            }
            let path_match = package.match_path(&path, importer_folder);
            if path_match.is_some() && path_match >= best_match {
                best = Some(index);
                best_match = path_match;
            }
        }
        best
    }
}

/// How well a package's folder fits an import path. The greater is the better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PathMatch {
    /// How many segments both end with.
    shared_segments: usize,
    /// Whether the importer is under what is left of the folder without those segments.
    is_same_module: bool,
}

impl Package<'_> {
    fn is_importable(&self) -> bool {
        self.name.is_none_or(|name| name != "main" && !name.ends_with("_test"))
    }

    /// `None` if the path is unlikely to mean this package. `path` has at least one segment.
    fn match_path(&self, path: &[&str], importer_folder: &[&str]) -> Option<PathMatch> {
        let pairs_from_end = self.folder.iter().rev().zip(path.iter().rev());
        let shared_segments = pairs_from_end.take_while(|(own, imported)| own == imported).count();
        let module_root = &self.folder[..self.folder.len() - shared_segments];
        let is_same_module = importer_folder.starts_with(module_root);
        let last_segment = path[path.len() - 1];

        let is_plausible = match (path, shared_segments) {
            // `time` is the standard library's, whatever our folders are called.
            ([_], _) => false,
            // An operator's own `apis/apps/v1` is not `k8s.io/api/apps/v1`.
            (["k8s.io", "api" | "apimachinery" | "apiextensions-apiserver", ..], _) => shared_segments == path.len(),
            // Pasted files have no folders, and the folder of a module's root may be called anything.
            (_, 0) => is_same_module && self.name == Some(last_segment),
            // A great many packages are called `v1`, so that alone says little.
            (_, 1) => module_root.is_empty() || (is_same_module && !is_version(last_segment)),
            _ => true,
        };
        is_plausible.then_some(PathMatch {
            shared_segments,
            is_same_module,
        })
    }
}

/// Whether a package is named after an API version, such as `v1beta1`.
pub fn is_version(name: &str) -> bool {
    name.strip_prefix('v')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
