//! What a scalar means to kubectl, which follows YAML 1.1 as go-yaml reads it.

use crate::Value;

/// The value of `text` when it is written without quotes.
pub fn resolve_plain(text: &str) -> Value<'_> {
    // A fast path: most scalars are words that are longer than any keyword.
    if text.len() > "false".len() && text.as_bytes()[0].is_ascii_alphabetic() {
        return Value::Str(text);
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Value::Float(f64::NEG_INFINITY),
        _ => parse_number(text).unwrap_or(Value::Str(text)),
    }
}

/// `text` must not be empty.
fn parse_number(text: &str) -> Option<Value<'static>> {
    match text.as_bytes()[0] {
        b'.' => parse_float(text),
        b'0'..=b'9' | b'+' | b'-' => {
            let digits = text.replace('_', "");
            parse_integer(&digits).or_else(|| parse_float(&digits))
        }
        _ => None,
    }
}

fn parse_integer(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // `from_str_radix` would take a second sign.
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let signed = if text.starts_with('-') { -magnitude } else { magnitude };
    match i64::try_from(signed) {
        Ok(integer) => Some(Value::Int(integer)),
        Err(_) => Some(Value::Float(signed as f64)),
    }
}

fn parse_float(text: &str) -> Option<Value<'static>> {
    let number = parse_decimal(text)?;
    // kubectl sends JSON, where `1.0` is written `1`: the server takes it for an integer.
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    if is_whole {
        Some(Value::Int(number as i64))
    } else {
        Some(Value::Float(number))
    }
}

/// Reads a finite number such as `+01.5e3`, `.5` or `5.`, by way of its spelling in JSON.
///
/// `str::parse` would add a table of 10 kB to the page's first download, which has serde_json already.
fn parse_decimal(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let has_digit = !whole.is_empty() || !fraction.is_empty();
    if !has_digit || !is_digits(whole) || !is_digits(fraction) || !is_digits(exponent.trim_start_matches(['+', '-'])) {
        return None;
    }
    let whole = or_zero(whole.trim_start_matches('0'));
    let fraction = or_zero(fraction.trim_end_matches('0'));
    let magnitude: f64 = serde_json::from_str(&format!("{whole}.{fraction}e{exponent}")).ok()?;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn or_zero(digits: &str) -> &str {
    if digits.is_empty() { "0" } else { digits }
}

/// The value of a scalar with an explicit tag, or `None` if the text does not fit the tag.
pub(crate) fn resolve_tagged<'a>(text: &'a str, tag: &str) -> Option<Value<'a>> {
    let value = resolve_plain(text);
    let fits_tag = match tag.strip_prefix("tag:yaml.org,2002:") {
        Some("null") => matches!(value, Value::Null),
        Some("bool") => matches!(value, Value::Bool(_)),
        Some("int") => matches!(value, Value::Int(_)),
        Some("float") => matches!(value, Value::Int(_) | Value::Float(_)),
        _ => return Some(Value::Str(text)),
    };
    fits_tag.then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_as_the_standard_library_reads_them() {
        let pieces = [
            "0", "1", "5", "25", "000", ".", ".", "+", "-", "e1", "E-2", "e+", "e999", " ", "inf",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(0..6))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            let expected = text.parse::<f64>().ok().filter(|number| number.is_finite());
            // Without serde_json's `float_roundtrip`, the last bit of a huge or tiny number may differ.
            let rounded = |number: f64| format!("{number:.12e}");
            assert_eq!(parse_decimal(&text).map(rounded), expected.map(rounded), "{text:?}");
        }
    }
}
