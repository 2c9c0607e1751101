//! Checks and mends an operator's Go files, which are judged together.

use manifix_crdgen::{Options, SourceFile};
use manifix_diagnostic::Diagnostic;

use crate::{Checked, Engine, FixOptions, Fixed, Rule, fix, too_large};

/// By its name or, for a paste or a pipe, by what its lines start with.
pub fn is_go(file: &SourceFile) -> bool {
    match file
        .path
        .rsplit_once('.')
        .map(|(_, ending)| ending.to_ascii_lowercase())
        .as_deref()
    {
        Some("go") => true,
        Some("yaml" | "yml" | "json") => false,
        _ => {
            let starts = ["package ", "import (", "func ", "type ", "//"];
            let lines = file.text.trim_start_matches('\u{feff}').lines();
            // A ConfigMap may hold Go, but only after some YAML.
            let is_yaml = |line: &&str| {
                ["apiVersion:", "kind:", "data:", "{"]
                    .iter()
                    .any(|key| line.starts_with(key))
            };
            let is_go = |line: &str| {
                starts.iter().any(|start| line.trim_start().starts_with(start)) || line.contains("`json:\"")
            };
            lines.take_while(|line| !is_yaml(line)).any(is_go)
        }
    }
}

/// Every rule that a diagnostic on Go can name.
pub fn go_rules() -> impl Iterator<Item = &'static Rule> {
    manifix_crdgen::RULES.iter().chain(manifix_operator::RULES).copied()
}

impl Engine {
    /// For each file, what is wrong with its API types, its markers and its controller code.
    pub fn check_go(&self, files: &[SourceFile], options: &Options) -> Vec<Vec<Diagnostic>> {
        if let Some(refusals) = refusals(files) {
            return refusals;
        }
        let lints = manifix_operator::lint(files, self.checker.schema());
        by_file(files, manifix_crdgen::check(files, options).into_iter().chain(lints))
    }

    /// The part of [`Self::check_go`] that [`Self::generate_crds`] does not report.
    pub fn lint_go(&self, files: &[SourceFile]) -> Vec<Vec<Diagnostic>> {
        if refusals(files).is_some() {
            return by_file(files, []);
        }
        by_file(files, manifix_operator::lint(files, self.checker.schema()))
    }

    /// Applies fixes to the files for which `is_wanted` holds, until none is left.
    pub fn fix_go(
        &self,
        files: &[SourceFile],
        options: &Options,
        fixes: FixOptions,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<Fixed> {
        let texts: Vec<_> = files.iter().map(|file| file.text.as_str()).collect();
        fix::to_fixed_point(&texts, fixes, is_wanted, |texts| {
            let files: Vec<_> = files
                .iter()
                .zip(texts)
                .map(|(file, text)| SourceFile::new(&file.path, text))
                .collect();
            self.check_go(&files, options)
                .into_iter()
                .map(Checked::manifest)
                .collect()
        })
    }
}

/// The diagnostics of each file, if any is too long. Files are judged together, so none is read then.
pub(crate) fn refusals(files: &[SourceFile]) -> Option<Vec<Vec<Diagnostic>>> {
    let lists: Vec<_> = files.iter().map(|file| Vec::from_iter(too_large(&file.text))).collect();
    lists.iter().any(|list| !list.is_empty()).then_some(lists)
}

pub(crate) fn by_file(
    files: &[SourceFile],
    found: impl IntoIterator<Item = (usize, Diagnostic)>,
) -> Vec<Vec<Diagnostic>> {
    let mut lists = vec![Vec::new(); files.len()];
    found
        .into_iter()
        .for_each(|(file, diagnostic)| lists[file].push(diagnostic));
    lists
        .iter_mut()
        .for_each(|list| list.sort_by_key(|diagnostic| diagnostic.span.start));
    lists
}
