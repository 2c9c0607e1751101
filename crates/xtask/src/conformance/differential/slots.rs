//! The places in an object where a value is, or could be.

use manifix_schema::{Schema, Type, TypeId};
use serde_json::Value;

/// Keys and indices, from the root down.
pub(super) type Path = Vec<String>;

/// A place in the schema: a field of a type, or the items or values that are nested in that field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FieldRef<'a> {
    owner: TypeId,
    pub(super) name: &'a str,
    /// How many lists or maps below the field.
    pub(super) nesting: u8,
}

#[derive(Clone)]
pub(super) struct Slot<'a> {
    /// For a map, the last key of a vacant slot is empty, and yet to be chosen.
    pub(super) path: Path,
    pub(super) ty: TypeId,
    pub(super) field: FieldRef<'a>,
    pub(super) is_filled: bool,
    pub(super) is_map_entry: bool,
}

/// The slots of `object`, each before those inside it.
pub(super) fn of<'a>(schema: &'a Schema, root: TypeId, object: &Value) -> Vec<Slot<'a>> {
    let whole = Slot {
        path: Path::new(),
        ty: root,
        field: FieldRef {
            owner: root,
            name: "",
            nesting: 0,
        },
        is_filled: true,
        is_map_entry: false,
    };
    let mut slots = Vec::new();
    collect(schema, &whole, object, &mut slots);
    slots
}

/// Adds the slots inside `value`, which fills `parent`.
fn collect<'a>(schema: &'a Schema, parent: &Slot<'a>, value: &Value, slots: &mut Vec<Slot<'a>>) {
    let parent_ty = schema.narrow(parent.ty, |_| !value.is_object());
    let mut visit = |key: String, ty, field, child: Option<&Value>| {
        let mut path = parent.path.clone();
        path.push(key);
        let is_map_entry = matches!(schema[parent_ty], Type::Map(_));
        let slot = Slot {
            path,
            ty,
            field,
            is_filled: child.is_some(),
            is_map_entry,
        };
        slots.push(slot.clone());
        if let Some(child) = child {
            collect(schema, &slot, child, slots);
        }
    };
    let nested = FieldRef {
        nesting: parent.field.nesting + 1,
        ..parent.field
    };
    match (&schema[parent_ty], value) {
        (Type::Object(object), Value::Object(entries)) => {
            for field in &object.fields {
                let name = field.name.as_str();
                if parent.path.is_empty() && matches!(name, "apiVersion" | "kind") {
                    continue;
                }
                // A status is large and the server drops it, so it is filled in but not explored.
                let is_status = field.unvalidated && name == "status";
                let child = if is_status { None } else { entries.get(name) };
                visit(
                    name.to_owned(),
                    field.ty,
                    FieldRef {
                        owner: parent_ty,
                        name,
                        nesting: 0,
                    },
                    child,
                );
            }
        }
        (Type::List(item_ty), Value::Array(items)) => {
            for (index, item) in items.iter().enumerate() {
                visit(index.to_string(), *item_ty, nested, Some(item));
            }
            visit(items.len().to_string(), *item_ty, nested, None);
        }
        (Type::Map(value_ty), Value::Object(entries)) => {
            for (key, child) in entries {
                visit(key.clone(), *value_ty, nested, Some(child));
            }
            visit(String::new(), *value_ty, nested, None);
        }
        _ => {}
    }
}

/// The path of every value in `object`, each before those inside it.
pub(super) fn paths(object: &Value) -> Vec<Path> {
    let children: Vec<(String, &Value)> = match object {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, child)| (index.to_string(), child))
            .collect(),
        _ => Vec::new(),
    };
    let mut all = Vec::new();
    for (key, child) in children {
        all.push(vec![key.clone()]);
        for mut path in paths(child) {
            path.insert(0, key.clone());
            all.push(path);
        }
    }
    all
}

/// The path as a JSON pointer.
fn pointer(path: &[String]) -> String {
    let escape = |key: &str| key.replace('~', "~0").replace('/', "~1");
    path.iter().map(|key| format!("/{}", escape(key))).collect()
}

pub(super) fn get<'a>(object: &'a Value, path: &[String]) -> Option<&'a Value> {
    object.pointer(&pointer(path))
}

/// Sets a key, or puts an item into a list before the one that has its index.
pub(super) fn insert(object: &mut Value, path: &[String], value: Value) {
    let Some((key, parent)) = path.split_last() else { return };
    match (object.pointer_mut(&pointer(parent)), key.parse()) {
        (Some(Value::Object(entries)), _) => {
            entries.insert(key.clone(), value);
        }
        (Some(Value::Array(items)), Ok(index)) => items.insert(index, value),
        _ => {}
    }
}

pub(super) fn remove(object: &mut Value, path: &[String]) -> Option<Value> {
    let (key, parent) = path.split_last()?;
    match object.pointer_mut(&pointer(parent))? {
        Value::Object(entries) => entries.remove(key),
        Value::Array(items) => match key.parse() {
            Ok(index) if index < items.len() => Some(items.remove(index)),
            _ => None,
        },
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
