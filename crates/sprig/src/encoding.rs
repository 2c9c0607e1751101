//! Base64 and base32.

use std::sync::LazyLock;

use data_encoding::{BASE32, BASE64, Encoding};
use manifix_template::Parameter::Str;
use manifix_template::{Call, Function, Result, TextBuilder, Value};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("b64enc", &[Str], |call| encode(call, &BASE64)),
    Function::new("b32enc", &[Str], |call| encode(call, &BASE32)),
    Function::new("b64dec", &[Str], |call| decode(call, &LENIENT_BASE64, "base64")),
    Function::new("b32dec", &[Str], |call| decode(call, &lenient(&BASE32), "base32")),
];

pub(crate) static LENIENT_BASE64: LazyLock<Encoding> = LazyLock::new(|| lenient(&BASE64));

/// Go skips line breaks, and does not look at the bits that are left over.
fn lenient(encoding: &Encoding) -> Encoding {
    let mut specification = encoding.specification();
    specification.check_trailing_bits = false;
    specification.ignore = "\r\n".into();
    specification.encoding().unwrap_or_else(|_| encoding.clone())
}

/// A number that was misprinted is still wrong once it is encoded.
fn encode(call: &mut Call, encoding: &Encoding) -> Result<Value> {
    let mut output = TextBuilder::default();
    output.push_misprint(encoding.encode(call.bytes(0)), call.origin(), call.text(0).misprint());
    Ok(output.finish().into())
}

/// Sprig gives Go's complaint as the result.
fn decode(call: &mut Call, encoding: &Encoding, name: &str) -> Result<Value> {
    let encoded = call.bytes(0);
    let decoded = encoding.decode(encoded).unwrap_or_else(|error| {
        let is_foreign = |&byte: &u8| encoding.interpret_byte(byte).is_invalid();
        let position = encoded.iter().position(is_foreign).unwrap_or(error.position);
        format!("illegal {name} data at input byte {position}").into()
    });
    call.computed_text(decoded)
}
