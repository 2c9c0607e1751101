//! Infers the narrowest CRD that takes every sample. It requires nothing and sets no limit: samples cannot show those.

use std::collections::BTreeMap;

use manifix_check::fits;
use manifix_crd::{CustomResourceDefinition, CustomResourceDefinitionVersion, JsonSchemaProps, JsonSchemaPropsOrBool};
use manifix_schema::{Format, Type};
use manifix_yaml::Value;
use serde_json::Value as Json;

/// Fields that are maps with keys of the user's own, whatever the samples happen to hold.
const MAP_FIELDS: [&str; 7] = [
    "annotations",
    "data",
    "labels",
    "limits",
    "matchLabels",
    "nodeSelector",
    "requests",
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InferError {
    #[error("A sample needs an `apiVersion` such as `shop.example.com/v1`, and a `kind`.")]
    NoKind,
    #[error(
        "A custom resource needs a group of its own, with a dot in it and outside `k8s.io`: `shop.example.com/v1`."
    )]
    BuiltInGroup,
}

/// A CRD for each kind among `samples`, with a version for each `apiVersion`. `group` takes the place of theirs.
///
/// # Errors
///
/// With the index of the first sample that does not name a custom kind.
pub fn infer(samples: &[Json], group: Option<&str>) -> Result<Vec<CustomResourceDefinition>, (usize, InferError)> {
    let mut kinds: BTreeMap<GroupKind, SamplesByVersion> = BTreeMap::new();
    for (index, sample) in samples.iter().enumerate() {
        let (kind, version) = kind_and_version(sample, group).map_err(|error| (index, error))?;
        kinds.entry(kind).or_default().entry(version).or_default().push(sample);
    }
    Ok(kinds.iter().map(|(kind, versions)| infer_crd(kind, versions)).collect())
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct GroupKind<'a> {
    group: &'a str,
    kind: &'a str,
}

type SamplesByVersion<'a> = BTreeMap<&'a str, Vec<&'a Json>>;

fn kind_and_version<'a>(
    sample: &'a Json,
    chosen_group: Option<&'a str>,
) -> Result<(GroupKind<'a>, &'a str), InferError> {
    let api_version = sample["apiVersion"].as_str().unwrap_or_default();
    let kind = sample["kind"].as_str().unwrap_or_default();
    if api_version.is_empty() || kind.is_empty() {
        return Err(InferError::NoKind);
    }
    let (own_group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let group = chosen_group.unwrap_or(own_group);
    if !is_custom_group(group) {
        return Err(InferError::BuiltInGroup);
    }
    Ok((GroupKind { group, kind }, version))
}

fn is_custom_group(group: &str) -> bool {
    let dotted = format!(".{group}");
    group.contains('.') && !dotted.ends_with(".k8s.io") && !dotted.ends_with(".kubernetes.io")
}

fn infer_crd(&GroupKind { group, kind }: &GroupKind, versions: &SamplesByVersion) -> CustomResourceDefinition {
    let mut crd = CustomResourceDefinition::new(group, kind, &manifix_crdgen::plural(kind));
    // The most stable version is stored, and of those the latest: `v10` is longer than `v9`.
    let stored = versions
        .keys()
        .max_by_key(|name| (!name.contains("alpha"), !name.contains("beta"), name.len()));
    for (name, samples) in versions {
        let mut version = infer_version(name, samples);
        version.storage = Some(name) == stored;
        crd.spec.versions.push(version);
    }
    crd
}

fn infer_version(name: &str, samples: &[&Json]) -> CustomResourceDefinitionVersion {
    let mut root = object_with_properties(samples);
    for (field, type_name) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        root.properties
            .insert(field.into(), Box::new(JsonSchemaProps::of_type(type_name)));
    }
    let mut version = CustomResourceDefinitionVersion::new(name);
    if root
        .property("status")
        .is_some_and(|status| status.type_name() == "object")
    {
        version.enable_status_subresource();
    }
    version.schema.open_api_v3_schema = root;
    version
}

/// The schema of a field that has had each of `values`.
fn infer_schema(field_name: &str, values: &[&Json]) -> JsonSchemaProps {
    let values: Vec<_> = values.iter().copied().filter(|value| !value.is_null()).collect();
    let all = |test: fn(&Json) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
    if all(Json::is_object) {
        infer_object(field_name, &values)
    } else if all(Json::is_array) {
        infer_list(&values)
    } else if all(Json::is_boolean) {
        JsonSchemaProps::of_type("boolean")
    } else if all(Json::is_i64) {
        JsonSchemaProps::of_type("integer")
    } else if all(Json::is_number) {
        JsonSchemaProps::of_type("number")
    } else if all(is_time) {
        JsonSchemaProps {
            format: "date-time".into(),
            ..JsonSchemaProps::of_type("string")
        }
    } else if all(Json::is_string) {
        JsonSchemaProps::of_type("string")
    } else if all(is_int_or_string) {
        int_or_string()
    } else {
        JsonSchemaProps {
            x_preserve_unknown_fields: true,
            ..JsonSchemaProps::default()
        }
    }
}

fn infer_list(lists: &[&Json]) -> JsonSchemaProps {
    let items: Vec<_> = lists.iter().filter_map(|list| list.as_array()).flatten().collect();
    let mut item = infer_schema("", &items);
    // A field that is null is dropped, but an item that is null is refused.
    item.nullable = items.iter().any(|item| item.is_null());
    JsonSchemaProps {
        items: Some(Box::new(item)),
        ..JsonSchemaProps::of_type("array")
    }
}

/// Decides between an object with fixed fields, a map, and an object that takes anything.
fn infer_object(field_name: &str, objects: &[&Json]) -> JsonSchemaProps {
    let values: Vec<_> = entries(objects).map(|(_, value)| value).collect();
    let is_flat = values.iter().all(|value| !value.is_object() && !value.is_array());
    let has_label_like_key = entries(objects).any(|(key, _)| key.contains(['.', '/']));
    if has_label_like_key || (is_flat && MAP_FIELDS.contains(&field_name)) {
        map_of(field_name, &values)
    } else if values.is_empty() {
        JsonSchemaProps {
            x_preserve_unknown_fields: true,
            ..JsonSchemaProps::of_type("object")
        }
    } else {
        object_with_properties(objects)
    }
}

fn object_with_properties(objects: &[&Json]) -> JsonSchemaProps {
    let mut values_by_name: BTreeMap<&String, Vec<&Json>> = BTreeMap::new();
    for (name, value) in entries(objects) {
        values_by_name.entry(name).or_default().push(value);
    }
    let mut object = JsonSchemaProps::of_type("object");
    for (name, values) in values_by_name {
        object
            .properties
            .insert(name.clone(), Box::new(infer_schema(name, &values)));
    }
    object
}

fn map_of(field_name: &str, values: &[&Json]) -> JsonSchemaProps {
    let holds_quantities = matches!(field_name, "limits" | "requests");
    let value_schema = if holds_quantities && values.iter().all(|value| is_int_or_string(value)) {
        int_or_string()
    } else if values.is_empty() {
        JsonSchemaProps::of_type("string")
    } else {
        infer_schema("", values)
    };
    JsonSchemaProps {
        additional_properties: Some(JsonSchemaPropsOrBool::Schema(Box::new(value_schema))),
        ..JsonSchemaProps::of_type("object")
    }
}

fn int_or_string() -> JsonSchemaProps {
    JsonSchemaProps {
        any_of: vec![JsonSchemaProps::of_type("integer"), JsonSchemaProps::of_type("string")],
        x_int_or_string: true,
        ..JsonSchemaProps::default()
    }
}

fn entries<'a>(objects: &[&'a Json]) -> impl Iterator<Item = (&'a String, &'a Json)> {
    objects.iter().filter_map(|object| object.as_object()).flatten()
}

fn is_int_or_string(value: &Json) -> bool {
    value.is_i64() || value.is_string()
}

fn is_time(value: &Json) -> bool {
    value
        .as_str()
        .is_some_and(|text| fits(Value::Str(text), &Type::Formatted(Format::Time)))
}
