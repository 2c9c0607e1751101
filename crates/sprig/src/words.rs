//! Abbreviates and wraps prose.

use manifix_template::Parameter::{Int, Str};
use manifix_template::{Call, Function, Result, Text, TextBuilder, Value};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("abbrev", &[Int, Str], |call| {
        abbreviate(call, 0, call.int(0), call.text(1))
    }),
    Function::new("abbrevboth", &[Int, Int, Str], |call| {
        abbreviate(call, call.int(0), call.int(1), call.text(2))
    }),
    Function::new("initials", &[Str], initials),
    Function::new("wrap", &[Int, Str], |call| {
        wrap(call, Text::empty(), call.text(1), LongWords::Keep)
    }),
    Function::new("wrapWith", &[Int, Str, Str], |call| {
        wrap(call, call.text(1), call.text(2), LongWords::Break)
    }),
];

const ELLIPSIS: &str = "...";

/// At most `width` bytes of `text` from about `offset` on, with an ellipsis for what is left out.
fn abbreviate(call: &mut Call, offset: i64, width: i64, text: &Text) -> Result<Value> {
    let is_too_narrow = width < 4 || (offset > 0 && width < 7);
    if is_too_narrow || text.len() as i64 <= width {
        return Ok(text.clone().into());
    }
    let room = width as usize - ELLIPSIS.len();
    let start = offset.clamp(0, (text.len() - room) as i64) as usize;
    let kept = match start {
        ..=4 => 0..room,
        _ if start + room < text.len() => start..start + room - ELLIPSIS.len(),
        _ => start..text.len(),
    };
    let mut output = TextBuilder::default();
    if kept.start > 0 {
        output.push(ELLIPSIS, call.own_origin());
    }
    output.push_slice(text, kept.clone());
    if kept.end < text.len() {
        output.push(ELLIPSIS, call.own_origin());
    }
    Ok(output.finish().into())
}

/// Sprig takes the first byte of each word for a character.
fn initials(call: &mut Call) -> Result<Value> {
    let words = call.bytes(0).split(|&byte| char::from(byte).is_whitespace());
    let initials: String = words
        .filter_map(|word| word.first())
        .map(|&byte| char::from(byte))
        .collect();
    call.computed_text(initials)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LongWords {
    Keep,
    Break,
}

fn wrap(call: &mut Call, line_break: &Text, text: &Text, long_words: LongWords) -> Result<Value> {
    let width = call.int(0).clamp(1, text.len() as i64 + 1) as usize;
    let newline = Text::new("\n", call.own_origin());
    let line_break = if line_break.is_empty() { &newline } else { line_break };
    let bytes = text.bytes();
    let mut output = TextBuilder::default();
    let mut start = 0;
    while bytes.len() - start > width {
        if bytes[start] == b' ' {
            start += 1;
            continue;
        }
        let rest = &bytes[start..];
        let (length, skipped) = match memchr::memrchr(b' ', &rest[..=width]) {
            Some(space) => (space, 1),
            None if long_words == LongWords::Break => (width, 0),
            None => match memchr::memchr(b' ', rest) {
                Some(space) => (space, 1),
                None => break,
            },
        };
        output.push_slice(text, start..start + length);
        output.push_text(line_break);
        start += length + skipped;
    }
    output.push_slice(text, start..text.len());
    Ok(output.finish().into())
}
