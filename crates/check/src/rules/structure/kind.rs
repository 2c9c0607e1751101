//! Finds an object's type from its `apiVersion` and `kind`, as kubectl does.

use manifix_schema::{Kind, Schema, TypeId};
use manifix_yaml::Node;

use super::{missing_field, not_checked, unknown_kind, unserved_version};
use crate::Finding;
use crate::lookup::string_at;

/// The kind of `object`, if the schema knows it.
pub(crate) fn of<'a>(schema: &'a Schema, object: Node) -> Option<&'a Kind> {
    match (string_at(object, "apiVersion"), string_at(object, "kind")) {
        ("", "") => kind_from_list(schema, object),
        (api_version, name) => schema.kind(api_version, name),
    }
}

/// The type to walk `object` with, and what is wrong with its kind or cannot be checked in it.
pub(crate) fn resolve<'a>(schema: &'a Schema, object: Node<'a>) -> (TypeId, Option<Finding<'a>>) {
    let unknown = schema.any_kind;
    let header = |name| object.get(name).filter(|node| !node.is_empty());
    let (api_version, kind) = match (header("apiVersion"), header("kind")) {
        (Some(api_version), Some(kind)) => (api_version, kind),
        (None, None) if let Some(known @ &Kind { root: Some(root), .. }) = kind_from_list(schema, object) => {
            return (root, not_checked::without_rules(known, object.headline()));
        }
        (_, None) => return (unknown, Some(missing_field::finding(object, "kind", Vec::new()))),
        (None, Some(kind)) => {
            let namesakes = schema
                .served_kinds()
                .filter(|known| Some(known.name.as_str()) == kind.as_str());
            let versions = namesakes.map(|known| known.api_version.as_str().into()).collect();
            return (unknown, Some(missing_field::finding(object, "apiVersion", versions)));
        }
    };
    let (Some(version_text), Some(name)) = (api_version.as_str(), kind.as_str()) else {
        return (unknown, None);
    };
    match schema.kind(version_text, name) {
        Some(known) => {
            let finding = unserved_version::check(schema, object, known);
            (
                known.root.unwrap_or(unknown),
                finding.or_else(|| not_checked::without_rules(known, kind.span())),
            )
        }
        None if name.ends_with("List") && object.entry("items").is_some() => (schema.list_kind, None),
        None => {
            let finding = unknown_kind::check(schema, api_version, kind);
            (
                unknown,
                Some(finding.unwrap_or_else(|| not_checked::without_schema(kind, version_text))),
            )
        }
    }
}

/// The items of a `PodList` need not say that they are Pods.
fn kind_from_list<'a>(schema: &'a Schema, item: Node) -> Option<&'a Kind> {
    let list = item.parent()?.parent()?;
    let name = list.get("kind")?.as_str()?.strip_suffix("List")?;
    schema.kind(list.get("apiVersion")?.as_str()?, name)
}
