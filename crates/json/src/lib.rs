//! Reads the JSON that manifix itself has written: packs, tables, drafts and the messages between page and worker.
//!
//! serde_json's reader is compiled anew for every type, with a second reading of each struct as a list and with the
//! wording of every error. This one shares its code between types and has one error with no detail, which keeps the
//! page's first download small. It reads no fractions. JSON that a user has written is for serde_json.

mod deserializer;
mod scanner;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use serde::Deserialize;

use scanner::Scanner;

/// The text is not JSON, or not that of the type that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not the JSON that was expected")]
pub struct Malformed;

impl serde::de::Error for Malformed {
    fn custom<Message: Display>(_: Message) -> Self {
        Self
    }
}

pub fn from_str<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Malformed> {
    let mut scanner = Scanner::new(json);
    let value = T::deserialize(&mut scanner)?;
    match scanner.peek() {
        None => Ok(value),
        Some(_) => Err(Malformed),
    }
}

pub fn from_slice<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, Malformed> {
    from_str(str::from_utf8(json).map_err(|_| Malformed)?)
}
