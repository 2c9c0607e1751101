//! Joins the files of one package into one text, in which each name stands for only one imported package.

use std::collections::{BTreeMap, BTreeSet};

use manifix_diagnostic::{Edit, Patch, Span};
use manifix_go::File;

use super::gofmt::ImportSpec;
use super::packages::PackageUse;

/// A file, and what has to change in it.
pub(super) struct FileEdits<'a> {
    file: &'a File<'a>,
    /// The declarations to leave out.
    pub(super) removals: Vec<Span>,
    /// The uses of packages in the other declarations.
    pub(super) package_uses: Vec<PackageUse>,
}

impl<'a> FileEdits<'a> {
    pub(super) fn new(file: &'a File<'a>) -> Self {
        Self {
            file,
            removals: Vec::new(),
            package_uses: Vec::new(),
        }
    }
}

/// The text ends with an import for each package that is used. Go would refuse that, but our parser takes it, and the
/// imports are put in order when the types file is formatted.
pub(super) fn merge_files(files: &[FileEdits]) -> String {
    let paths_by_alias = paths_by_alias(files);
    let mut texts = Vec::new();
    let mut imports = BTreeSet::new();
    let mut has_package_clause = false;
    for FileEdits {
        file,
        removals,
        package_uses,
    } in files
    {
        let mut patch = Patch::default();
        for &span in removals {
            patch.add(&[Edit::delete(span)]);
        }
        // A second package clause would be read as the start of another file.
        if has_package_clause && let Some(clause) = package_clause(file) {
            patch.add(&[Edit::delete(clause)]);
        }
        has_package_clause |= file.package_name().is_some();

        for package_use in package_uses {
            let is_ambiguous = paths_by_alias[package_use.alias.as_str()].len() > 1;
            let alias = if is_ambiguous {
                package_use.longer_alias()
            } else {
                package_use.alias.clone()
            };
            patch.add(&[Edit::replace(package_use.span, &alias)]);
            imports.insert(format!("import {}", ImportSpec::with_alias(&package_use.path, &alias)));
        }
        let text = patch.apply(file.text());
        texts.push(text.trim_start_matches('\u{feff}').to_owned());
    }
    texts.extend(imports);
    texts.join("\n\n")
}

/// Every path that each name stands for, in any of the files.
fn paths_by_alias<'a>(files: &'a [FileEdits]) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    let mut paths: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for edits in files {
        for import in edits.file.imports() {
            paths.entry(import.name()).or_default().insert(&import.path);
        }
        for package_use in &edits.package_uses {
            paths.entry(&package_use.alias).or_default().insert(&package_use.path);
        }
    }
    paths
}

/// The span of `package name`, if the file starts with that.
fn package_clause(file: &File) -> Option<Span> {
    file.package_name()?;
    match file.names_in(Span::new(0, file.text().len()))[..] {
        [keyword, name, ..] if keyword.text == "package" => Some(keyword.span.cover(name.span)),
        _ => None,
    }
}
