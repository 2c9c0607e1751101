//! Brings an object to a form in which two are equal if the server holds them to be.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifix_check::{Checker, Quantity};
use manifix_schema::{Field, Format, Object, Type, TypeId};
use serde_json::{Map, Value as Json};

use super::defaults;

const BILLIONTHS_PER_THOUSANDTH: i128 = 1_000_000;
const BILLIONTHS_PER_UNIT: i128 = 1_000_000_000;

/// Drops what the server cannot tell from nothing, spells each amount in one way, and fills in the defaults.
pub(super) fn decode(checker: &Checker, ty: TypeId, value: &mut Json) {
    let schema = checker.schema();
    match (&schema[ty], value) {
        (Type::Object(object), value @ Json::Object(_)) => {
            if let Json::Object(fields) = value {
                *fields = decode_fields(checker, ty, object, std::mem::take(fields));
            }
            defaults::apply(object.name(), value, schema.version);
        }
        (&Type::List(item_type), Json::Array(items)) => {
            for item in items {
                decode(checker, item_type, item);
            }
        }
        (&Type::Map(value_type), Json::Object(entries)) => {
            entries.retain(|_, value| !value.is_null());
            for value in entries.values_mut() {
                match schema[value_type] {
                    // A list of resources is rounded up to thousandths.
                    Type::Quantity => respell_amount(value, BILLIONTHS_PER_THOUSANDTH),
                    _ => decode(checker, value_type, value),
                }
            }
        }
        (Type::Quantity, value) => respell_amount(value, 1),
        (Type::Formatted(Format::Base64), Json::String(text)) => {
            if let Ok(bytes) = BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")) {
                *text = BASE64_STANDARD.encode(bytes);
            }
        }
        _ => {}
    }
}

fn decode_fields(checker: &Checker, ty: TypeId, object: &Object, mut written: Map<String, Json>) -> Map<String, Json> {
    let mut decoded = Map::new();
    for (index, field) in object.fields.iter().enumerate() {
        let field_type = &checker.schema()[field.ty];
        let mut value = written.remove(&field.name).unwrap_or_default();
        // A struct that is no pointer is always there, and so are its defaults.
        if value.is_null() && !field.keeps_empty && matches!(field_type, Type::Object(_)) {
            value = Map::new().into();
        }
        // Up to 1.34 the server stores a device request's tolerations even while their gate is off.
        let is_stored_anyway = field.name == "tolerations" && checker.schema().version.minor() <= 34;
        if value.is_null() || (checker.is_disabled(ty, index) && !is_stored_anyway) {
            continue;
        }
        decode(checker, field.ty, &mut value);
        if !is_as_if_absent(&value, field, field_type) {
            decoded.insert(field.name.clone(), value);
        }
    }
    decoded
}

fn is_as_if_absent(value: &Json, field: &Field, ty: &Type) -> bool {
    if field.keeps_empty || field.required || *ty == Type::Any {
        return false;
    }
    match value {
        Json::Null | Json::Bool(false) => true,
        Json::Bool(true) => false,
        Json::Number(number) => number.as_i64() == Some(0),
        Json::String(text) => text.is_empty() || (*ty == Type::Quantity && text == "0"),
        Json::Array(items) => items.is_empty(),
        Json::Object(fields) => fields.is_empty(),
    }
}

/// `None` for a value that is no quantity.
pub(crate) fn amount_of(value: &Json) -> Option<Quantity> {
    match value {
        Json::String(text) => Quantity::parse(text.trim()),
        Json::Number(number) => Quantity::parse(&number.to_string()),
        _ => None,
    }
}

/// Rounds up to a multiple of `step` billionths, and writes that with the largest unit that leaves a whole number.
fn respell_amount(value: &mut Json, step: i128) {
    const UNITS: [(&str, i128); 11] = [
        ("Ti", BILLIONTHS_PER_UNIT << 40),
        ("T", BILLIONTHS_PER_UNIT * 1_000_000_000_000),
        ("Gi", BILLIONTHS_PER_UNIT << 30),
        ("G", BILLIONTHS_PER_UNIT * 1_000_000_000),
        ("Mi", BILLIONTHS_PER_UNIT << 20),
        ("M", BILLIONTHS_PER_UNIT * 1_000_000),
        ("Ki", BILLIONTHS_PER_UNIT << 10),
        ("", BILLIONTHS_PER_UNIT),
        ("m", BILLIONTHS_PER_THOUSANDTH),
        ("u", 1000),
        ("n", 1),
    ];
    let Some(Quantity(exact)) = amount_of(value) else {
        return;
    };
    let billionths = exact.saturating_add((-exact).rem_euclid(step));
    if billionths == 0 {
        *value = "0".into();
    } else if let Some((suffix, unit)) = UNITS.iter().find(|(_, unit)| billionths % unit == 0) {
        *value = format!("{}{suffix}", billionths / unit).into();
    }
}
