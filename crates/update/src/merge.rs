//! The three-way merge of `kubectl apply`.
//!
//! What the new manifest has is set. What only the last applied one had is removed. All else stays as it is stored.

use std::collections::HashMap;

use manifix_schema::{Schema, Type, TypeId};
use serde_json::{Map, Value as Json};

use crate::path::Path;

/// For a built-in kind of type `root`, some of whose lists are merged item by item.
pub(crate) fn strategic(schema: &Schema, root: TypeId, last_applied: &Json, new: &Json, stored: &Json) -> Json {
    merge(Shape::of(schema, root), last_applied, new, stored)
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

impl<'a> Shape<'a> {
    fn of(schema: &'a Schema, root: TypeId) -> Self {
        Self {
            ty: Some((schema, root)),
            ..Self::default()
        }
    }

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

    let mut from_elsewhere = Vec::new();
    for (index, id) in ids(stored, key).into_iter().enumerate() {
        if !new_positions.contains_key(&id) && !last_positions.contains_key(&id) {
            from_elsewhere.push(index);
        }
    }
    let mut from_elsewhere = from_elsewhere.into_iter().peekable();
    let mut merged = Vec::new();
    for (item, id) in new.iter().zip(ids(new, key)) {
        let Some(&position) = stored_positions.get(&id) else {
            merged.push(item.clone());
            continue;
        };
        // An item that no manifest has stays ahead of those that it was ahead of.
        while let Some(index) = from_elsewhere.next_if(|&index| index < position) {
            merged.push(stored[index].clone());
        }
        let last_item = last_positions
            .get(&id)
            .map_or(&Json::Null, |&index| &last_applied[index]);
        merged.push(merge(shape, last_item, item, &stored[position]));
    }
    merged.extend(from_elsewhere.map(|index| stored[index].clone()));
    merged
}

/// What identifies an item of a merged list.
#[derive(PartialEq, Eq, Hash)]
struct ItemId<'a> {
    key: &'a Json,
    /// How many items before it have the same key, as one port for TCP and for UDP has.
    repetition: usize,
}

fn ids<'a>(items: &'a [Json], key: &str) -> Vec<ItemId<'a>> {
    let mut counts: HashMap<&Json, usize> = HashMap::new();
    let mut ids = Vec::new();
    for item in items {
        let key = if key.is_empty() { item } else { &item[key] };
        let count = counts.entry(key).or_default();
        ids.push(ItemId {
            key,
            repetition: *count,
        });
        *count += 1;
    }
    ids
}

fn positions<'a>(items: &'a [Json], key: &str) -> HashMap<ItemId<'a>, usize> {
    ids(items, key).into_iter().zip(0..).collect()
}

/// An item that kubectl cannot merge, because it lacks the field that identifies it.
pub(crate) struct KeylessItem {
    pub(crate) list: Path,
    pub(crate) key: &'static str,
}

/// The first in a list that both `new` and `stored` have.
pub(crate) fn keyless_item(schema: &Schema, root: TypeId, new: &Json, stored: &Json) -> Option<KeylessItem> {
    find_keyless(Shape::of(schema, root), &Path::default(), new, stored)
}

fn find_keyless(shape: Shape, path: &Path, new: &Json, stored: &Json) -> Option<KeylessItem> {
    match (new, stored, shape.merge_key) {
        (Json::Object(fields), Json::Object(_), _) if shape.ty.is_some() => fields
            .iter()
            .find_map(|(name, value)| find_keyless(shape.field(name), &path.key(name), value, &stored[name])),
        (Json::Array(new), Json::Array(stored), Some(key)) if !key.is_empty() && !new.is_empty() => {
            if new.iter().chain(stored).any(|item| item[key].is_null()) {
                return Some(KeylessItem {
                    list: path.clone(),
                    key,
                });
            }
            let stored_positions = positions(stored, key);
            ids(new, key).into_iter().enumerate().find_map(|(index, id)| {
                let stored_item = &stored[*stored_positions.get(&id)?];
                find_keyless(shape.item(), &path.item(index, &new[index]), &new[index], stored_item)
            })
        }
        _ => None,
    }
}
