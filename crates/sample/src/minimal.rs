//! The smallest values that have what a schema requires. Lists and maps get at least one element, to show its form.

use manifix_crd::JsonSchemaProps;
use serde_json::{Map, Number, Value as Json, json};

use crate::scalars;

/// How many elements one value may have in all, because lists within lists multiply their `minItems`. Past it, the
/// sample names the limit that it does not meet.
const MAX_ELEMENTS: usize = 256;

/// An object with the required fields of a whole resource, and with its `spec` even if that is optional.
pub(crate) fn resource(schema: &JsonSchemaProps) -> Json {
    let mut resource = value(schema, "");
    if !resource.is_object() {
        resource = json!({});
    }
    if let Some(spec) = schema.property("spec") {
        resource["spec"] = value(spec, "spec");
    }
    resource
}

/// `name` is that of the field, which may suggest a fitting value.
pub(crate) fn value(schema: &JsonSchemaProps, name: &str) -> Json {
    build(schema, name, 0, MAX_ELEMENTS)
}

/// `variant` chooses among the scalars that would do, so that the items of a list differ.
fn build(schema: &JsonSchemaProps, name: &str, variant: usize, max_elements: usize) -> Json {
    match schema.type_name() {
        "array" if let Some(item) = schema.items() => {
            let count = element_count(schema.min_items.as_ref(), schema.max_items.as_ref(), max_elements);
            (0..count)
                .map(|index| build(item, name, variant + index, max_elements / count))
                .collect()
        }
        "object" if let Some(value) = schema.map_values() => {
            let count = element_count(
                schema.min_properties.as_ref(),
                schema.max_properties.as_ref(),
                max_elements,
            );
            let entry = |index| (map_key(name, index), build(value, "", variant, max_elements / count));
            (0..count).map(entry).collect()
        }
        "object" => build_object(schema, variant, max_elements),
        "" if !schema.x_int_or_string => json!({}),
        _ => {
            let mut candidates = scalars::candidates(schema, name);
            candidates.swap_remove(variant % candidates.len())
        }
    }
}

fn build_object(schema: &JsonSchemaProps, variant: usize, max_elements: usize) -> Json {
    let mut fields = Map::new();
    for (name, field) in schema.properties() {
        if schema.requires(name) {
            fields.insert(name.to_owned(), build(field, name, variant, max_elements));
        }
    }
    if schema.x_embedded_resource {
        fields.insert("apiVersion".into(), "v1".into());
        fields.insert("kind".into(), "ConfigMap".into());
    }
    fields.into()
}

fn element_count(minimum: Option<&Number>, maximum: Option<&Number>, max_elements: usize) -> usize {
    let minimum = minimum.and_then(Number::as_u64).unwrap_or(1) as usize;
    let maximum = maximum.and_then(Number::as_u64).unwrap_or(u64::MAX) as usize;
    minimum.max(1).min(maximum).min(max_elements)
}

fn map_key(map_name: &str, index: usize) -> String {
    match (map_name, index) {
        ("limits" | "requests", 0) => "cpu".into(),
        (_, 0) => "example".into(),
        _ => format!("example-{}", index + 1),
    }
}
