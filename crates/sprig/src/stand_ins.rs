//! Fixed results for the random functions. Each has the shape and about the length of the real thing, but spells
//! `fake` over and over, so that no program takes it for a key and no reader for a password.

use manifix_template::Parameter::{Int, List, Named, Str};
use manifix_template::{Call, Data, Entry, Failure, Field, Function, IntType, Map, Result, Shape, Text, Type, Value};

use crate::encoding::LENIENT_BASE64;
use crate::strings::size;

const SIGNER: manifix_template::Parameter = Named("sprig.certificate");

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("randAlphaNum", &[Int], |call| random(call, "fake")),
    Function::new("randAlpha", &[Int], |call| random(call, "fake")),
    Function::new("randAscii", &[Int], |call| random(call, "fake")),
    Function::new("randNumeric", &[Int], |call| random(call, "1234567890")),
    Function::new("randBytes", &[Int], random_bytes),
    Function::new("randInt", &[Int, Int], random_integer),
    Function::new("shuffle", &[Str], |call| stand_in(call, call.bytes(0))),
    Function::new("uuidv4", &[], |call| {
        stand_in(call, "00000000-0000-4000-8000-000000000000")
    }),
    Function::new("bcrypt", &[Str], |call| stand_in(call, bcrypt())),
    Function::new("htpasswd", &[Str, Str], htpasswd),
    Function::new("genPrivateKey", &[Str], private_key),
    Function::new("genCA", &[Str, Int], generate),
    Function::new("genCAWithKey", &[Str, Int, Str], generate_with_key),
    Function::new("genSelfSignedCert", &[Str, List, List, Int], generate),
    Function::new(
        "genSelfSignedCertWithKey",
        &[Str, List, List, Int, Str],
        generate_with_key,
    ),
    Function::new("genSignedCert", &[Str, List, List, Int, SIGNER], generate),
    Function::new(
        "genSignedCertWithKey",
        &[Str, List, List, Int, SIGNER, Str],
        generate_with_key,
    ),
    Function::new("buildCustomCert", &[Str, Str], custom_certificate),
];

static CERTIFICATE: Type = Type::new(
    "sprig.certificate",
    Shape::Struct {
        fields: &[Field::new("Cert", Some("Cert")), Field::new("Key", Some("Key"))],
        stringer: None,
    },
);

fn stand_in(call: &mut Call, bytes: impl AsRef<[u8]>) -> Result<Value> {
    Ok(Text::new(bytes, call.stand_in_origin()).into())
}

fn filler(word: &str, length: usize) -> String {
    word.chars().cycle().take(length).collect()
}

fn random(call: &mut Call, word: &str) -> Result<Value> {
    let length = if call.int(0) < 0 { 0 } else { size(call, 0)? };
    stand_in(call, filler(word, length))
}

fn random_bytes(call: &mut Call) -> Result<Value> {
    stand_in(
        call,
        data_encoding::BASE64.encode(filler("fake", size(call, 0)?).as_bytes()),
    )
}

fn random_integer(call: &mut Call) -> Result<Value> {
    if call.int(1) <= call.int(0) {
        return Err(call.failure(Failure::OutOfRange(call.int(1))));
    }
    Ok(Value::new(Data::Int(call.int(0), IntType::Int), call.stand_in_origin()))
}

fn bcrypt() -> String {
    format!("$2a$10${}", filler("fake", 53))
}

fn htpasswd(call: &mut Call) -> Result<Value> {
    match call.str(0) {
        user if user.contains(':') => call.computed_text(format!("invalid username: {user}")),
        user => stand_in(call, format!("{user}:{}", bcrypt())),
    }
}

fn pem(label: &str, line_count: usize) -> String {
    let body = format!("{}\n", filler("FAKE", 64)).repeat(line_count);
    format!("-----BEGIN {label}-----\n{body}-----END {label}-----\n")
}

fn private_key(call: &mut Call) -> Result<Value> {
    let key = match &*call.str(0) {
        "" | "rsa" => pem("RSA PRIVATE KEY", 49),
        "dsa" => pem("DSA PRIVATE KEY", 18),
        "ecdsa" => pem("EC PRIVATE KEY", 3),
        "ed25519" => pem("PRIVATE KEY", 1),
        other => return call.computed_text(format!("Unknown type {other}")),
    };
    stand_in(call, key)
}

fn certificate(certificate: Value, key: Value) -> Result<Value> {
    Ok(Map::new(
        &CERTIFICATE,
        vec![Entry::new("Cert", certificate), Entry::new("Key", key)],
    )
    .into())
}

fn generate(call: &mut Call) -> Result<Value> {
    certificate(
        stand_in(call, pem("CERTIFICATE", 17))?,
        stand_in(call, pem("RSA PRIVATE KEY", 25))?,
    )
}

fn generate_with_key(call: &mut Call) -> Result<Value> {
    let key = call.value(call.arguments.len() - 1);
    if !is_pem(call.bytes(call.arguments.len() - 1)) {
        return Err(call.unsupported("a private key in PEM form", key));
    }
    certificate(stand_in(call, pem("CERTIFICATE", 17))?, key.clone())
}

/// It does not parse what is inside, which may well be a stand-in.
fn is_pem(bytes: &[u8]) -> bool {
    memchr::memmem::find(bytes, b"-----BEGIN ").is_some()
}

fn custom_certificate(call: &mut Call) -> Result<Value> {
    let mut decode = |index: usize| {
        let decoded = LENIENT_BASE64
            .decode(call.bytes(index))
            .ok()
            .filter(|decoded| is_pem(decoded));
        let decoded = decoded.ok_or_else(|| call.unsupported("PEM text in base64", call.value(index)))?;
        Result::Ok(Value::from(Text::new(
            decoded,
            call.origin_from(&call.arguments[index..=index]),
        )))
    };
    certificate(decode(0)?, decode(1)?)
}
