//! The three-way merge of `kubectl apply`.
//!
//! What the new manifest has is set. What only the last applied one had is removed. All else stays as it is stored.

use std::collections::HashMap;

use manifix_schema::{Schema, Type, TypeId};
use serde_json::{Map, Value as Json};

/// For a built-in kind of type `root`, some of whose lists are merged item by item.
pub(crate) fn strategic(schema: &Schema, root: TypeId, last_applied: &Json, new: &Json, stored: &Json) -> Json {
    let shape = Shape {
        ty: Some((schema, root)),
        ..Shape::default()
    };
    merge(shape, last_applied, new, stored)
}

/// For a custom resource, whose lists are all replaced.
pub(crate) fn plain(last_applied: &Json, new: &Json, stored: &Json) -> Json {
    merge(Shape::default(), last_applied, new, stored)
}

/// How a value is merged.
#[derive(Clone, Copy, Default)]
struct Shape<'a> {
    ty: Option<(&'a Schema, TypeId)>,
    /// For a list that is merged, the field that identifies an item. Empty if the whole item does.
    merge_key: Option<&'static str>,
    /// Whether only the keys that the new manifest has are kept. A list passes this on to its items.
    is_union: bool,
}

impl Shape<'_> {
    fn field(self, name: &str) -> Self {
        let Some((schema, id)) = self.ty else {
            return Self::default();
        };
        let Some(owner) = schema.object(id) else {
            return Self::default();
        };
        Self {
            ty: owner.field(name).map(|field| (schema, field.ty)),
            merge_key: merge_key(owner.name(), name),
            is_union: matches!(
                (owner.name(), name),
                ("DeploymentSpec", "strategy") | ("PodSpec", "volumes" | "resourceClaims")
            ),
        }
    }

    fn item(self) -> Self {
        let ty = self.ty.and_then(|(schema, id)| match schema[id] {
            Type::List(item) => Some((schema, item)),
            _ => None,
        });
        Self {
            ty,
            merge_key: None,
            is_union: self.is_union,
        }
    }
}

/// The `patchMergeKey` of a field of a Go type.
fn merge_key(owner: &str, field: &str) -> Option<&'static str> {
    Some(match (owner, field) {
        ("ObjectMeta", "finalizers") | ("NodeSpec", "podCIDRs") => "",
        ("ObjectMeta", "ownerReferences") => "uid",
        ("PodSpec", "hostAliases") => "ip",
        ("PodSpec", "topologySpreadConstraints") => "topologyKey",
        ("PodSpec", "containers" | "initContainers" | "ephemeralContainers" | "volumes" | "imagePullSecrets")
        | ("PodSpec", "resourceClaims" | "schedulingGates")
        | ("Container" | "EphemeralContainer", "env")
        | ("ServiceAccount", "secrets")
        | ("CSINodeSpec", "drivers")
        | (_, "webhooks" | "matchConditions")
        | ("ValidatingAdmissionPolicySpec", "variables") => "name",
        ("Container" | "EphemeralContainer", "ports") => "containerPort",
        ("Container" | "EphemeralContainer", "volumeMounts") => "mountPath",
        ("Container" | "EphemeralContainer", "volumeDevices") => "devicePath",
        ("ServiceSpec", "ports") => "port",
        _ => return None,
    })
}

fn merge(shape: Shape, last_applied: &Json, new: &Json, stored: &Json) -> Json {
    match (new, stored, shape.merge_key) {
        (Json::Object(new), Json::Object(stored), _) => merge_fields(shape, last_applied, new, stored).into(),
        (Json::Array(new), Json::Array(stored), Some(key)) => {
            let last_applied = last_applied.as_array().map_or(&[][..], Vec::as_slice);
            merge_items(shape.item(), key, last_applied, new, stored).into()
        }
        _ => new.clone(),
    }
}

fn merge_fields(
    shape: Shape,
    last_applied: &Json,
    new: &Map<String, Json>,
    stored: &Map<String, Json>,
) -> Map<String, Json> {
    let drops_other_keys = shape.is_union && new.values().any(|value| !value.is_null());
    let mut merged = Map::new();
    for (key, value) in stored {
        if !drops_other_keys && !new.contains_key(key) && last_applied.get(key).is_none() {
            merged.insert(key.clone(), value.clone());
        }
    }
    for (key, value) in new.iter().filter(|(_, value)| !value.is_null()) {
        let stored_value = stored.get(key).unwrap_or(&Json::Null);
        let merged_value = merge(shape.field(key), &last_applied[key], value, stored_value);
        merged.insert(key.clone(), merged_value);
    }
    merged
}

fn merge_items(shape: Shape, key: &str, last_applied: &[Json], new: &[Json], stored: &[Json]) -> Vec<Json> {
    let last_positions = positions(last_applied, key);
    let new_positions = positions(new, key);
    let stored_positions = positions(stored, key);
    // With a key twice, such as one port for TCP and for UDP, kubectl pairs the items by chance.
    if new_positions.len() < new.len() || stored_positions.len() < stored.len() {
        let is_unchanged = last_applied == new || last_applied.is_empty();
        return if is_unchanged { stored } else { new }.to_vec();
    }

    let is_from_elsewhere = |(_, item): &(usize, &Json)| {
        let id = id_of(item, key);
        !new_positions.contains_key(id) && !last_positions.contains_key(id)
    };
    let mut from_elsewhere = stored.iter().enumerate().filter(is_from_elsewhere).peekable();
    let mut merged = Vec::new();
    for item in new {
        let id = id_of(item, key);
        let Some(&position) = stored_positions.get(id) else {
            merged.push(item.clone());
            continue;
        };
        // An item that no manifest has stays ahead of those that it was ahead of.
        while let Some((_, other)) = from_elsewhere.next_if(|&(index, _)| index < position) {
            merged.push(other.clone());
        }
        let last_item = last_positions
            .get(id)
            .map_or(&Json::Null, |&index| &last_applied[index]);
        merged.push(merge(shape, last_item, item, &stored[position]));
    }
    merged.extend(from_elsewhere.map(|(_, other)| other.clone()));
    merged
}

fn id_of<'a>(item: &'a Json, key: &str) -> &'a Json {
    if key.is_empty() { item } else { &item[key] }
}

/// The index of each item, by what identifies it.
fn positions<'a>(items: &'a [Json], key: &str) -> HashMap<&'a Json, usize> {
    let indexed = items.iter().enumerate();
    indexed.map(|(index, item)| (id_of(item, key), index)).collect()
}
