//! Fills in a schema's defaults, as the server does before it validates.

use manifix_crd::JsonSchemaProps;
use serde_json::{Map, Value as Json};

/// Also drops each null that its field does not allow.
pub(crate) fn apply_defaults(value: &mut Json, schema: &JsonSchemaProps) {
    if value.is_null()
        && !schema.nullable
        && let Some(default) = &schema.default
    {
        *value = default.clone();
    }
    match value {
        Json::Object(fields) => apply_to_fields(fields, schema),
        Json::Array(items) if let Some(item_schema) = schema.items() => {
            for item in items {
                apply_defaults(item, item_schema);
            }
        }
        _ => {}
    }
}

fn apply_to_fields(fields: &mut Map<String, Json>, schema: &JsonSchemaProps) {
    for (name, property) in schema.properties() {
        if let Some(default) = &property.default {
            fields.entry(name).or_insert_with(|| default.clone());
        }
    }
    for (key, value) in fields.iter_mut() {
        if let Some(member) = schema.member(key) {
            apply_defaults(value, member);
        }
    }
    fields.retain(|key, value| !value.is_null() || schema.member(key).is_none_or(|member| member.nullable));
}
