//! Decides which of the user's declarations go into the API package.
//!
//! A paste may also hold a controller, its helpers and the code that registers the scheme. Nothing may go in that
//! would not compile there.

use std::collections::{BTreeMap, BTreeSet};

use manifix_diagnostic::wording::backticked;
use manifix_go::File;
use manifix_go::ast::Declaration;

use super::declarations::TopLevel;
use super::error::ScaffoldError;
use super::merge::{FileEdits, merge_files};
use super::names::SCHEME_NAMES;
use super::packages::PackageUse;

/// A declaration of the user's that the project does not build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SetAside {
    pub(super) title: String,
    pub(super) text: String,
}

impl SetAside {
    pub(super) fn of(declaration: &TopLevel) -> Self {
        Self {
            title: declaration.title(),
            text: declaration.span.of(declaration.file.text()).to_owned(),
        }
    }
}

pub(super) struct Selection {
    /// The selected code as one text, with an import for each package that it uses.
    pub(super) text: String,
    pub(super) set_aside: Vec<SetAside>,
}

/// Selects from the files of one package. `roots` are the names of the types that the CRDs are made from.
pub(super) fn select(files: &[&File], roots: &[&str]) -> Result<Selection, ScaffoldError> {
    let package = Package::new(files);
    let root_declarations = package.matching(|declaration| declaration.names.iter().any(|name| roots.contains(name)));
    let required = package.with_dependencies(&root_declarations);
    let buildable = package.buildable(&required)?;

    let mut wanted = buildable.clone();
    wanted.retain(|&index| is_wanted_even_if_unused(&package.declarations[index]));
    let mut kept = package.with_dependencies(&wanted);
    kept.retain(|index| buildable.contains(index));

    let mut edits: Vec<FileEdits> = files.iter().map(|file| FileEdits::new(file)).collect();
    let mut set_aside = Vec::new();
    for (index, declaration) in package.declarations.iter().enumerate() {
        let file_edits = &mut edits[declaration.file_index];
        if kept.contains(&index) {
            file_edits.package_uses.extend(package.package_uses(declaration)?);
            continue;
        }
        file_edits.removals.push(declaration.span);
        // The project registers its scheme itself, so the user loses nothing with that code.
        if !is_scheme_registration(declaration) {
            set_aside.push(SetAside::of(declaration));
        }
    }
    Ok(Selection {
        text: merge_files(&edits),
        set_aside,
    })
}

/// Indices into [`Package::declarations`].
type DeclarationSet = BTreeSet<usize>;

struct Package<'a> {
    declarations: Vec<TopLevel<'a>>,
    by_name: BTreeMap<&'a str, usize>,
}

impl<'a> Package<'a> {
    fn new(files: &[&'a File<'a>]) -> Self {
        let declarations = TopLevel::all_in(files);
        let mut by_name = BTreeMap::new();
        for (index, declaration) in declarations.iter().enumerate() {
            for &name in &declaration.names {
                by_name.insert(name, index);
            }
        }
        Self { declarations, by_name }
    }

    fn matching(&self, predicate: impl Fn(&TopLevel<'a>) -> bool) -> DeclarationSet {
        let indices = 0..self.declarations.len();
        indices.filter(|&index| predicate(&self.declarations[index])).collect()
    }

    /// The declarations that one refers to, except for those that the project generates itself.
    fn dependencies(&self, index: usize) -> impl Iterator<Item = usize> {
        self.declarations[index]
            .references()
            .filter(|name| !SCHEME_NAMES.contains(&name.text))
            .filter_map(|name| self.by_name.get(name.text).copied())
    }

    /// `start`, and all that it depends on, directly or not.
    fn with_dependencies(&self, start: &DeclarationSet) -> DeclarationSet {
        let mut reached = DeclarationSet::new();
        let mut pending: Vec<usize> = start.iter().copied().collect();
        while let Some(index) = pending.pop() {
            if reached.insert(index) {
                pending.extend(self.dependencies(index));
            }
        }
        reached
    }

    fn is_declared(&self, name: &str) -> bool {
        self.by_name.contains_key(name) || SCHEME_NAMES.contains(&name)
    }

    /// Fails at the first qualifier that is neither a declared name nor a known package.
    fn package_uses(&self, declaration: &TopLevel) -> Result<Vec<PackageUse>, ScaffoldError> {
        let mut uses = Vec::new();
        for qualifier in declaration.qualifiers() {
            if self.is_declared(qualifier.text) {
                continue;
            }
            let Some(package_use) = PackageUse::resolve(declaration.file, qualifier) else {
                return Err(ScaffoldError::Project(format!(
                    "The project cannot find the package {}. Import it by that name, or declare its types beside the \
                     kind.",
                    backticked(qualifier.text)
                )));
            };
            uses.push(package_use);
        }
        Ok(uses)
    }

    /// `required`, and every other declaration that would compile beside it.
    fn buildable(&self, required: &DeclarationSet) -> Result<DeclarationSet, ScaffoldError> {
        let mut required_imports = BTreeSet::new();
        for &index in required {
            for package_use in self.package_uses(&self.declarations[index])? {
                required_imports.insert(package_use.path);
            }
        }

        let mut buildable = self.matching(|declaration| {
            !is_scheme_registration(declaration)
                && !is_operator_code(declaration)
                && self.is_complete(declaration, &required_imports)
        });
        buildable.extend(required);

        // Dropping one declaration can break another, so repeat until none is broken.
        loop {
            let lost_methods = self.methods_only_outside(&buildable);
            let is_broken = |&index: &usize| {
                let mut called_methods = self.declarations[index].called_methods();
                self.dependencies(index)
                    .any(|dependency| !buildable.contains(&dependency))
                    || called_methods.any(|name| lost_methods.contains(name))
            };
            let broken: DeclarationSet = buildable.difference(required).copied().filter(is_broken).collect();
            if broken.is_empty() {
                return Ok(buildable);
            }
            buildable.retain(|index| !broken.contains(index));
        }
    }

    /// The names of the methods that are declared, but by none of `set`.
    fn methods_only_outside(&self, set: &DeclarationSet) -> BTreeSet<&'a str> {
        let methods = self.declarations.iter().filter_map(TopLevel::as_method);
        let mut names: BTreeSet<&str> = methods.map(|method| method.name).collect();
        for &index in set {
            if let Some(method) = self.declarations[index].as_method() {
                names.remove(method.name);
            }
        }
        names
    }

    /// Whether the paste holds all that a declaration needs. Beside public packages, it may use `required_imports`.
    fn is_complete(&self, declaration: &TopLevel, required_imports: &BTreeSet<String>) -> bool {
        let is_available = |used: &PackageUse| used.is_public() || required_imports.contains(&used.path);
        let has_packages = self
            .package_uses(declaration)
            .is_ok_and(|uses| uses.iter().all(is_available));
        let has_functions = declaration.called_functions().iter().all(|name| self.is_declared(name));
        let has_receiver = declaration
            .as_method()
            .is_none_or(|method| self.by_name.contains_key(method.receiver));
        has_packages && has_functions && has_receiver && !declaration.is_unfinished_function()
    }
}

fn is_scheme_registration(declaration: &TopLevel) -> bool {
    let is_registering_init =
        declaration.names == ["init"] && declaration.references().any(|name| name.text == "SchemeBuilder");
    is_registering_init || declaration.names.iter().any(|name| SCHEME_NAMES.contains(name))
}

/// Whether it is part of a manager, a controller or a conversion, which the project generates itself.
fn is_operator_code(declaration: &TopLevel) -> bool {
    match declaration.as_method() {
        Some(method) => is_controller_method(method.name) || matches!(method.name, "Hub" | "ConvertTo" | "ConvertFrom"),
        None => declaration
            .names
            .iter()
            .any(|&name| name == "main" || name.ends_with("Reconciler")),
    }
}

fn is_controller_method(name: &str) -> bool {
    name == "Reconcile" || name.ends_with("WithManager")
}

/// Types, constants and methods are always wanted. A function or a variable is wanted only if it comes from a whole
/// file without a controller. In any other it is most likely the controller's helper.
fn is_wanted_even_if_unused(declaration: &TopLevel) -> bool {
    match declaration.syntax {
        Declaration::Type(_) | Declaration::Const(_) => true,
        Declaration::Function(_) if declaration.as_method().is_some() => true,
        Declaration::Function(_) | Declaration::Variable(_) => {
            let file = declaration.file;
            let has_controller = file
                .functions()
                .any(|function| is_controller_method(&function.name.name));
            file.package_name().is_some() && !has_controller
        }
    }
}
