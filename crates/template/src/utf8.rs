//! Characters as Go sees them. Its strings are bytes, which need not be UTF-8.

use std::borrow::Cow;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// A character in a string of bytes.
#[derive(Clone, Copy, Debug)]
pub struct Rune {
    /// U+FFFD for a byte that is not UTF-8.
    pub char: char,
    pub start: usize,
    pub end: usize,
}

impl Rune {
    pub fn is_valid(self) -> bool {
        self.char.len_utf8() == self.end - self.start
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

/// The character that starts at `start`. `None` at the end.
pub fn rune_at(bytes: &[u8], start: usize) -> Option<Rune> {
    let first = *bytes.get(start)?;
    let decoded = if first.is_ascii() {
        Some(char::from(first))
    } else {
        let window = &bytes[start..bytes.len().min(start + 4)];
        window.utf8_chunks().next()?.valid().chars().next()
    };
    Some(Rune {
        char: decoded.unwrap_or(char::REPLACEMENT_CHARACTER),
        start,
        end: start + decoded.map_or(1, char::len_utf8),
    })
}

pub fn runes(bytes: &[u8]) -> impl Iterator<Item = Rune> {
    std::iter::successors(rune_at(bytes, 0), |rune| rune_at(bytes, rune.end))
}

/// Go's `unicode.IsLetter`.
pub fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    get_general_category(c).abbreviation().starts_with('L')
}

/// Go's `unicode.IsDigit`.
pub fn is_digit(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_digit();
    }
    get_general_category(c) == Category::DecimalNumber
}

/// Go's `unicode.IsPunct`, which leaves out symbols such as `+` and `$`.
pub fn is_punctuation(c: char) -> bool {
    get_general_category(c).abbreviation().starts_with('P')
}

/// Go's `unicode.IsPrint`.
pub fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    !get_general_category(c).abbreviation().starts_with(['C', 'Z'])
}

/// `bytes` as a string of the same length, with a control character for each byte that is not UTF-8.
pub fn same_length_string(bytes: &[u8]) -> Cow<'_, str> {
    const SUBSTITUTE: char = '\u{1a}';
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| SUBSTITUTE));
    }
    text.into()
}
