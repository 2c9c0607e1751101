//! Chooses how go-yaml writes a string.

use manifix_sprig::time;

use super::Flavor;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

pub(super) fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// go-yaml escapes all else, emoji too.
pub(super) fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && c != '\u{feff}'
}

pub(super) fn choose(text: &str, flavor: Flavor) -> Style {
    let is_several_lines = text.contains('\n');
    let is_allowed = |c: char| is_printable(c) || (c == '\t' && flavor == Flavor::Pretty && is_several_lines);
    let is_after = |first: fn(char) -> bool, second: fn(char) -> bool| {
        text.chars()
            .zip(text.chars().skip(1))
            .any(|(a, b)| first(a) && second(b))
    };
    let has_breaks = text.contains(is_break);
    if !text.chars().all(is_allowed) || (has_breaks && is_after(|c| c == ' ', is_break)) {
        return Style::Double;
    }
    if is_several_lines {
        return if text.ends_with(' ') {
            Style::Double
        } else {
            Style::Literal
        };
    }
    if reads_as_another_type(text) || (has_breaks && is_after(is_break, |c| c == ' ')) {
        return Style::Double;
    }
    if has_breaks || has_indicator(text) {
        Style::Single
    } else {
        Style::Plain
    }
}

fn has_indicator(text: &str) -> bool {
    text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || text.ends_with([' ', ':'])
        || matches!(text, "?" | "-")
        || ["---", "...", "? ", "- "].iter().any(|start| text.starts_with(start))
        || text
            .as_bytes()
            .array_windows()
            .any(|pair| pair == b": " || pair == b" #")
}

fn reads_as_another_type(text: &str) -> bool {
    let is_string = matches!(manifix_yaml::resolve_plain(text), manifix_yaml::Value::Str(_));
    !is_string || is_sexagesimal(text) || is_timestamp(text)
}

/// Such as `12:30`, which YAML 1.1 takes for a number.
fn is_sexagesimal(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let Some((first, places)) = whole.split_once(':') else {
        return false;
    };
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_place = |place: &str| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    is_digits(first) && is_digits(fraction) && places.split(':').all(is_place)
}

fn is_timestamp(text: &str) -> bool {
    const LAYOUTS: [&str; 4] = [
        "2006-1-2T15:4:5.999999999Z07:00",
        "2006-1-2t15:4:5.999999999Z07:00",
        "2006-1-2 15:4:5.999999999",
        "2006-1-2",
    ];
    let starts_with_year = matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', ..]);
    starts_with_year && LAYOUTS.iter().any(|layout| time::parse(layout, text).is_some())
}
