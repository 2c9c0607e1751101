//! The places in an object where a value is, or could be.

use manifix_schema::{Schema, Type, TypeId};
use serde_json::Value;

/// Keys and indices, from the root down.
pub(super) type Path = Vec<String>;

/// A field of a type, and how many lists or maps below that field.
pub(super) type Place<'a> = (TypeId, &'a str, u8);

pub(super) struct Slot<'a> {
    /// For a map, the last key of a vacant slot is empty, and yet to be chosen.
    pub(super) path: Path,
    pub(super) ty: TypeId,
    pub(super) place: Place<'a>,
    pub(super) is_filled: bool,
    pub(super) is_map_entry: bool,
}

pub(super) fn of<'a>(schema: &'a Schema, root: TypeId, object: &Value) -> Vec<Slot<'a>> {
    let mut slots = Vec::new();
    collect(schema, root, object, &[], (root, "", 0), &mut slots);
    slots
}

fn collect<'a>(
    schema: &'a Schema,
    ty: TypeId,
    value: &Value,
    at: &[String],
    place: Place<'a>,
    out: &mut Vec<Slot<'a>>,
) {
    let ty = schema.narrow(ty, |_| !value.is_object());
    let mut visit = |key: String, child_ty, place, child: Option<&Value>| {
        let path = [at, &[key]].concat();
        let is_map_entry = matches!(schema[ty], Type::Map(_));
        out.push(Slot {
            path: path.clone(),
            ty: child_ty,
            place,
            is_filled: child.is_some(),
            is_map_entry,
        });
        if let Some(child) = child {
            collect(schema, child_ty, child, &path, place, out);
        }
    };
    let below = (place.0, place.1, place.2 + 1);
    match (&schema[ty], value) {
        (Type::Object(object), Value::Object(entries)) => {
            let is_header = |name: &str| at.is_empty() && matches!(name, "apiVersion" | "kind");
            for field in object.fields.iter().filter(|field| !is_header(&field.name)) {
                // A status is large and the server drops it, so it is filled in but not explored.
                let child = entries
                    .get(&field.name)
                    .filter(|_| !(field.unvalidated && field.name == "status"));
                visit(field.name.clone(), field.ty, (ty, &field.name, 0), child);
            }
        }
        (Type::List(item), Value::Array(items)) => {
            (0..=items.len()).for_each(|index| visit(index.to_string(), *item, below, items.get(index)));
        }
        (Type::Map(item), Value::Object(entries)) => {
            entries
                .iter()
                .for_each(|(key, child)| visit(key.clone(), *item, below, Some(child)));
            visit(String::new(), *item, below, None);
        }
        _ => {}
    }
}

/// The path of every value in `object`, each before those inside it.
pub(super) fn paths(object: &Value) -> Vec<Path> {
    let children: Vec<_> = match object {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, child)| (index.to_string(), child))
            .collect(),
        _ => Vec::new(),
    };
    let family = |(key, child): (String, &Value)| {
        [Vec::new()]
            .into_iter()
            .chain(paths(child))
            .map(move |rest| [vec![key.clone()], rest].concat())
    };
    children.into_iter().flat_map(family).collect()
}

fn pointer(path: &[String]) -> String {
    path.iter()
        .map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1")))
        .collect()
}

pub(super) fn get<'a>(object: &'a Value, path: &[String]) -> Option<&'a Value> {
    object.pointer(&pointer(path))
}

/// Sets a key, or puts an item into a list before the one that has its index.
pub(super) fn insert(object: &mut Value, path: &[String], value: Value) {
    let Some((key, parent)) = path.split_last() else { return };
    match (object.pointer_mut(&pointer(parent)), key.parse()) {
        (Some(Value::Object(entries)), _) => drop(entries.insert(key.clone(), value)),
        (Some(Value::Array(items)), Ok(index)) => items.insert(index, value),
        _ => {}
    }
}

pub(super) fn remove(object: &mut Value, path: &[String]) -> Option<Value> {
    let (key, parent) = path.split_last()?;
    match object.pointer_mut(&pointer(parent))? {
        Value::Object(entries) => entries.remove(key),
        Value::Array(items) => key
            .parse()
            .ok()
            .filter(|&index| index < items.len())
            .map(|index| items.remove(index)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_path_can_be_taken_out_and_put_back() {
        let original = json!({"a/b": [1, {"c~": 2}], "d": 3});
        assert_eq!(paths(&original).len(), 5);
        for path in paths(&original) {
            let mut object = original.clone();
            let value = remove(&mut object, &path).unwrap();
            assert_ne!(object, original);
            insert(&mut object, &path, value);
            assert_eq!(object, original);
        }
    }
}
