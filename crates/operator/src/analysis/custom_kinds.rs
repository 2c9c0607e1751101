//! Finds the kinds that the code declares.

use manifix_crdgen::plural;
use manifix_diagnostic::Span;
use manifix_go::marker::{Arguments, Kind, Marker, Parameter, Place};
use manifix_go::{Package, TypeDecl};

use super::{Analysis, LocalType, PackageRef, TypeName};
use crate::syntax::is_kind;

pub(crate) const STATUS_SUBRESOURCE_MARKER: &str = "kubebuilder:subresource:status";

/// The parameters of `+kubebuilder:resource`.
const RESOURCE_PARAMETERS: &[Parameter] = &[
    Parameter::optional("path", Kind::String),
    Parameter::optional("shortName", Kind::Strings),
    Parameter::optional("categories", Kind::Strings),
    Parameter::optional("singular", Kind::String),
    Parameter::optional("scope", Kind::String),
];

/// One version of a kind that the code declares.
pub(crate) struct CustomKind<'a> {
    pub(crate) type_name: TypeName<'a>,
    pub(crate) file: usize,
    /// The name in its declaration.
    pub(crate) name_span: Span,
    /// `None` if the package's `+groupName` is not among the given files.
    pub(crate) group: Option<String>,
    pub(crate) version: &'a str,
    pub(crate) plural: String,
    declared: TypeDecl<'a>,
    markers: Vec<&'a Marker<'a>>,
}

impl<'a> CustomKind<'a> {
    pub(crate) fn name(&self) -> &'a str {
        self.type_name.name
    }

    pub(crate) fn has_marker(&self, name: &str) -> bool {
        self.markers.iter().any(|marker| marker.is(name))
    }

    /// Where its first marker starts, or else its declaration. A new marker belongs on the line above.
    pub(crate) fn markers_start(&self) -> usize {
        match self.markers.first() {
            Some(marker) => marker.span.start,
            None => self.declared.start,
        }
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn find_custom_kinds(&self) -> Vec<CustomKind<'a>> {
        let mut kinds = Vec::new();
        for (&name, &local) in &self.types {
            if is_kind(local.declared) {
                kinds.push(self.read_custom_kind(name, local));
            }
        }
        kinds.sort_by_key(|kind| kind.type_name);
        kinds
    }

    fn read_custom_kind(&self, type_name: TypeName<'a>, local: LocalType<'a>) -> CustomKind<'a> {
        let file = self.file(local.file);
        let package = &self.program.packages()[self.package_of(local.file)];
        let markers: Vec<_> = file
            .markers_before(local.declared.start)
            .iter()
            .filter(|marker| matches!(marker.place, Place::Type | Place::AboveType))
            .collect();
        CustomKind {
            type_name,
            file: local.file,
            name_span: file.token_span(local.declared.spec.name.pos),
            group: self.group_name(package),
            version: package.name.unwrap_or_default(),
            plural: plural_from_markers(&markers).unwrap_or_else(|| plural(type_name.name)),
            declared: local.declared,
            markers,
        }
    }

    /// The value of the package's first `+groupName`.
    fn group_name(&self, package: &Package) -> Option<String> {
        let mut markers = package.files.iter().flat_map(|&file| self.file(file).markers());
        let marker = markers.find(|marker| marker.is("groupName"))?;
        let value = marker.parse(Arguments::Single(Kind::String)).ok()?;
        value.as_str().map(String::from)
    }

    /// The local kind that a seemingly external name means. A paste may have lost the folders or the imports that
    /// would connect the two.
    pub(super) fn local_kind_meant_by(&self, name: TypeName<'a>) -> Option<TypeName<'a>> {
        let mut same_named = self.kinds.iter().filter(|kind| kind.name() == name.name);
        let kind = match name.package {
            PackageRef::Path(path) if !path.starts_with("k8s.io/") => {
                // If an import does lead to the kind's package, then this path is that of another.
                same_named.find(|kind| path.ends_with(kind.version) && !self.is_imported(kind.type_name.package))?
            }
            PackageRef::Qualifier(qualifier) => same_named.max_by_key(|kind| qualifier.ends_with(kind.version))?,
            _ => return None,
        };
        Some(kind.type_name)
    }

    fn is_imported(&self, package: PackageRef<'a>) -> bool {
        self.imports.values().any(|&imported| imported == package)
    }
}

/// The `path` of the last `+kubebuilder:resource` that has one.
fn plural_from_markers(markers: &[&Marker]) -> Option<String> {
    for marker in markers.iter().rev() {
        if marker.is("kubebuilder:resource")
            && let Ok(arguments) = marker.parse(Arguments::Named(RESOURCE_PARAMETERS))
            && let Some(path) = arguments["path"].as_str()
        {
            return Some(path.to_owned());
        }
    }
    None
}
