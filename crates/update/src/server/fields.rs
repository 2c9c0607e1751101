//! Edits the fields of plain data. A value that is no map has no fields, and is left as it is.

use serde_json::Value as Json;

/// Sets a field, or removes it if `value` is null.
pub(super) fn set(object: &mut Json, key: &str, value: impl Into<Json>) {
    let Some(fields) = object.as_object_mut() else { return };
    match value.into() {
        Json::Null => fields.remove(key),
        value => fields.insert(key.to_owned(), value),
    };
}

/// Sets a field that is absent.
pub(super) fn fill(object: &mut Json, key: &str, value: impl Into<Json>) {
    if object[key].is_null() {
        set(object, key, value);
    }
}

/// Returns null if the field was absent.
pub(super) fn remove(object: &mut Json, key: &str) -> Json {
    let removed = object.as_object_mut().and_then(|fields| fields.remove(key));
    removed.unwrap_or_default()
}

/// Edits the map under `key`, which is made if it is absent.
pub(super) fn edit(object: &mut Json, key: &str, change: impl FnOnce(&mut Json)) {
    fill(object, key, Json::Object(Default::default()));
    if let Some(map) = object.get_mut(key) {
        change(map);
    }
}

/// The items of the list under `key`, if there is one.
pub(super) fn items_mut<'a>(object: &'a mut Json, key: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    object.get_mut(key).and_then(Json::as_array_mut).into_iter().flatten()
}
