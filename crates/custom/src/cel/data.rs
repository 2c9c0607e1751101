//! A resource's data as CEL sees it: the schema says which strings are times and which numbers are doubles.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube_cel::cel::{Value, functions};
use serde_json::Value as Json;

use crate::Props;

pub(super) fn convert(value: &Json, props: Props) -> Value {
    let any = Props(&Json::Null);
    match value {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => match number.as_i64().filter(|_| props.text("type") != "number") {
            Some(whole) => Value::Int(whole),
            None => Value::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => formatted(text, props.text("format")).unwrap_or_else(|| text.as_str().into()),
        Json::Array(items) => items
            .iter()
            .map(|item| convert(item, props.items().unwrap_or(any)))
            .collect::<Vec<_>>()
            .into(),
        Json::Object(entries) => {
            // To `has()`, a field that is null is absent.
            let present = entries
                .iter()
                .filter(|(key, value)| !value.is_null() || props.property(key).is_none());
            let converted = present.map(|(key, value)| (key.clone(), convert(value, props.member(key).unwrap_or(any))));
            converted.collect::<HashMap<_, _>>().into()
        }
    }
}

fn formatted(text: &str, format: &str) -> Option<Value> {
    match format {
        "byte" => BASE64_STANDARD.decode(text).ok().map(Value::from),
        "date" => functions::timestamp(format!("{text}T00:00:00Z").into()).ok(),
        "date-time" => functions::timestamp(text.to_owned().into()).ok(),
        "duration" => functions::duration(text.to_owned().into()).ok(),
        _ => None,
    }
}
