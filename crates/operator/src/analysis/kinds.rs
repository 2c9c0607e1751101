//! From Go types to the API's groups and resources.

use manifix_crdgen::plural;
use manifix_go::marker::{Arguments, Kind, Marker, Parameter, Place};
use manifix_go::{File, TypeDecl};
use manifix_schema::Kind as BuiltInKind;

use super::syntax::is_kind;
use super::{Code, Home, Name};

/// A kind that the code declares, in one version.
pub(crate) struct CustomKind<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) file: usize,
    pub(crate) declared: TypeDecl<'a>,
    /// None if `+groupName` is not shown.
    pub(crate) group: Option<String>,
    pub(crate) version: &'a str,
    pub(crate) plural: String,
    markers: Vec<&'a Marker<'a>>,
}

impl CustomKind<'_> {
    pub(crate) fn has_marker(&self, name: &str) -> bool {
        self.markers.iter().any(|marker| marker.is(name))
    }

    /// An offset in the line above which one more marker belongs.
    pub(crate) fn marker_line(&self) -> usize {
        self.markers
            .first()
            .map_or(self.declared.start, |marker| marker.span.start)
    }
}

/// What a role calls a kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Resource<'a> {
    /// None for a custom kind whose group is not shown.
    pub(crate) group: Option<String>,
    /// A guess, if the kind is neither built in nor shown.
    pub(crate) plural: String,
    pub(crate) kind: &'a str,
    /// Its index in `Code::kinds`.
    pub(crate) declared: Option<usize>,
}

const RESOURCE_PARAMETERS: &[Parameter] = &[
    Parameter::optional("path", Kind::String),
    Parameter::optional("shortName", Kind::Strings),
    Parameter::optional("categories", Kind::Strings),
    Parameter::optional("singular", Kind::String),
    Parameter::optional("scope", Kind::String),
];

pub(super) fn declared<'a>(code: &Code<'a>) -> Vec<CustomKind<'a>> {
    let kinds = code
        .types
        .iter()
        .filter(|(_, (_, declared))| is_kind(*declared))
        .map(|(&name, &(index, declared))| {
            let file = code.file(index);
            let markers: Vec<_> = type_markers(file, declared).collect();
            let resources = markers.iter().rev().filter(|marker| marker.is("kubebuilder:resource"));
            let path = resources
                .filter_map(|marker| marker.parse(Arguments::Named(RESOURCE_PARAMETERS)).ok())
                .find_map(|values| values["path"].as_str().map(String::from));
            let package = &code.program.packages()[code.package(index)];
            let group = package
                .files
                .iter()
                .flat_map(|&index| code.file(index).markers())
                .find(|it| it.is("groupName"));
            CustomKind {
                name,
                file: index,
                declared,
                group: group.and_then(|it| Some(it.parse(Arguments::Single(Kind::String)).ok()?.as_str()?.into())),
                version: package.name.unwrap_or_default(),
                plural: path.unwrap_or_else(|| plural(name.name)),
                markers,
            }
        });
    let mut kinds: Vec<_> = kinds.collect();
    kinds.sort_by_key(|kind| kind.name);
    kinds
}

fn type_markers<'a>(file: &'a File<'a>, declared: TypeDecl) -> impl Iterator<Item = &'a Marker<'a>> {
    file.markers_before(declared.start)
        .iter()
        .filter(|marker| matches!(marker.place, Place::Type | Place::AboveType))
}

impl<'a> Code<'a> {
    /// None unless the type is, or may well be, a kind.
    pub(crate) fn resource(&self, name: Name<'a>) -> Option<Resource<'a>> {
        if let Ok(index) = self.kinds.binary_search_by_key(&name, |kind| kind.name) {
            let CustomKind { group, plural, .. } = &self.kinds[index];
            let (group, plural) = (group.clone(), plural.clone());
            return Some(Resource {
                group,
                plural,
                kind: name.name,
                declared: Some(index),
            });
        }
        if let Some(kind) = self.built_in(name) {
            return Some(resource_of(kind));
        }
        let is_no_kind = self.declaration(name).is_some()
            || matches!(name.home, Home::Imported(path) if path.starts_with("k8s.io/") || !path.contains('/'))
            || ["Unstructured", "PartialObjectMetadata", "Object"].contains(&name.name)
            // A type parameter.
            || name.name.len() == 1;
        (!is_no_kind).then(|| Resource {
            group: None,
            plural: plural(name.name),
            kind: name.name,
            declared: None,
        })
    }

    pub(super) fn built_in(&self, name: Name) -> Option<&'a BuiltInKind> {
        let package = match name.home {
            Home::Shown(_) => return None,
            Home::Imported(path) => path.strip_prefix("k8s.io/")?.rsplit('/').nth(1)?,
            // A marker may show that `batchv1` is the operator's own `batch.example.com`.
            Home::Called(_) if self.is_granted_as_custom(name.name) => return None,
            Home::Called(alias) => without_version(alias),
        };
        let kinds = self.built_in_kinds().filter(|kind| kind.name == name.name);
        // A bare `v1` fits every group. Of those that have the kind, `extensions` is long gone.
        kinds
            .filter(|kind| go_package(kind.group()).starts_with(package))
            .min_by_key(|it| it.group() == "extensions")
    }

    /// The resource that client-go reaches by `appsv1` and `deployments`.
    pub(super) fn built_in_plural(&self, package: &str, resource: &str) -> Option<Resource<'a>> {
        let in_package = self
            .built_in_kinds()
            .filter(|kind| go_package(kind.group()) == without_version(package));
        in_package.map(resource_of).find(|it| it.plural == resource)
    }

    /// Not those that a given CRD adds, whose plurals may be irregular and whose groups may have more.
    pub(crate) fn built_in_kinds(&self) -> impl Iterator<Item = &'a BuiltInKind> + Clone + use<'a> {
        self.schema.kinds.iter().filter(|kind| !kind.custom)
    }

    pub(crate) fn is_built_in_group(&self, group: &str) -> bool {
        self.built_in_kinds().any(|kind| kind.group() == group)
    }

    fn is_granted_as_custom(&self, kind: &str) -> bool {
        let resource = regular_plural(kind);
        let mut grants = self.markers.iter().filter_map(|marker| marker.grant.as_ref().ok());
        grants.any(|grant| {
            grant.resources.iter().any(|word| word.text == resource)
                && grant
                    .groups()
                    .all(|group| group.contains('.') && !self.is_built_in_group(group))
        })
    }

    /// The shown kind that an imported name means, where a paste has lost the folders or imports that would say so.
    pub(super) fn pasted_kind(&self, name: Name<'a>) -> Option<Name<'a>> {
        let mut namesakes = self.kinds.iter().filter(|kind| kind.name.name == name.name);
        let kind = match name.home {
            Home::Imported(path) if !path.starts_with("k8s.io/") => namesakes.find(|kind| {
                let is_imported = || self.imports.values().any(|home| *home == kind.name.home);
                path.ends_with(kind.version) && !is_imported()
            }),
            Home::Called(alias) => namesakes.max_by_key(|kind| alias.ends_with(kind.version)),
            _ => None,
        };
        kind.map(|kind| kind.name)
    }
}

fn resource_of(kind: &BuiltInKind) -> Resource<'_> {
    Resource {
        group: Some(kind.group().into()),
        plural: regular_plural(&kind.name),
        kind: &kind.name,
        declared: None,
    }
}

/// The resource of a built-in kind. None is irregular, and this is far quicker than controller-gen's tables.
pub(crate) fn regular_plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.as_bytes() {
        [.., b's' | b'u', b's'] => kind + "es",
        [.., b's'] => kind,
        [.., b'y'] => format!("{}ies", &kind[..kind.len() - 1]),
        _ => kind + "s",
    }
}

/// The folder of a built-in group under `k8s.io/api`.
pub(crate) fn go_package(group: &str) -> &str {
    group
        .split('.')
        .next()
        .filter(|label| !label.is_empty())
        .unwrap_or("core")
}

/// `apps` for `appsv1` and `appsv1beta2`.
fn without_version(alias: &str) -> &str {
    let version = alias
        .match_indices('v')
        .find(|(at, _)| alias[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    version.map_or(alias, |(at, _)| &alias[..at])
}
