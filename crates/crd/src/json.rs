//! Reads JSON leniently, so that a value of the wrong type counts as absent, and writes the model back as JSON.

use serde::Serialize;
use serde_json::Value;

pub(crate) fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(crate) fn optional_string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// Items that are not strings are left out.
pub(crate) fn strings(value: &Value) -> Vec<String> {
    items(value).filter_map(optional_string).collect()
}

pub(crate) fn flag(value: &Value) -> bool {
    value.as_bool().unwrap_or_default()
}

pub(crate) fn non_null(value: &Value) -> Option<Value> {
    if value.is_null() { None } else { Some(value.clone()) }
}

pub(crate) fn object<T>(value: &Value, read: fn(&Value) -> T) -> Option<T> {
    value.is_object().then(|| read(value))
}

/// A malformed item reads as an empty one, so that the others keep their indexes.
pub(crate) fn list<T>(value: &Value, read: fn(&Value) -> T) -> Vec<T> {
    items(value).map(read).collect()
}

pub(crate) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Whether a field is absent, and so is not written.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn write(model: &impl Serialize) -> Value {
    serde_json::to_value(model).expect("every key in the model is a string")
}
