//! What the name of a type stands for.

use manifix_go::ast::Expression;
use manifix_go::pointee;

use crate::expand::MAX_DEPTH;
use crate::imported::{self, Imported, conventional_import};
use crate::index::{Index, Source, identifier};
use crate::{Assumption, Purpose};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TypeId {
    /// An index into [`Index::types`].
    Declared(usize),
    Imported(Imported),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Marshaler {
    Json,
    Text,
}

pub(crate) enum Resolved<'a> {
    Predeclared(&'a str),
    /// With the import that had to be assumed, if one had.
    Named(TypeId, Option<Assumption>),
    /// The package at this index declares no such type.
    Undeclared(usize),
    /// The package with this path is not among the files, and the table has no such type of it.
    Foreign(String),
    /// The file imports nothing by this name.
    NotImported(&'a str),
    /// It is a type literal.
    Unnamed,
}

pub(crate) const PREDECLARED: &[&str] = &[
    "any",
    "bool",
    "byte",
    "complex128",
    "complex64",
    "error",
    "float32",
    "float64",
    "int",
    "int16",
    "int32",
    "int64",
    "int8",
    "rune",
    "string",
    "uint",
    "uint16",
    "uint32",
    "uint64",
    "uint8",
    "uintptr",
];

/// What a bare `v1` stands for, depending on the type that follows it.
const USUAL_V1: [&str; 5] = ["corev1", "metav1", "appsv1", "batchv1", "networkingv1"];

/// The conventional alias of the package that `alias.name` is taken from when nothing is imported as `alias`.
pub fn usual_alias<'a>(alias: &'a str, name: &str) -> &'a str {
    let declares_it =
        |alias: &&str| conventional_import(alias).is_some_and(|path| Imported::find(&path, name).is_some());
    if alias == "v1" {
        USUAL_V1.into_iter().find(declares_it).unwrap_or(alias)
    } else {
        alias
    }
}

impl<'a> Index<'a> {
    pub(crate) fn resolve(&self, source: Source<'a>, expression: &'a Expression) -> Resolved<'a> {
        match expression {
            Expression::Ident(name) => self.resolve_bare(source, &name.name),
            Expression::Selector(selector) => match identifier(&selector.x) {
                Some(alias) => self.resolve_qualified(source, alias, &selector.sel.name),
                None => Resolved::Unnamed,
            },
            _ => Resolved::Unnamed,
        }
    }

    pub(crate) fn named(&self, source: Source<'a>, expression: &'a Expression) -> Option<TypeId> {
        match self.resolve(source, expression) {
            Resolved::Named(id, _) => Some(id),
            _ => None,
        }
    }

    fn resolve_bare(&self, source: Source<'a>, name: &'a str) -> Resolved<'a> {
        if let Some(&declared) = self.packages[source.package].types.get(name) {
            return Resolved::Named(TypeId::Declared(declared), None);
        }
        if PREDECLARED.contains(&name) {
            return Resolved::Predeclared(name);
        }
        let dotted = source.file.imports().iter().filter(|import| import.alias == Some("."));
        let found = dotted.map(|import| self.resolve_in(source, &import.path, name));
        found
            .min_by_key(|found| !matches!(found, Resolved::Named(..)))
            .unwrap_or(Resolved::Undeclared(source.package))
    }

    fn resolve_qualified(&self, source: Source<'a>, alias: &'a str, name: &str) -> Resolved<'a> {
        if let Some(path) = self.import_path(source, alias) {
            return self.resolve_in(source, path, name);
        }
        let may_assume = self.purpose == Purpose::Generate || source.file.imports().is_empty();
        let beside = || {
            let others = self
                .packages
                .iter()
                .enumerate()
                .filter(|(index, _)| *index != source.package);
            others
                .filter(|(_, it)| it.name == Some(alias))
                .find_map(|(_, package)| package.types.get(name))
        };
        if let Some(&declared) = may_assume.then(beside).flatten() {
            return Resolved::Named(TypeId::Declared(declared), None);
        }
        let aliases = if alias == "v1" { &USUAL_V1[..] } else { &[alias] };
        let paths: Vec<_> = aliases
            .iter()
            .filter(|_| may_assume)
            .filter_map(|alias| conventional_import(alias))
            .collect();
        let assumed = paths.iter().find_map(|path| {
            let assumption = Assumption::Import {
                alias: alias.into(),
                path: path.clone(),
            };
            Some(Resolved::Named(
                TypeId::Imported(Imported::find(path, name)?),
                Some(assumption),
            ))
        });
        assumed
            .or(paths.into_iter().next().map(Resolved::Foreign))
            .unwrap_or(Resolved::NotImported(alias))
    }

    /// A package need not be called after the end of its path.
    fn import_path(&self, source: Source<'a>, alias: &str) -> Option<&'a str> {
        let unaliased = || source.file.imports().iter().filter(|import| import.alias.is_none());
        let declared_name = |path| self.packages[self.program.resolve(source.package, path)?].name;
        let import = source.file.import(alias);
        let import = import.or_else(|| unaliased().find(|import| declared_name(&import.path) == Some(alias)));
        let is_hinted = |path: &str| !path.starts_with("k8s.io/") && path.replace('-', "").contains(alias);
        let import =
            import.or_else(|| unaliased().find(|it| conventional_import(alias).is_none() && is_hinted(&it.path)));
        Some(&import?.path)
    }

    fn resolve_in(&self, source: Source<'a>, path: &str, name: &str) -> Resolved<'a> {
        let known = Imported::find(path, name);
        // A copy of `k8s.io/api` among the files is the version in use. The other packages of the table have types
        // that controller-gen does not read from their source.
        let package = self
            .program
            .resolve(source.package, path)
            .filter(|_| known.is_none() || path.starts_with(imported::API));
        let declared = package
            .and_then(|package| self.packages[package].types.get(name))
            .map(|&it| TypeId::Declared(it));
        declared
            .or(known.map(TypeId::Imported))
            .map_or_else(|| Resolved::Foreign(path.into()), |id| Resolved::Named(id, None))
    }

    /// The predeclared type behind a chain of named ones. One that cannot be followed to its end counts as a string.
    pub(crate) fn underlying_scalar(&self, mut source: Source<'a>, mut expression: &'a Expression) -> Option<&'a str> {
        for _ in 0..MAX_DEPTH {
            match self.resolve(source, expression) {
                Resolved::Predeclared(name) => return Some(name),
                Resolved::Named(TypeId::Declared(next), _) => {
                    (source, expression) = (self.types[next].source, &self.types[next].decl.spec.typ);
                }
                Resolved::Named(TypeId::Imported(imported), _) if imported.marshaler().is_none() => {
                    return match imported.schema(None).text("type") {
                        "string" | "" => Some("string"),
                        "integer" => Some("int"),
                        _ => None,
                    };
                }
                Resolved::Named(..) | Resolved::Unnamed => return None,
                Resolved::Undeclared(_) | Resolved::Foreign(_) | Resolved::NotImported(_) => return Some("string"),
            }
        }
        None
    }

    /// How a declared type marshals itself, by a method of its own or of something that it embeds.
    pub(crate) fn marshaler(&self, declared: usize) -> Option<Marshaler> {
        let (mut queue, mut found) = (vec![declared], Vec::new());
        let mut next = 0;
        while let Some(current) = queue.get(next).filter(|_| next < MAX_DEPTH).map(|&it| self.types[it]) {
            next += 1;
            let methods = self.packages[current.source.package].methods.get(current.decl.name());
            found.extend(methods.into_iter().flatten().filter_map(|&method| match method {
                "MarshalJSON" => Some(Marshaler::Json),
                "MarshalText" => Some(Marshaler::Text),
                _ => None,
            }));
            let embedded = current.decl.fields().iter().filter(|field| field.name.is_empty());
            let aliased = current.decl.spec.alias.then_some(&current.decl.spec.typ);
            for inner in embedded.map(|field| pointee(&field.typ)).chain(aliased) {
                match self.resolve(current.source, inner) {
                    Resolved::Named(TypeId::Declared(inner), _) if !queue.contains(&inner) => queue.push(inner),
                    Resolved::Named(TypeId::Imported(imported), _) => found.extend(imported.marshaler()),
                    // This only tells on a struct with a `Type` marker, which has little sense without the method.
                    Resolved::Foreign(_) if next == 1 && current.decl.fields().len() == 1 => {
                        found.push(Marshaler::Json)
                    }
                    _ => {}
                }
            }
        }
        found.into_iter().min()
    }
}
