//! Puts strings in quotes as Go's `strconv.Quote` does.

use crate::{Origin, Text, TextBuilder, utf8};

/// Adds `text` in double quotes, which have the origin `quotes`.
pub fn push_quoted(output: &mut TextBuilder, text: &Text, quotes: Origin) {
    push_quoted_as(output, text, quotes, false);
}

pub(super) fn push_quoted_as(output: &mut TextBuilder, text: &Text, quotes: Origin, is_ascii_only: bool) {
    output.push("\"", quotes);
    let mut copied = 0;
    for rune in utf8::runes(text.bytes()) {
        let escape = match rune.is_valid() {
            true => escape(rune.char, '"', is_ascii_only),
            false => Some(format!("\\x{:02x}", text.bytes()[rune.start])),
        };
        if let Some(escape) = escape {
            output.push_slice(text, copied..rune.start);
            output.push_rewritten(escape, text, rune.range());
            copied = rune.end;
        }
    }
    output.push_slice(text, copied..text.len());
    output.push("\"", quotes);
}

pub(super) fn quoted_character(c: char, is_ascii_only: bool) -> String {
    format!("'{}'", escape(c, '\'', is_ascii_only).unwrap_or_else(|| c.into()))
}

/// Whether `%#q` may put it between backticks.
pub(super) fn fits_backticks(text: &Text) -> bool {
    let fits = |c: char| c == '\t' || !(c.is_ascii_control() || c == '`' || c == '\u{feff}');
    str::from_utf8(text.bytes()).is_ok_and(|text| text.chars().all(fits))
}

fn escape(c: char, quote: char, is_ascii_only: bool) -> Option<String> {
    let code = u32::from(c);
    Some(match c {
        _ if c == quote || c == '\\' => format!("\\{c}"),
        _ if utf8::is_printable(c) && (c.is_ascii() || !is_ascii_only) => return None,
        '\u{7}' => "\\a".into(),
        '\u{8}' => "\\b".into(),
        '\u{c}' => "\\f".into(),
        '\n' => "\\n".into(),
        '\r' => "\\r".into(),
        '\t' => "\\t".into(),
        '\u{b}' => "\\v".into(),
        _ if c.is_ascii() => format!("\\x{code:02x}"),
        _ if code <= 0xffff => format!("\\u{code:04x}"),
        _ => format!("\\U{code:08x}"),
    })
}
