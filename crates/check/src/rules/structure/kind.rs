//! Finds an object's type from its `apiVersion` and `kind`, as kubectl does.

use manifix_schema::{Kind, Schema, TypeId};
use manifix_yaml::Node;

use super::{missing_field, not_checked, unknown_kind, unserved_version};
use crate::lookup::string_at;
use crate::{Finding, list};

/// What the `apiVersion` and `kind` of an object lead to.
pub(crate) struct Resolution<'a> {
    /// The type to walk the object with.
    pub(crate) ty: TypeId,
    /// What is wrong with its kind, or a note on what cannot be checked in it.
    pub(crate) finding: Option<Finding<'a>>,
}

impl<'a> Resolution<'a> {
    /// For an object without a schema, of which only the fields that every kind has are checked.
    fn unknown(schema: &Schema, finding: Option<Finding<'a>>) -> Self {
        Self {
            ty: schema.any_kind,
            finding,
        }
    }
}

/// The kind of `object`, if the schema knows it.
pub(crate) fn of<'a>(schema: &'a Schema, object: Node) -> Option<&'a Kind> {
    match (string_at(object, "apiVersion"), string_at(object, "kind")) {
        ("", "") => kind_from_list(schema, object),
        (api_version, name) => schema.kind(api_version, name),
    }
}

pub(crate) fn resolve<'a>(schema: &'a Schema, object: Node<'a>) -> Resolution<'a> {
    let non_empty = |field| object.get(field).filter(|value| !value.is_empty());
    let missing = match (non_empty("apiVersion"), non_empty("kind")) {
        (Some(api_version), Some(kind)) => return resolve_written(schema, object, api_version, kind),
        (None, None) if let Some(resolution) = resolve_list_item(schema, object) => return resolution,
        (_, None) => missing_field::finding(object, "kind", Vec::new()),
        (None, Some(kind)) => missing_field::finding(object, "apiVersion", api_versions_with(schema, kind)),
    };
    Resolution::unknown(schema, Some(missing))
}

/// For an object that has both an `apiVersion` and a `kind`.
fn resolve_written<'a>(schema: &'a Schema, object: Node<'a>, api_version: Node<'a>, kind: Node<'a>) -> Resolution<'a> {
    let (Some(written_version), Some(kind_name)) = (api_version.as_str(), kind.as_str()) else {
        // The walk reports the one that is not a string.
        return Resolution::unknown(schema, None);
    };
    if let Some(known) = schema.kind(written_version, kind_name) {
        let unserved = unserved_version::check(schema, object, known);
        return Resolution {
            ty: known.root.unwrap_or(schema.any_kind),
            finding: unserved.or_else(|| not_checked::without_rules(known, kind.span())),
        };
    }
    if list::items_of(object).is_some() {
        return Resolution {
            ty: schema.list_kind,
            finding: None,
        };
    }
    let finding = unknown_kind::check(schema, api_version, kind)
        .unwrap_or_else(|| not_checked::without_schema(kind, written_version));
    Resolution::unknown(schema, Some(finding))
}

/// For an object that has neither, which is right for an item of a List such as `PodList`.
fn resolve_list_item<'a>(schema: &'a Schema, item: Node<'a>) -> Option<Resolution<'a>> {
    let kind = kind_from_list(schema, item)?;
    Some(Resolution {
        ty: kind.root?,
        finding: not_checked::without_rules(kind, item.primary_span()),
    })
}

/// The items of a `PodList` need not say that they are Pods.
fn kind_from_list<'a>(schema: &'a Schema, item: Node) -> Option<&'a Kind> {
    let items = item.parent()?;
    let list_object = items.parent()?;
    let item_kind = list::item_kind(list_object.get("kind")?.as_str()?)?;
    let api_version = list_object.get("apiVersion")?.as_str()?;
    schema.kind(api_version, item_kind)
}

/// Each API version that serves a kind of this name.
fn api_versions_with(schema: &Schema, kind: Node) -> Vec<serde_json::Value> {
    schema
        .served_kinds()
        .filter(|known| kind.as_str() == Some(known.name.as_str()))
        .map(|known| known.api_version.as_str().into())
        .collect()
}
