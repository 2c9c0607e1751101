//! The functions that are named like a type, and convert a value to it.

use super::{Outcome, time};
use crate::Value::{self, Bool, Bytes, Double, Duration, Int, Timestamp, Uint};
use crate::error::Failure;

const NANOS_PER_SECOND: f64 = 1e9;

pub(crate) fn call(function: &str, value: &Value) -> Option<Outcome> {
    let converted = match (function, value) {
        ("type", _) => Some(Value::Type(value.type_name().into())),
        ("dyn", _)
        | ("bool", Bool(_))
        | ("bytes", Bytes(_))
        | ("double", Double(_))
        | ("duration", Duration(_))
        | ("int", Int(_))
        | ("string", Value::String(_))
        | ("timestamp", Timestamp(_))
        | ("uint", Uint(_)) => Some(value.clone()),

        ("bool", Value::String(text)) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(Bool(true)),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(Bool(false)),
            _ => None,
        },
        ("bytes", Value::String(text)) => Some(Bytes(text.as_bytes().into())),
        ("double", &Int(number)) => Some(Double(number as f64)),
        ("double", &Uint(number)) => Some(Double(number as f64)),
        // Go also reads hexadecimal numbers with an exponent, such as `0x1p-2`.
        ("double", Value::String(text))
            if text.contains(['x', 'X']) && text.contains(['p', 'P']) && text.contains('0') =>
        {
            return Some(Err(Failure::Unsupported));
        }
        ("double", Value::String(text)) => parse_double(text).map(Double),
        ("duration", Value::String(text)) => time::parse_duration(text).map(Duration),
        ("int", &Uint(number)) => number.try_into().ok().map(Int),
        ("int", &Double(number)) => (number.abs() < i64::MAX as f64).then_some(Int(number as i64)),
        ("int", Value::String(text)) => text.parse().ok().map(Int),
        ("int", &Duration(nanos)) => Some(Int(nanos)),
        ("int", Timestamp(at)) => Some(Int(at.timestamp())),
        ("uint", &Int(number)) => number.try_into().ok().map(Uint),
        ("uint", &Double(number)) => (0.0..u64::MAX as f64).contains(&number).then_some(Uint(number as u64)),
        ("uint", Value::String(text)) => text.parse().ok().filter(|_| !text.starts_with('+')).map(Uint),
        ("string", Bytes(bytes)) => str::from_utf8(bytes).ok().map(Value::string),
        ("string", _) => Some(Value::string(&to_text(value)?)),
        ("timestamp", &Int(seconds)) => time::from_unix(seconds),
        ("timestamp", Value::String(text)) => time::parse_timestamp(text).map(Timestamp),
        _ => return None,
    };
    Some(converted.ok_or_else(|| Failure::bad_argument(function)))
}

/// What `string()` gives. `None` for a value that it does not take.
pub(super) fn to_text(value: &Value) -> Option<String> {
    Some(match value {
        Bool(flag) => flag.to_string(),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => double_to_text(*number),
        Value::String(text) => text.to_string(),
        Bytes(bytes) => str::from_utf8(bytes).ok()?.to_owned(),
        Duration(nanos) => format!("{}s", *nanos as f64 / NANOS_PER_SECOND),
        Timestamp(at) => time::timestamp_to_text(at),
        Value::Ip(address) => address.to_string(),
        Value::Cidr(cidr) => cidr.to_string(),
        _ => return None,
    })
}

/// As Go's `%g`.
fn double_to_text(number: f64) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned();
    }
    let scientific = format!("{number:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>() {
        Ok(exponent) if !(-4..6).contains(&exponent) => format!("{mantissa}e{exponent:+03}"),
        _ => number.to_string(),
    }
}

/// Go allows an underscore between two digits, and refuses a number that is too large to be finite.
fn parse_double(text: &str) -> Option<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut underscores = text.match_indices('_');
    if !underscores.all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit)) {
        return None;
    }
    let number: f64 = text.replace('_', "").parse().ok()?;
    (number.is_finite() || !text.contains(is_digit)).then_some(number)
}
