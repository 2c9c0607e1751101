//! Which scalars the server can decode into which types.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use manifix_schema::{Format, Type};
use manifix_yaml::Value;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::quantity::Quantity;

/// Whether `value` decodes as `ty`. It does not look inside collections.
pub fn fits(value: Value, ty: &Type) -> bool {
    match (ty, value) {
        (Type::Int32 | Type::IntOrString, Value::Int(number)) => i32::try_from(number).is_ok(),
        (Type::Quantity, Value::Str(text)) => Quantity::parse(text.trim()).is_some(),
        (Type::Formatted(format), Value::Str(text)) => has_format(text, *format),
        (Type::Any, _)
        | (_, Value::Null)
        | (Type::Boolean, Value::Bool(_))
        | (Type::Int64, Value::Int(_))
        | (Type::Number | Type::Quantity, Value::Int(_) | Value::Float(_))
        | (Type::String | Type::Enum(_) | Type::IntOrString, Value::Str(_))
        | (Type::List(_), Value::List)
        | (Type::Map(_) | Type::Object(_) | Type::Resource, Value::Map) => true,
        _ => false,
    }
}

fn has_format(text: &str, format: Format) -> bool {
    match format {
        Format::Base64 => decode_base64(text).is_some(),
        Format::Time => is_time(text),
        Format::MicroTime => is_time(text) && count_fraction_digits(text) == 6,
    }
}

/// RFC 3339 as Go reads it, which is only with a capital `T` and `Z`.
fn is_time(text: &str) -> bool {
    text.contains('T') && !text.ends_with('z') && OffsetDateTime::parse(text, &Rfc3339).is_ok()
}

fn count_fraction_digits(time: &str) -> usize {
    let after_point = time.split_once('.').map_or("", |(_, rest)| rest);
    after_point.bytes().take_while(u8::is_ascii_digit).count()
}

/// Decodes as Go does, which skips line breaks and does not mind stray bits in the last group.
pub(crate) fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(text.replace(['\r', '\n'], ""))
        .ok()
}
