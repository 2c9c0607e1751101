//! Converts a CRD's schema to the JSON Schema (draft 2020-12) that `jsonschema` compiles.

use std::collections::BTreeSet;

use manifix_crd::JsonSchemaProps;
use manifix_schema::Version;
use serde_json::{Map, Value as Json};

use crate::{formats, pattern};

/// Returns `None` if a limit is malformed. Each keyword keeps its place, so that the schema path of an error leads back
/// into the CRD's own schema.
pub(super) fn to_json_schema(props: &JsonSchemaProps, release: Version) -> Option<Json> {
    if props.has_malformed_limit {
        return None;
    }
    let mut schema = Map::new();
    add_limits(&mut schema, props, release);
    add_nested_schemas(&mut schema, props, release)?;
    Some(schema.into())
}

fn add_limits(schema: &mut Map<String, Json>, props: &JsonSchemaProps, release: Version) {
    // In OpenAPI `exclusiveMinimum` is a flag on `minimum`. In JSON Schema it is the number itself.
    let minimum = if props.exclusive_minimum {
        "exclusiveMinimum"
    } else {
        "minimum"
    };
    let maximum = if props.exclusive_maximum {
        "exclusiveMaximum"
    } else {
        "maximum"
    };
    let numeric_limits = [
        (minimum, &props.minimum),
        (maximum, &props.maximum),
        ("multipleOf", &props.multiple_of),
        ("minLength", &props.min_length),
        ("maxLength", &props.max_length),
        ("minItems", &props.min_items),
        ("maxItems", &props.max_items),
        ("minProperties", &props.min_properties),
        ("maxProperties", &props.max_properties),
    ];
    for (keyword, limit) in numeric_limits {
        if let Some(limit) = limit {
            schema.insert(keyword.into(), limit.clone().into());
        }
    }
    if !props.enum_values().is_empty() {
        schema.insert("enum".into(), props.enum_values().into());
    }
    // JSON Schema refuses a name that is listed twice.
    let required: BTreeSet<&str> = props.required.iter().map(String::as_str).collect();
    schema.insert("required".into(), required.into_iter().collect());
    if let Some(types) = allowed_types(props) {
        schema.insert("type".into(), types.into());
    }
    if let Some(format) = formats::find(&props.format, release) {
        schema.insert("format".into(), format.name.into());
    }
    if let Some(go_pattern) = &props.pattern
        && let Ok(translated) = pattern::translate(go_pattern)
    {
        schema.insert("pattern".into(), translated.into());
    }
}

fn allowed_types(props: &JsonSchemaProps) -> Option<Vec<&str>> {
    let mut types = match props.type_name() {
        _ if props.x_int_or_string => vec!["integer", "string"],
        name @ ("array" | "boolean" | "integer" | "number" | "object" | "string") => vec![name],
        _ => return None,
    };
    if props.nullable {
        types.push("null");
    }
    Some(types)
}

fn add_nested_schemas(schema: &mut Map<String, Json>, props: &JsonSchemaProps, release: Version) -> Option<()> {
    let mut properties = Map::new();
    for (name, property) in props.properties() {
        properties.insert(name.to_owned(), to_json_schema(property, release)?);
    }
    schema.insert("properties".into(), properties.into());

    let single_schemas = [
        ("items", props.items()),
        ("additionalProperties", props.map_values()),
        ("not", props.not.as_deref()),
    ];
    for (keyword, nested) in single_schemas {
        if let Some(nested) = nested {
            schema.insert(keyword.into(), to_json_schema(nested, release)?);
        }
    }

    for (keyword, branches) in [
        ("allOf", &props.all_of),
        ("anyOf", &props.any_of),
        ("oneOf", &props.one_of),
    ] {
        // A branch has a type only where a generator spells out int-or-string, which `type` covers already.
        if branches.is_empty() || branches.iter().any(|branch| branch.r#type.is_some()) {
            continue;
        }
        let converted: Option<Json> = branches.iter().map(|branch| to_json_schema(branch, release)).collect();
        schema.insert(keyword.into(), converted?);
    }
    Some(())
}

/// Removes each pattern that does not compile, and each `not`, `anyOf` or `oneOf` that depends on one. Returns whether
/// there was any.
///
/// A schema that loses a keyword gets `if: true, then: false` in its place. Nothing else here yields the schema
/// `false`, so its error marks a value as not checked.
pub(super) fn disable_bad_patterns(schema: &mut Json, compiles: &dyn Fn(&Json) -> bool) -> bool {
    let Some(keywords) = schema.as_object_mut() else {
        return false;
    };
    let mut has_bad_pattern = false;
    let mut undecidable = Vec::new();
    for (keyword, value) in keywords.iter_mut() {
        let is_affected = match (keyword.as_str(), value) {
            ("pattern", pattern) => !compiles(pattern),
            ("items" | "additionalProperties" | "not", nested) => disable_bad_patterns(nested, compiles),
            ("properties", Json::Object(properties)) => disable_in_each(properties.values_mut(), compiles),
            ("allOf" | "anyOf" | "oneOf", Json::Array(branches)) => disable_in_each(branches.iter_mut(), compiles),
            _ => false,
        };
        has_bad_pattern |= is_affected;
        if is_affected && matches!(keyword.as_str(), "pattern" | "not" | "anyOf" | "oneOf") {
            undecidable.push(keyword.clone());
        }
    }
    for keyword in undecidable {
        keywords.remove(&keyword);
        keywords.insert("if".into(), true.into());
        keywords.insert("then".into(), false.into());
    }
    has_bad_pattern
}

fn disable_in_each<'a>(schemas: impl Iterator<Item = &'a mut Json>, compiles: &dyn Fn(&Json) -> bool) -> bool {
    let mut has_bad_pattern = false;
    for schema in schemas {
        has_bad_pattern |= disable_bad_patterns(schema, compiles);
    }
    has_bad_pattern
}
