//! Finds the API group and the resource that a Go type stands for.

use manifix_crdgen::plural;
use manifix_schema::Kind as BuiltInKind;

use super::{Analysis, PackageRef, TypeName};
use crate::api_names::{go_package, regular_plural};

/// Types that stand for an object of any kind.
const GENERIC_OBJECT_TYPES: &[&str] = &["Unstructured", "PartialObjectMetadata", "Object"];

/// A kind, as a role names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resource<'a> {
    /// `None` for a custom kind whose group the given files do not tell.
    pub(crate) group: Option<String>,
    /// This is a guess if the kind is neither built in nor local.
    pub(crate) plural: String,
    pub(crate) kind: &'a str,
    /// For a local kind, its index in [`Analysis::kinds`].
    pub(crate) local_kind: Option<usize>,
}

impl<'a> Resource<'a> {
    fn of_built_in(kind: &'a BuiltInKind) -> Self {
        Self {
            group: Some(kind.group().into()),
            plural: regular_plural(&kind.name),
            kind: &kind.name,
            local_kind: None,
        }
    }
}

impl<'a> Analysis<'a> {
    /// `None` unless the type is a kind, or may well be one.
    pub(crate) fn resource_of(&self, name: TypeName<'a>) -> Option<Resource<'a>> {
        if let Ok(index) = self.kinds.binary_search_by_key(&name, |kind| kind.type_name) {
            let kind = &self.kinds[index];
            return Some(Resource {
                group: kind.group.clone(),
                plural: kind.plural.clone(),
                kind: name.name,
                local_kind: Some(index),
            });
        }
        if let Some(kind) = self.built_in_kind(name) {
            return Some(Resource::of_built_in(kind));
        }
        if !self.may_be_external_custom_kind(name) {
            return None;
        }
        Some(Resource {
            group: None,
            plural: plural(name.name),
            kind: name.name,
            local_kind: None,
        })
    }

    fn may_be_external_custom_kind(&self, name: TypeName<'a>) -> bool {
        let is_from_kubernetes_or_go = match name.package {
            PackageRef::Path(path) => path.starts_with("k8s.io/") || !path.contains('/'),
            PackageRef::Local(_) | PackageRef::Qualifier(_) => false,
        };
        let is_type_parameter = name.name.len() == 1;
        self.local_type(name).is_none()
            && !is_from_kubernetes_or_go
            && !is_type_parameter
            && !GENERIC_OBJECT_TYPES.contains(&name.name)
    }

    pub(super) fn built_in_kind(&self, name: TypeName) -> Option<&'a BuiltInKind> {
        let folder = match name.package {
            PackageRef::Local(_) => return None,
            // The `apps` of `k8s.io/api/apps/v1`.
            PackageRef::Path(path) => path.strip_prefix("k8s.io/")?.rsplit('/').nth(1)?,
            // A marker may show that `batchv1` is the operator's own `batch.example.com`.
            PackageRef::Qualifier(_) if self.is_granted_in_custom_group(name.name) => return None,
            PackageRef::Qualifier(qualifier) => without_version(qualifier),
        };
        // The qualifier `v1` leaves `folder` empty, which fits every group. `extensions` is long gone, so it is last.
        self.built_in_kinds()
            .filter(|kind| kind.name == name.name && go_package(kind.group()).starts_with(folder))
            .min_by_key(|kind| kind.group() == "extensions")
    }

    /// The resource that client-go reaches by a package such as `appsv1` and a plural such as `deployments`.
    pub(super) fn built_in_resource(&self, package: &str, plural: &str) -> Option<Resource<'a>> {
        let folder = without_version(package);
        self.built_in_kinds()
            .filter(|kind| go_package(kind.group()) == folder)
            .map(Resource::of_built_in)
            .find(|resource| resource.plural == plural)
    }

    /// This leaves out the kinds that CRDs add to the schema: their plurals may be irregular, and their groups may have
    /// further kinds.
    pub(crate) fn built_in_kinds(&self) -> impl Iterator<Item = &'a BuiltInKind> + use<'a> {
        self.schema.kinds.iter().filter(|kind| !kind.custom)
    }

    pub(crate) fn is_built_in_group(&self, group: &str) -> bool {
        self.built_in_kinds().any(|kind| kind.group() == group)
    }

    /// Whether an RBAC marker names the kind's resource, and only in groups that are not built in.
    fn is_granted_in_custom_group(&self, kind: &str) -> bool {
        let resource = regular_plural(kind);
        let is_custom_group = |group: &str| group.contains('.') && !self.is_built_in_group(group);
        self.grants().any(|grant| {
            let names_resource = grant.resources.iter().any(|item| item.text == resource);
            names_resource && grant.api_groups().all(is_custom_group)
        })
    }
}

/// `apps` for `appsv1` and `appsv1beta2`.
fn without_version(qualifier: &str) -> &str {
    for (index, _) in qualifier.match_indices('v') {
        if qualifier[index + 1..].starts_with(|c: char| c.is_ascii_digit()) {
            return &qualifier[..index];
        }
    }
    qualifier
}
