//! A resource's data as CEL sees it: the schema says which strings are times and which numbers are doubles.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use kube_cel::cel::{Value, functions};
use manifix_crd::JsonSchemaProps;
use serde_json::Value as Json;

pub(super) fn from_json(value: &Json, schema: &JsonSchemaProps) -> Value {
    match value {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => match number.as_i64() {
            Some(integer) if schema.type_name() != "number" => Value::Int(integer),
            _ => Value::Float(number.as_f64().unwrap_or_default()),
        },
        Json::String(text) => parse_formatted(text, &schema.format).unwrap_or_else(|| text.as_str().into()),
        Json::Array(items) => {
            let item_schema = schema.items().unwrap_or(JsonSchemaProps::empty());
            let converted: Vec<_> = items.iter().map(|item| from_json(item, item_schema)).collect();
            converted.into()
        }
        Json::Object(fields) => {
            let mut converted = HashMap::new();
            for (key, field) in fields {
                // To `has()`, a field that is null is absent.
                if field.is_null() && schema.property(key).is_some() {
                    continue;
                }
                let member = schema.member(key).unwrap_or(JsonSchemaProps::empty());
                converted.insert(key.clone(), from_json(field, member));
            }
            converted.into()
        }
    }
}

fn parse_formatted(text: &str, format: &str) -> Option<Value> {
    match format {
        "byte" => BASE64_STANDARD.decode(text).ok().map(Value::from),
        "date" => functions::timestamp(format!("{text}T00:00:00Z").into()).ok(),
        "date-time" => functions::timestamp(text.to_owned().into()).ok(),
        "duration" => functions::duration(text.to_owned().into()).ok(),
        _ => None,
    }
}
