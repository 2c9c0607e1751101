//! Reads Go's constants: numbers, characters and strings.

use manifix_diagnostic::Span;

use super::{SyntaxError, SyntaxProblem};
use crate::{Data, IntType, Text, TextBuilder, utf8};

/// Go's `strconv.ParseInt` with base 0: it takes `0x`, `0o`, `0b` and `0` as prefixes, and `_` between digits.
pub fn parse_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with(['+', '-']) || has_stray_underscore(unsigned) {
        return None;
    }
    let magnitude = i128::from(u64::from_str_radix(&digits.replace('_', ""), radix).ok()?);
    i64::try_from(if text.starts_with('-') { -magnitude } else { magnitude }).ok()
}

fn has_stray_underscore(digits: &str) -> bool {
    digits.starts_with('_') || digits.ends_with('_') || digits.contains("__")
}

pub(super) fn number(text: &str) -> Option<Data> {
    if let Some(without_unit) = text.strip_suffix('i') {
        return complex(without_unit);
    }
    if let Some(integer) = parse_integer(text) {
        return Some(Data::Int(integer, IntType::Int));
    }
    let is_written_as_float = text.contains(['.', 'e', 'E', 'p', 'P']);
    float(text).filter(|_| is_written_as_float).map(Data::Float)
}

fn complex(text: &str) -> Option<Data> {
    if let Some(imaginary) = float(text) {
        return Some(Data::Complex(0.0, imaginary));
    }
    let mut signs = text.match_indices(['+', '-']).take(3);
    signs.find_map(|(sign, _)| Some(Data::Complex(float(&text[..sign])?, float(&text[sign..])?)))
}

fn float(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if has_stray_underscore(unsigned) || !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let digits = unsigned.replace('_', "").to_ascii_lowercase();
    let magnitude = match digits.strip_prefix("0x") {
        Some(hexadecimal) => hexadecimal_float(hexadecimal)?,
        None => digits.parse().ok()?,
    };
    let signed = if text.starts_with('-') { -magnitude } else { magnitude };
    signed.is_finite().then_some(signed)
}

/// Such as `1.8p3`.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(4 * fraction.len() as i32)?;
    Some(digits as f64 * 2f64.powi(exponent))
}

/// What an escape stands for, and where it ends.
struct Escape {
    code: u32,
    /// Whether the code is one byte, not a character.
    is_byte: bool,
    end: usize,
}

/// Reads the escape whose backslash is at `start`, in a constant that `quote` encloses.
fn escape(bytes: &[u8], start: usize, quote: u8) -> Option<Escape> {
    let of_digits = |skipped: usize, count: usize, radix: u32, is_byte: bool| {
        let end = start + skipped + count;
        let digits = bytes.get(start + skipped..end)?;
        let add_digit = |code: u32, &digit: &u8| Some(code * radix + char::from(digit).to_digit(radix)?);
        let code = digits.iter().try_fold(0, add_digit)?;
        let is_valid = if is_byte {
            code <= 0xff
        } else {
            char::from_u32(code).is_some()
        };
        is_valid.then_some(Escape { code, is_byte, end })
    };
    let byte = match *bytes.get(start + 1)? {
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        b'x' => return of_digits(2, 2, 16, true),
        b'u' => return of_digits(2, 4, 16, false),
        b'U' => return of_digits(2, 8, 16, false),
        b'0'..=b'7' => return of_digits(1, 3, 8, true),
        other if other == b'\\' || other == quote => other,
        _ => return None,
    };
    Some(Escape {
        code: byte.into(),
        is_byte: true,
        end: start + 2,
    })
}

/// The code of the character at `span`, which includes the quotes.
pub(super) fn character(bytes: &[u8], span: Span) -> Option<i64> {
    let start = span.start + 1;
    let (code, end) = if bytes[start] == b'\\' {
        let escape = escape(bytes, start, b'\'')?;
        (escape.code, escape.end)
    } else {
        let rune = utf8::rune_at(bytes, start)?;
        (rune.char.into(), rune.end)
    };
    (end + 1 == span.end).then_some(code.into())
}

/// The string at `span`, which includes its quotes or backticks.
pub(super) fn string(source: &Text, span: Span) -> Result<Text, SyntaxError> {
    let end = span.end - 1;
    let bytes = &source.bytes()[..end];
    let is_raw = bytes[span.start] == b'`';
    let special = if is_raw { b'\r' } else { b'\\' };
    let mut string = TextBuilder::default();
    let mut copied = span.start + 1;
    while let Some(distance) = memchr::memchr(special, &bytes[copied..]) {
        let start = copied + distance;
        string.push_slice(source, copied..start);
        if is_raw {
            copied = start + 1;
            continue;
        }
        let Some(escape) = escape(bytes, start, b'"') else {
            let escaped_end = utf8::rune_at(bytes, start + 1).map_or(end, |rune| rune.end);
            return Err(SyntaxProblem::BadEscape.at(Span::new(start, escaped_end)));
        };
        match char::from_u32(escape.code).filter(|_| !escape.is_byte) {
            Some(c) => string.push_rewritten(c.to_string(), source, start..escape.end),
            None => string.push_rewritten([escape.code as u8], source, start..escape.end),
        }
        copied = escape.end;
    }
    string.push_slice(source, copied..end);
    string.mark_as_constant(source.site_of(span.range()));
    Ok(string.finish())
}
