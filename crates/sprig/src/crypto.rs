//! Hashes, and the cryptography whose results are not random.

use aes::Aes256;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use data_encoding::{BASE64, HEXLOWER};
use hmac::{Hmac, Mac};
use manifix_template::Parameter::{Str, Uint32};
use manifix_template::{Call, Function, Result, Text, Value};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::encoding::LENIENT_BASE64;

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("sha1sum", &[Str], hash::<Sha1>),
    Function::new("sha256sum", &[Str], hash::<Sha256>),
    Function::new("sha512sum", &[Str], hash::<Sha512>),
    Function::new("adler32sum", &[Str], |call| {
        call.computed_text(adler2::adler32_slice(call.bytes(0)).to_string())
    }),
    Function::new("encryptAES", &[Str, Str], encrypt),
    Function::new("decryptAES", &[Str, Str], decrypt),
    Function::new("derivePassword", &[Uint32, Str, Str, Str, Str], derive_password),
];

const BLOCK_BYTES: usize = 16;

fn hash<Algorithm: Digest>(call: &mut Call) -> Result<Value> {
    let text = call.text(0);
    call.budget().spend(text.steps())?;
    call.computed_text(HEXLOWER.encode(&Algorithm::digest(text.bytes())))
}

/// The key is the password, cut or filled with zeros.
fn cipher(password: &[u8]) -> Aes256 {
    let key: [u8; 32] = std::array::from_fn(|index| password.get(index).copied().unwrap_or(0));
    Aes256::new(&key.into())
}

fn xor(a: &[u8], b: &[u8]) -> [u8; BLOCK_BYTES] {
    std::array::from_fn(|index| a[index] ^ b[index])
}

/// CBC, with a fixed stand-in for the random first block, so that `decryptAES` still undoes it.
fn encrypt(call: &mut Call) -> Result<Value> {
    if call.text(1).is_empty() {
        return Ok("".into());
    }
    let cipher = cipher(call.bytes(0));
    let mut padded = call.bytes(1).to_vec();
    let padding = BLOCK_BYTES - padded.len() % BLOCK_BYTES;
    padded.resize(padded.len() + padding, padding as u8);
    let mut encrypted = b"FAKEFAKEFAKEFAKE".to_vec();
    for plain in padded.chunks(BLOCK_BYTES) {
        let mut block = xor(plain, &encrypted[encrypted.len() - BLOCK_BYTES..]).into();
        cipher.encrypt_block(&mut block);
        encrypted.extend_from_slice(&block);
    }
    Ok(Text::new(BASE64.encode(&encrypted), call.stand_in_origin()).into())
}

fn decrypt(call: &mut Call) -> Result<Value> {
    if call.text(1).is_empty() {
        return Ok("".into());
    }
    let plain = LENIENT_BASE64
        .decode(call.bytes(1))
        .ok()
        .and_then(|bytes| decrypted(call.bytes(0), &bytes));
    let plain = plain.ok_or_else(|| call.malformed("what `encryptAES` gives for this password", 1))?;
    call.computed_text(plain)
}

fn decrypted(password: &[u8], encrypted: &[u8]) -> Option<Vec<u8>> {
    let (blocks, []) = encrypted.as_chunks::<BLOCK_BYTES>() else {
        return None;
    };
    let cipher = cipher(password);
    let mut plain = Vec::new();
    for [before, encrypted] in blocks.array_windows() {
        let mut block = (*encrypted).into();
        cipher.decrypt_block(&mut block);
        plain.extend(xor(&block, before));
    }
    plain.truncate(plain.len().checked_sub(usize::from(*plain.last()?))?);
    Some(plain)
}

/// The Master Password algorithm.
fn derive_password(call: &mut Call) -> Result<Value> {
    /// Its key derivation is slow by design, so a template may ask for only a few.
    const STEPS: usize = 400_000;
    let Some(patterns) = password_patterns(&call.str(1)) else {
        return call.computed_text(format!("cannot find password template {}", call.str(1)));
    };
    call.budget().spend(STEPS)?;
    let seed = password_seed(call).ok_or_else(|| call.unsupported("a password", call.value(2)))?;
    let patterns = Vec::from_iter(patterns.split(' '));
    let pattern = patterns[usize::from(seed[0]) % patterns.len()];
    let pick = |(class, &byte): (char, &u8)| {
        let choices = password_characters(class).as_bytes();
        choices[usize::from(byte) % choices.len()]
    };
    call.computed_text(Vec::from_iter(pattern.chars().zip(&seed[1..]).map(pick)))
}

fn password_seed(call: &Call) -> Option<Vec<u8>> {
    let scoped = |name: &[u8]| {
        [
            &b"com.lyndir.masterpassword"[..],
            &(name.len() as u32).to_be_bytes(),
            name,
        ]
        .concat()
    };
    let mut key = [0; 64];
    scrypt::scrypt(
        call.bytes(2),
        &scoped(call.bytes(3)),
        &scrypt::Params::new(15, 8, 2).ok()?,
        &mut key,
    )
    .ok()?;
    let mut mac = Hmac::<Sha256>::new_from_slice(&key).ok()?;
    mac.update(&scoped(call.bytes(4)));
    mac.update(&(call.int(0) as u32).to_be_bytes());
    Some(mac.finalize().into_bytes().to_vec())
}

fn password_patterns(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "maximum" => "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
        "long" => {
            "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv CvccCvcvCvcvno CvcvnoCvccCvcv \
             CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc CvcvCvcvnoCvcc CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv \
             CvccCvccCvcvno CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno"
        }
        "medium" => "CvcnoCvc CvcCvcno",
        "short" => "Cvcn",
        "basic" => "aaanaaan aannaaan aaannaaa",
        "pin" => "nnnn",
        _ => return None,
    })
}

fn password_characters(class: char) -> &'static str {
    match class {
        'C' => "BCDFGHJKLMNPQRSTVWXYZ",
        'v' => "aeiou",
        'c' => "bcdfghjklmnpqrstvwxyz",
        'a' => "AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz",
        'n' => "0123456789",
        'o' => "@&%?,=[]_:-+*$#!'^~;()/.",
        _ => "AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()",
    }
}
