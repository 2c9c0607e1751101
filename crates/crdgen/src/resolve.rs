//! Name resolution: what the name of a type stands for.

use manifix_go::ast::Expression;
use manifix_go::pointee;

use crate::assumption::Assumption;
use crate::imported::{self, ImportedType, Marshaler, conventional_import};
use crate::imported_schema;
use crate::index::{Index, PackageFile};
use crate::markers::catalog;
use crate::options::Purpose;
use crate::schema::TypeId;
use crate::syntax::{identifier, is_embedded};

/// How many named types are followed from one to the next, because declarations may form a cycle. Past it, a type
/// counts as no scalar, and only the methods that were found so far count.
const MAX_FOLLOWED_TYPES: usize = 100;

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

impl<'a> Index<'a> {
    pub(crate) fn resolve(&self, source: PackageFile<'a>, expression: &'a Expression) -> Resolved<'a> {
        match expression {
            Expression::Ident(name) => self.resolve_bare(source, &name.name),
            Expression::Selector(selector) if let Some(alias) = identifier(&selector.x) => {
                self.resolve_qualified(source, alias, &selector.sel.name)
            }
            _ => Resolved::Unnamed,
        }
    }

    /// The declared or imported type that `expression` names.
    pub(crate) fn named_type(&self, source: PackageFile<'a>, expression: &'a Expression) -> Option<TypeId> {
        match self.resolve(source, expression) {
            Resolved::Named(id, _) => Some(id),
            _ => None,
        }
    }

    fn resolve_bare(&self, source: PackageFile<'a>, name: &'a str) -> Resolved<'a> {
        if let Some(&declared) = self.packages[source.package].types.get(name) {
            return Resolved::Named(TypeId::Declared(declared), None);
        }
        if PREDECLARED.contains(&name) {
            return Resolved::Predeclared(name);
        }
        let dot_imports = source.file.imports().iter().filter(|import| import.alias == Some("."));
        let mut first_miss = None;
        for import in dot_imports {
            let resolved = self.resolve_in_package(source, &import.path, name);
            if matches!(resolved, Resolved::Named(..)) {
                return resolved;
            }
            first_miss.get_or_insert(resolved);
        }
        first_miss.unwrap_or(Resolved::Undeclared(source.package))
    }

    fn resolve_qualified(&self, source: PackageFile<'a>, alias: &'a str, name: &str) -> Resolved<'a> {
        if let Some(path) = self.import_path(source, alias) {
            return self.resolve_in_package(source, path, name);
        }
        let may_assume_import = self.purpose == Purpose::Generate || source.file.imports().is_empty();
        if !may_assume_import {
            return Resolved::NotImported(alias);
        }
        for (package_index, package) in self.packages.iter().enumerate() {
            if package_index != source.package
                && package.name == Some(alias)
                && let Some(&declared) = package.types.get(name)
            {
                return Resolved::Named(TypeId::Declared(declared), None);
            }
        }
        resolve_by_convention(alias, name)
    }

    /// The import that `alias` refers to. A package need not be called after the end of its path.
    fn import_path(&self, source: PackageFile<'a>, alias: &str) -> Option<&'a str> {
        if let Some(import) = source.file.import(alias) {
            return Some(&import.path);
        }
        let unaliased = source.file.imports().iter().filter(|import| import.alias.is_none());
        let mut paths = unaliased.map(|import| import.path.as_str());

        let declared_name = |path| self.packages[self.program.resolve(source.package, path)?].name;
        if let Some(path) = paths.clone().find(|path| declared_name(*path) == Some(alias)) {
            return Some(path);
        }
        // The package is not among the files, so its path is the only hint at its name.
        if conventional_import(alias).is_some() {
            return None;
        }
        paths.find(|path| !path.starts_with("k8s.io/") && path.replace('-', "").contains(alias))
    }

    fn resolve_in_package(&self, source: PackageFile<'a>, path: &str, name: &str) -> Resolved<'a> {
        let in_table = ImportedType::find(path, name);
        // A copy of `k8s.io/api` among the files is the version in use. The other packages of the table have types
        // that controller-gen does not read from their source.
        let prefers_files = in_table.is_none() || path.starts_with(imported::KUBERNETES_API_PREFIX);
        if prefers_files
            && let Some(package) = self.program.resolve(source.package, path)
            && let Some(&declared) = self.packages[package].types.get(name)
        {
            return Resolved::Named(TypeId::Declared(declared), None);
        }
        match in_table {
            Some(imported) => Resolved::Named(TypeId::Imported(imported), None),
            None => Resolved::Foreign(path.into()),
        }
    }

    /// The predeclared type behind a chain of named ones. One that ends in an unknown type counts as a string.
    pub(crate) fn underlying_scalar(
        &self,
        mut source: PackageFile<'a>,
        mut expression: &'a Expression,
    ) -> Option<&'a str> {
        for _ in 0..MAX_FOLLOWED_TYPES {
            match self.resolve(source, expression) {
                Resolved::Predeclared(name) => return Some(name),
                Resolved::Named(TypeId::Declared(next), _) => {
                    source = self.types[next].source;
                    expression = &self.types[next].decl.spec.typ;
                }
                Resolved::Named(TypeId::Imported(imported), _) => return imported_scalar(imported),
                Resolved::Unnamed => return None,
                Resolved::Undeclared(_) | Resolved::Foreign(_) | Resolved::NotImported(_) => return Some("string"),
            }
        }
        None
    }

    /// `array` or `object` for a named slice or map, which lets a field's markers for those apply.
    ///
    /// `None` if its JSON is something else, as that of `[]byte` is. controller-gen fails on such a field.
    pub(crate) fn underlying_collection(&self, mut id: TypeId) -> Option<&'static str> {
        for _ in 0..MAX_FOLLOWED_TYPES {
            let type_index = match id {
                TypeId::Declared(type_index) => type_index,
                TypeId::Imported(imported) => return imported_collection(imported),
            };
            let declared = self.types[type_index];
            if self.marshaler(type_index) == Some(Marshaler::Text)
                || declared.markers().iter().any(|marker| marker.is(catalog::TYPE))
            {
                return None;
            }
            id = match &declared.decl.spec.typ {
                Expression::TypeSlice(slice) if identifier(&slice.typ) == Some("byte") => return None,
                Expression::TypeSlice(_) => return Some("array"),
                Expression::TypeMap(_) => return Some("object"),
                other => self.named_type(declared.source, other)?,
            };
        }
        None
    }

    /// Whether JSON can have this type as the key of a map: it is a string, or marshals itself as text.
    pub(crate) fn is_map_key(&self, source: PackageFile<'a>, key: &'a Expression) -> bool {
        let marshals_text = match self.named_type(source, key) {
            Some(TypeId::Declared(type_index)) => {
                let declared = self.types[type_index];
                let has_own_method =
                    self.packages[declared.source.package].has_method(declared.decl.name(), "MarshalText");
                has_own_method || self.marshaler(type_index) == Some(Marshaler::Text)
            }
            Some(TypeId::Imported(imported)) => imported.marshaler() == Some(Marshaler::Text),
            None => false,
        };
        marshals_text || self.underlying_scalar(source, key) == Some("string")
    }

    /// How a declared type marshals itself, by a method of its own or of something that it embeds.
    pub(crate) fn marshaler(&self, type_index: usize) -> Option<Marshaler> {
        let mut marshalers = Vec::new();
        let mut queue = vec![type_index];
        for position in 0..MAX_FOLLOWED_TYPES {
            let Some(&current_index) = queue.get(position) else {
                break;
            };
            let current = self.types[current_index];
            let package = &self.packages[current.source.package];
            if package.has_method(current.decl.name(), "MarshalJSON") {
                marshalers.push(Marshaler::Json);
            }
            if package.has_method(current.decl.name(), "MarshalText") {
                marshalers.push(Marshaler::Text);
            }

            let fields = current.decl.fields();
            let embedded = fields
                .iter()
                .filter(|field| is_embedded(field))
                .map(|field| pointee(&field.typ));
            let aliased = current.decl.spec.alias.then_some(&current.decl.spec.typ);
            for inner in embedded.chain(aliased) {
                match self.resolve(current.source, inner) {
                    Resolved::Named(TypeId::Declared(inner), _) if !queue.contains(&inner) => queue.push(inner),
                    Resolved::Named(TypeId::Imported(imported), _) => marshalers.extend(imported.marshaler()),
                    // A struct that only wraps an unknown type is assumed to marshal as that type does. This matters
                    // only if the struct has a `Type` marker, which makes little sense without the method.
                    Resolved::Foreign(_) if position == 0 && fields.len() == 1 => marshalers.push(Marshaler::Json),
                    _ => {}
                }
            }
        }
        marshalers.into_iter().min()
    }
}

/// Resolves `alias.name` in a file that does not import `alias`.
fn resolve_by_convention<'a>(alias: &'a str, name: &str) -> Resolved<'a> {
    let paths = imported::conventional_imports(alias);
    for path in &paths {
        if let Some(imported) = ImportedType::find(path, name) {
            let assumption = Assumption::Import {
                alias: alias.into(),
                path: path.clone(),
            };
            return Resolved::Named(TypeId::Imported(imported), Some(assumption));
        }
    }
    paths
        .into_iter()
        .next()
        .map_or(Resolved::NotImported(alias), Resolved::Foreign)
}

fn imported_scalar(imported: ImportedType) -> Option<&'static str> {
    if imported.marshaler().is_some() {
        return None;
    }
    match imported_schema::schema_of(imported, None).keywords.type_name() {
        "string" | "" => Some("string"),
        "integer" => Some("int"),
        _ => None,
    }
}

fn imported_collection(imported: ImportedType) -> Option<&'static str> {
    let schema = imported_schema::schema_of(imported, None);
    match (schema.items, schema.map_values) {
        (Some(_), _) => Some("array"),
        (_, Some(_)) => Some("object"),
        _ => None,
    }
}
