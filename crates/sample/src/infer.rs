//! The narrowest CRD that takes every sample. It makes nothing required and sets no limit: samples cannot show those.

use std::collections::BTreeMap;

use manifix_check::fits;
use manifix_schema::{Format, Type};
use manifix_yaml::Value;
use serde_json::{Map, Value as Json, json};

/// Maps whose keys are the user's own, whatever the samples happen to hold.
const FREE_FORM: [&str; 7] = [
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
pub fn infer(samples: &[Json], group: Option<&str>) -> Result<Vec<Json>, (usize, InferError)> {
    let mut kinds = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for (index, sample) in samples.iter().enumerate() {
        let header = |name: &str| {
            sample[name]
                .as_str()
                .filter(|text| !text.is_empty())
                .ok_or((index, InferError::NoKind))
        };
        let (api_version, kind) = (header("apiVersion")?, header("kind")?);
        let (own_group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let group = Some(group.unwrap_or(own_group)).filter(|group| is_free(group));
        let versions = kinds
            .entry((group.ok_or((index, InferError::BuiltInGroup))?, kind))
            .or_default();
        versions.entry(version).or_default().push(sample);
    }
    Ok(kinds
        .into_iter()
        .map(|((group, kind), versions)| definition(group, kind, &versions))
        .collect())
}

fn is_free(group: &str) -> bool {
    group.contains('.')
        && ![".k8s.io", ".kubernetes.io"]
            .iter()
            .any(|reserved| format!(".{group}").ends_with(reserved))
}

fn definition(group: &str, kind: &str, versions: &BTreeMap<&str, Vec<&Json>>) -> Json {
    let plural = manifix_crdgen::plural(kind);
    let stored = versions
        .keys()
        .max_by_key(|name| (!name.contains("alpha"), !name.contains("beta"), name.len()));
    let version = |(name, samples): (&&str, &Vec<&Json>)| {
        let mut fields = properties(samples);
        fields.extend(
            [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")]
                .map(|(name, ty)| (name.into(), json!({"type": ty}))),
        );
        let has_status = fields.get("status").is_some_and(|status| status["type"] == "object");
        let mut version = json!({
            "name": name,
            "served": true,
            "storage": Some(name) == stored,
            "schema": {"openAPIV3Schema": {"type": "object", "properties": fields}},
        });
        if has_status {
            version["subresources"] = json!({"status": {}});
        }
        version
    };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": kind, "listKind": format!("{kind}List"), "plural": plural, "singular": kind.to_lowercase()},
            "scope": "Namespaced",
            "versions": versions.iter().map(version).collect::<Json>(),
        },
    })
}

fn properties(maps: &[&Json]) -> Map<String, Json> {
    let mut seen = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in maps.iter().filter_map(|map| map.as_object()).flatten() {
        seen.entry(name).or_default().push(value);
    }
    seen.into_iter()
        .map(|(name, values)| (name.clone(), schema(name, &values)))
        .collect()
}

/// The schema of a field that has had each of `values`.
fn schema(name: &str, values: &[&Json]) -> Json {
    let values: Vec<_> = values.iter().copied().filter(|value| !value.is_null()).collect();
    let all = |test: fn(&Json) -> bool| values.iter().all(|value| test(value));
    let is_time = |value: &Json| {
        value
            .as_str()
            .is_some_and(|text| fits(Value::Str(text), &Type::Formatted(Format::Time)))
    };
    match values.first() {
        Some(_) if all(Json::is_object) => object(name, &values),
        Some(_) if all(Json::is_array) => {
            let items: Vec<_> = values.iter().filter_map(|list| list.as_array()).flatten().collect();
            let mut item = schema("", &items);
            // A field that is null is dropped, but an item that is null is refused.
            if items.iter().any(|item| item.is_null()) {
                item["nullable"] = true.into();
            }
            json!({"type": "array", "items": item})
        }
        Some(_) if all(Json::is_boolean) => json!({"type": "boolean"}),
        Some(_) if all(Json::is_i64) => json!({"type": "integer"}),
        Some(_) if all(Json::is_number) => json!({"type": "number"}),
        Some(_) if all(is_time) => json!({"type": "string", "format": "date-time"}),
        Some(_) if all(Json::is_string) => json!({"type": "string"}),
        Some(_) if all(|value| value.is_i64() || value.is_string()) => int_or_string(),
        _ => json!({"x-kubernetes-preserve-unknown-fields": true}),
    }
}

fn object(name: &str, maps: &[&Json]) -> Json {
    let entries = || maps.iter().filter_map(|map| map.as_object()).flatten();
    if entries().next().is_none() && !FREE_FORM.contains(&name) {
        return json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    }
    let is_flat = entries().all(|(_, value)| !value.is_object() && !value.is_array());
    let is_free_form = (is_flat && FREE_FORM.contains(&name)) || entries().any(|(key, _)| key.contains(['.', '/']));
    if !is_free_form {
        return json!({"type": "object", "properties": properties(maps)});
    }
    let values: Vec<_> = entries().map(|(_, value)| value).collect();
    let value = match name {
        "limits" | "requests" if values.iter().all(|value| value.is_i64() || value.is_string()) => int_or_string(),
        _ if values.is_empty() => json!({"type": "string"}),
        _ => schema("", &values),
    };
    json!({"type": "object", "additionalProperties": value})
}

fn int_or_string() -> Json {
    json!({"anyOf": [{"type": "integer"}, {"type": "string"}], "x-kubernetes-int-or-string": true})
}
