//! What a scalar means to kubectl, which follows YAML 1.1 as go-yaml reads it.

use crate::Value;

/// The value of `text` when it is written without quotes.
pub fn resolve_plain(text: &str) -> Value<'_> {
    // Most scalars are words that are longer than any of the special ones.
    if text.len() > 5 && text.as_bytes()[0].is_ascii_alphabetic() {
        return Value::Str(text);
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Value::Float(f64::NEG_INFINITY),
        _ => number(text).unwrap_or(Value::Str(text)),
    }
}

fn number(text: &str) -> Option<Value<'static>> {
    match text.as_bytes()[0] {
        b'.' => float(text),
        b'0'..=b'9' | b'+' | b'-' => {
            let digits = text.replace('_', "");
            integer(&digits).or_else(|| float(&digits))
        }
        _ => None,
    }
}

fn integer(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let signed = if text.starts_with('-') { -magnitude } else { magnitude };
    Some(i64::try_from(signed).map_or(Value::Float(signed as f64), Value::Int))
}

fn float(text: &str) -> Option<Value<'static>> {
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    // kubectl sends JSON, where `1.0` is written `1`: the server takes it for an integer.
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    Some(if is_whole {
        Value::Int(number as i64)
    } else {
        Value::Float(number)
    })
}

/// The value of a scalar with an explicit tag, or `None` if the text does not fit the tag.
pub(crate) fn resolve_tagged<'a>(text: &'a str, tag: &str) -> Option<Value<'a>> {
    match (tag.strip_prefix("tag:yaml.org,2002:"), resolve_plain(text)) {
        (Some("null"), value @ Value::Null)
        | (Some("bool"), value @ Value::Bool(_))
        | (Some("int" | "float"), value @ Value::Int(_))
        | (Some("float"), value @ Value::Float(_)) => Some(value),
        (Some("null" | "bool" | "int" | "float"), _) => None,
        _ => Some(Value::Str(text)),
    }
}
