//! Which fields of an object a sample fills in.

use manifix_crd::{HEADER_FIELDS, JsonSchemaProps};
use serde_json::Value as Json;

/// Whether a sample fills the field in from its schema. A resource's header is fixed, and its status is its
/// controller's.
pub(crate) fn is_fillable(name: &str, is_resource: bool) -> bool {
    let is_reserved = HEADER_FIELDS.contains(&name) || name == "status";
    !(is_resource && is_reserved)
}

/// The fields that `value` could still be given, with their schemas.
pub(crate) fn absent_fields<'s>(
    value: &Json,
    schema: &'s JsonSchemaProps,
    is_resource: bool,
) -> Vec<(&'s str, &'s JsonSchemaProps)> {
    // A CRD may list properties for a list or a string too, to no effect.
    let Some(present) = value.as_object() else {
        return Vec::new();
    };
    let is_absent = |name: &str| !present.contains_key(name) && is_fillable(name, is_resource);
    schema.properties().filter(|(name, _)| is_absent(name)).collect()
}
