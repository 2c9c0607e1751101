//! Chooses the style of a string, and folds it at 80 columns, as Kustomize's printer does.

use manifix_yaml::{Value, resolve_plain};

use crate::scalar::{is_digits, timestamp};

const LINE_WIDTH: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// Before a colon, where a string must stay on one line.
    Key,
    Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

pub(crate) fn needs_quotes(text: &str) -> bool {
    !is_plain_word(text) && style(text) != Style::Plain
}

pub(crate) fn can_be_block(text: &str) -> bool {
    !text.ends_with(' ') && !text.contains(" \n") && text.chars().all(|c| c == '\t' || is_printable(c))
}

/// Further lines start at `indent`.
pub(super) fn write(out: &mut String, text: &str, position: Position, indent: usize) {
    if is_plain_word(text) {
        return out.push_str(text);
    }
    let style = style(text);
    if style == Style::Literal {
        return write_literal(out, text, indent);
    }
    if style == Style::Plain && !text.contains(' ') {
        return out.push_str(text);
    }
    let quote = match style {
        Style::SingleQuoted => "'",
        Style::DoubleQuoted => "\"",
        _ => "",
    };
    out.push_str(quote);
    let line_start = out.rfind('\n').map_or(0, |line_break| line_break + 1);
    let mut column = out[line_start..].chars().count();
    let mut offset = 0;
    for word in text.split(' ') {
        let follows_space = offset > 0;
        let is_past_width = column > LINE_WIDTH && position == Position::Value;
        if follows_space && is_past_width && can_fold_at(text, offset - 1, style) {
            out.push('\n');
            write_spaces(out, indent);
            column = indent;
            if text[offset..].starts_with(' ') {
                out.push('\\');
                column += 1;
            }
        } else if follows_space {
            out.push(' ');
            column += 1;
        }
        let start = out.len();
        match style {
            Style::SingleQuoted if word.contains('\'') => out.push_str(&word.replace('\'', "''")),
            Style::DoubleQuoted => word.chars().for_each(|c| write_escaped(out, c)),
            _ => out.push_str(word),
        }
        column += out[start..].chars().count();
        offset += word.len() + 1;
    }
    out.push_str(quote);
}

pub(super) fn write_spaces(out: &mut String, count: usize) {
    const SPACES: &str = "                                ";
    for _ in 0..count / SPACES.len() {
        out.push_str(SPACES);
    }
    out.push_str(&SPACES[..count % SPACES.len()]);
}

/// Most keys and values are such words, which need none of the other tests.
fn is_plain_word(text: &str) -> bool {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b'_');
    text.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
        && text.bytes().all(is_in_word)
        && matches!(resolve_plain(text), Value::Str(_))
}

fn can_fold_at(text: &str, space: usize, style: Style) -> bool {
    let (before, after) = (&text[..space], &text[space + 1..]);
    let is_inner = !before.is_empty() && !after.is_empty();
    is_inner && !before.ends_with(' ') && (style == Style::DoubleQuoted || !after.starts_with(' '))
}

fn style(text: &str) -> Style {
    let is_visible_ascii = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n'));
    if !is_visible_ascii && !text.chars().all(is_printable) {
        Style::DoubleQuoted
    } else if text.contains('\n') {
        let has_trailing_space = text.ends_with(' ') || text.contains(" \n");
        if has_trailing_space {
            Style::DoubleQuoted
        } else {
            Style::Literal
        }
    } else if !matches!(resolve_plain(text), Value::Str(_)) || timestamp(text).is_some() || is_base_60(text) {
        Style::DoubleQuoted
    } else if has_indicator(text) {
        Style::SingleQuoted
    } else {
        Style::Plain
    }
}

/// The printer escapes tabs, and everything past the basic plane.
fn is_printable(c: char) -> bool {
    let is_in_range = matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}');
    is_in_range && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// Such as `12:30`, which is a number in YAML 1.1.
fn is_base_60(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let is_grouped_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_below_60 = |part: &str| is_digits(part) && (part.len() == 1 || (part.len() == 2 && part < "60"));
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    whole.split_once(':').is_some_and(|(first, rest)| {
        is_grouped_digits(first) && is_grouped_digits(fraction) && rest.split(':').all(is_below_60)
    })
}

fn has_indicator(text: &str) -> bool {
    let starts_with_indicator = match text.as_bytes() {
        [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [first, ..] => b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    };
    let has_inner_indicator = || {
        text.as_bytes()
            .array_windows()
            .any(|pair| pair == b": " || pair == b" #")
    };
    starts_with_indicator || text.ends_with([' ', ':']) || has_inner_indicator()
}

fn write_escaped(out: &mut String, c: char) {
    let letter = match c {
        '"' | '\\' => c,
        '\0' => '0',
        '\u{7}' => 'a',
        '\u{8}' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\u{b}' => 'v',
        '\u{c}' => 'f',
        '\r' => 'r',
        '\u{1b}' => 'e',
        '\u{85}' => 'N',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ if is_printable(c) => return out.push(c),
        ..='\u{ff}' => return out.push_str(&format!("\\x{:02X}", u32::from(c))),
        ..='\u{ffff}' => return out.push_str(&format!("\\u{:04X}", u32::from(c))),
        _ => return out.push_str(&format!("\\U{:08X}", u32::from(c))),
    };
    out.push('\\');
    out.push(letter);
}

fn write_literal(out: &mut String, text: &str, indent: usize) {
    out.push('|');
    if text.starts_with([' ', '\n']) {
        out.push('2');
    }
    if !text.ends_with('\n') {
        out.push('-');
    } else if text == "\n" || text.ends_with("\n\n") {
        out.push('+');
    }
    out.push('\n');
    for line in text.split_inclusive('\n') {
        if line != "\n" {
            write_spaces(out, indent);
        }
        out.push_str(line);
    }
}
