//! Decides which of the user's declarations go into the API package. A paste may also hold a controller, its helpers
//! and the scheme's wiring, and nothing that cannot compile there may go in.

use std::collections::{BTreeMap, BTreeSet};

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Patch, Span};
use manifix_go::File;
use manifix_go::ast::Declaration;

use super::ScaffoldError;
use super::declarations::TopLevel;
use super::names::TAKEN;
use super::packages::PackageUse;

/// Code of the user's that the project does not build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SetAside {
    pub(super) title: String,
    pub(super) text: String,
}

impl SetAside {
    pub(super) fn of(file: &File, declaration: &TopLevel) -> Self {
        Self {
            title: declaration.title(),
            text: declaration.span.of(file.text()).to_owned(),
        }
    }
}

pub(super) struct Selection {
    /// The files as one text, with an import for each package that is used.
    pub(super) text: String,
    pub(super) set_aside: Vec<SetAside>,
}

/// Selects from the files of one package. `roots` name the types that the CRDs are made from.
pub(super) fn select(files: &[&File], roots: &[&str]) -> Result<Selection, ScaffoldError> {
    let package = Package::new(files);
    let is_root = |index: usize| package.all[index].names.iter().any(|name| roots.contains(name));
    let api = package.reached_from(package.indexes().filter(|&index| is_root(index)));
    let mut api_paths = BTreeSet::new();
    for &index in &api {
        api_paths.extend(
            package
                .packages_used(index)
                .map_err(missing_package)?
                .into_iter()
                .map(|used| used.path),
        );
    }

    let buildable = package.buildable(&api, &api_paths);
    let wanted = buildable
        .iter()
        .copied()
        .filter(|&index| package.is_wanted_for_itself(index));
    let kept = &package.reached_from(wanted) & &buildable;
    let left_out = package
        .indexes()
        .filter(|index| !kept.contains(index) && !package.is_scheme_wiring(*index));
    let set_aside = left_out
        .map(|index| SetAside::of(package.file_of(index), &package.all[index]))
        .collect();
    Ok(Selection {
        text: package.text(&kept),
        set_aside,
    })
}

fn missing_package(alias: &str) -> ScaffoldError {
    ScaffoldError::Project(format!(
        "The project cannot find the package {}. Import it by that name, or declare its types beside the kind.",
        backticked(alias)
    ))
}

/// Indexes into [`Package::all`].
type Indexes = BTreeSet<usize>;

struct Package<'a> {
    files: &'a [&'a File<'a>],
    all: Vec<TopLevel<'a>>,
    by_name: BTreeMap<&'a str, usize>,
}

impl<'a> Package<'a> {
    fn new(files: &'a [&'a File<'a>]) -> Self {
        let all = Vec::from_iter(
            files
                .iter()
                .enumerate()
                .flat_map(|(index, file)| TopLevel::all_in(index, file)),
        );
        let names = all
            .iter()
            .enumerate()
            .flat_map(|(index, it)| it.names.iter().map(move |&name| (name, index)));
        Self {
            files,
            by_name: names.collect(),
            all,
        }
    }

    fn indexes(&self) -> std::ops::Range<usize> {
        0..self.all.len()
    }

    fn file_of(&self, index: usize) -> &'a File<'a> {
        self.files[self.all[index].file]
    }

    /// The declarations that one refers to, but for those that the project makes itself.
    fn dependencies(&self, index: usize) -> impl Iterator<Item = usize> {
        let names = self.all[index].references().filter(|name| !TAKEN.contains(&name.text));
        names.filter_map(|name| self.by_name.get(name.text).copied())
    }

    fn reached_from(&self, starts: impl Iterator<Item = usize>) -> Indexes {
        let (mut reached, mut pending) = (Indexes::new(), Vec::from_iter(starts));
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                pending.extend(self.dependencies(index));
            }
        }
        reached
    }

    fn is_declared(&self, name: &str) -> bool {
        self.by_name.contains_key(name) || TAKEN.contains(&name)
    }

    /// Fails with the first name that is neither declared nor a known package.
    fn packages_used(&self, index: usize) -> Result<Vec<PackageUse<'a>>, &'a str> {
        let qualifiers = self.all[index]
            .qualifiers()
            .into_iter()
            .filter(|name| !self.is_declared(name.text));
        qualifiers
            .map(|name| PackageUse::resolve(self.file_of(index), name).ok_or(name.text))
            .collect()
    }

    /// The project has the same of its own, so nothing is lost with it.
    fn is_scheme_wiring(&self, index: usize) -> bool {
        let declaration = &self.all[index];
        let registers = declaration.names == ["init"] && declaration.references().any(|it| it.text == "SchemeBuilder");
        registers || declaration.names.iter().any(|name| TAKEN.contains(name))
    }

    /// Whether it is part of a manager, a controller or a conversion, which the project writes for itself.
    fn is_operator_code(&self, index: usize) -> bool {
        let declaration = &self.all[index];
        match declaration.method() {
            Some((_, name)) => {
                matches!(name, "Reconcile" | "Hub" | "ConvertTo" | "ConvertFrom") || name.ends_with("WithManager")
            }
            None => declaration
                .names
                .iter()
                .any(|&name| name == "main" || name.ends_with("Reconciler")),
        }
    }

    /// Whether nothing that it needs is missing from the paste. `api_paths` are the packages that the types import.
    fn is_complete(&self, index: usize, api_paths: &BTreeSet<String>) -> bool {
        let declaration = &self.all[index];
        let is_available = |used: &PackageUse| used.is_public() || api_paths.contains(&used.path);
        let has_packages = self
            .packages_used(index)
            .is_ok_and(|packages| packages.iter().all(is_available));
        let has_functions = declaration.called_functions().iter().all(|name| self.is_declared(name));
        let has_owner = declaration
            .method()
            .is_none_or(|(owner, _)| self.by_name.contains_key(owner));
        // The parser supplies the last brace of a function that was cut short, and that brace takes no room.
        let is_whole = match declaration.syntax {
            Declaration::Function(function) => function
                .body
                .as_ref()
                .is_some_and(|body| !self.file_of(index).token_span(body.pos.1).is_empty()),
            _ => true,
        };
        has_packages && has_functions && has_owner && is_whole
    }

    /// `api`, and each other declaration that is complete and needs only such ones.
    fn buildable(&self, api: &Indexes, api_paths: &BTreeSet<String>) -> Indexes {
        let is_candidate = |&index: &usize| {
            !self.is_scheme_wiring(index) && !self.is_operator_code(index) && self.is_complete(index, api_paths)
        };
        let mut buildable: Indexes = self
            .indexes()
            .filter(|index| api.contains(index) || is_candidate(index))
            .collect();
        loop {
            let methods = |is_built: bool| -> BTreeSet<_> {
                let indexes = self.indexes().filter(|index| buildable.contains(index) == is_built);
                indexes.filter_map(|index| Some(self.all[index].method()?.1)).collect()
            };
            let lost_methods = &methods(false) - &methods(true);
            let needs_what_is_lost = |&index: &usize| {
                self.dependencies(index).any(|other| !buildable.contains(&other))
                    || self.all[index].called_methods().any(|name| lost_methods.contains(name))
            };
            let broken: Indexes = buildable.difference(api).copied().filter(needs_what_is_lost).collect();
            if broken.is_empty() {
                return buildable;
            }
            buildable = &buildable - &broken;
        }
    }

    /// Types, constants and methods are. A function or a variable is only if it comes from a whole file without a
    /// controller. In any other it is most likely the controller's helper, and goes in only if a method needs it.
    fn is_wanted_for_itself(&self, index: usize) -> bool {
        let declaration = &self.all[index];
        let is_loose = matches!(declaration.syntax, Declaration::Function(_) | Declaration::Variable(_));
        if !is_loose || declaration.method().is_some() {
            return true;
        }
        let file = self.file_of(index);
        let has_controller = file
            .functions()
            .any(|it| it.name.name == "Reconcile" || it.name.name.ends_with("WithManager"));
        file.package_name().is_some() && !has_controller
    }

    fn text(&self, kept: &Indexes) -> String {
        let mut patches = Vec::from_iter(self.files.iter().map(|_| Patch::default()));
        let mut uses = Vec::new();
        for (index, declaration) in self.all.iter().enumerate() {
            if kept.contains(&index) {
                uses.extend(
                    self.packages_used(index)
                        .into_iter()
                        .flatten()
                        .map(|used| (declaration.file, used)),
                );
            } else {
                patches[declaration.file].add(&[Edit::delete(declaration.span)]);
            }
        }

        // A second package clause would be read as the start of another file.
        for (index, file) in self
            .files
            .iter()
            .enumerate()
            .filter(|(_, file)| file.package_name().is_some())
            .skip(1)
        {
            if let [keyword, name, ..] = file.names_in(Span::new(0, file.text().len()))[..]
                && keyword.text == "package"
            {
                patches[index].add(&[Edit::delete(keyword.span.cover(name.span))]);
            }
        }

        // The files become one, in which a name can stand for only one package.
        let mut paths_by_alias = BTreeMap::<_, BTreeSet<_>>::new();
        let written = self
            .files
            .iter()
            .flat_map(|file| file.imports())
            .map(|import| (import.name(), &import.path));
        for (alias, path) in written.chain(uses.iter().map(|(_, used)| (used.alias.as_str(), &used.path))) {
            paths_by_alias.entry(alias).or_default().insert(path);
        }
        let mut imports = BTreeSet::new();
        for (file, used) in &uses {
            let is_ambiguous = paths_by_alias[used.alias.as_str()].len() > 1;
            let alias = if is_ambiguous {
                used.longer_alias()
            } else {
                used.alias.clone()
            };
            patches[*file].add(&[Edit::replace(used.qualifier.span, &alias)]);
            imports.insert(format!(
                "import {alias} {}",
                serde_json::Value::from(used.path.as_str())
            ));
        }
        let texts = self
            .files
            .iter()
            .zip(&patches)
            .map(|(file, patch)| patch.apply(file.text()));
        let texts = texts.map(|text| text.trim_start_matches('\u{feff}').to_owned());
        Vec::from_iter(texts.chain(imports)).join("\n\n")
    }
}
