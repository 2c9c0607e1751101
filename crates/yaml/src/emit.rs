//! Writes data so that kubectl reads back the same data.

use serde_json::{Map, Value as Json};

use crate::limits::MAX_SIMPLE_KEY_LENGTH;
use crate::{Value, resolve_plain};

/// How much deeper kubectl indents a nested map. A list is not indented under its key.
const INDENT_STEP: usize = 2;

/// `text` as a one-line scalar, quoted only if it has to be. Safe as a key, and inside brackets.
pub fn string(text: &str) -> String {
    if can_be_plain_anywhere(text) {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// `text` between double quotes.
pub fn quoted(text: &str) -> String {
    let json = Json::from(text).to_string();
    let mut out = String::with_capacity(json.len());
    for c in json.chars() {
        if needs_escape(c) {
            out.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            out.push(c);
        }
    }
    out
}

/// `data` in block style, laid out as kubectl lays it out, with a final line break.
pub fn document(data: &Json) -> String {
    let mut out = String::new();
    write_value(&mut out, data, 0);
    out
}

/// Writes `data` from the current column, and any further lines of it at `indent`. Ends the last line.
fn write_value(out: &mut String, data: &Json, indent: usize) {
    match data {
        Json::Object(entries) if !entries.is_empty() => write_map(out, entries, indent),
        Json::Array(items) if !items.is_empty() => write_list(out, items, indent),
        Json::String(text) if indent > 0 && can_be_block_scalar(text) => write_block_scalar(out, text, indent),
        Json::String(text) if can_be_plain(text) => write_line(out, text),
        Json::String(text) => write_line(out, &quoted(text)),
        other => write_line(out, &other.to_string()),
    }
}

fn write_map(out: &mut String, entries: &Map<String, Json>, indent: usize) {
    for (key, value) in entries {
        indent_if_at_line_start(out, indent);
        let key = string(key);
        if key.len() > MAX_SIMPLE_KEY_LENGTH {
            out.push_str("? ");
            write_line(out, &key);
            indent_if_at_line_start(out, indent);
        } else {
            out.push_str(&key);
        }
        let (separator, value_indent) = match value {
            Json::Object(entries) if !entries.is_empty() => (":\n", indent + INDENT_STEP),
            Json::Array(items) if !items.is_empty() => (":\n", indent),
            _ => (": ", indent + INDENT_STEP),
        };
        out.push_str(separator);
        write_value(out, value, value_indent);
    }
}

fn write_list(out: &mut String, items: &[Json], indent: usize) {
    for item in items {
        indent_if_at_line_start(out, indent);
        out.push_str("- ");
        write_value(out, item, indent + "- ".len());
    }
}

fn write_block_scalar(out: &mut String, text: &str, indent: usize) {
    let header = if text.ends_with('\n') { "|" } else { "|-" };
    write_line(out, header);
    for line in text.lines() {
        if !line.is_empty() {
            indent_if_at_line_start(out, indent);
        }
        write_line(out, line);
    }
}

fn write_line(out: &mut String, text: &str) {
    out.push_str(text);
    out.push('\n');
}

/// The first entry or item after a dash goes on the dash's line, and needs no indentation.
fn indent_if_at_line_start(out: &mut String, indent: usize) {
    if out.ends_with('\n') {
        out.extend(std::iter::repeat_n(' ', indent));
    }
}

/// Whether `text` reads back as the same string without quotes, outside brackets.
fn can_be_plain(text: &str) -> bool {
    // serde_yaml writes YAML 1.2, where `yes`, `on` and `1_000` need no quotes; kubectl reads 1.1.
    if !stays_a_string(text) {
        return false;
    }
    // A fast path: most strings are single words, and starting serde_yaml's emitter costs more than all else here.
    if text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return true;
    }
    serde_yaml::to_string(text).is_ok_and(|written| written.strip_suffix('\n') == Some(text))
}

/// The same for a key too, and inside brackets.
///
/// Fixes are written with this. It does without serde_yaml, whose emitter would add 20 kB to the page's first download.
fn can_be_plain_anywhere(text: &str) -> bool {
    const INDICATORS: [char; 12] = [' ', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`'];
    let starts_like_markup =
        text.starts_with(INDICATORS) || ["- ", "---", "..."].iter().any(|start| text.starts_with(start));
    let ends_early = text.ends_with([' ', ':']) || text.contains(": ") || text.contains(" #");
    let is_special = |c: char| matches!(c, ',' | '[' | ']' | '{' | '}' | '?') || c.is_control() || needs_escape(c);
    stays_a_string(text) && text != "-" && !starts_like_markup && !ends_early && !text.contains(is_special)
}

fn stays_a_string(text: &str) -> bool {
    matches!(resolve_plain(text), Value::Str(_)) && !matches!(text, "<<" | "=")
}

/// Whether YAML needs an escape for `c` where JSON needs none: it forbids the character, or takes it for a line break.
fn needs_escape(c: char) -> bool {
    matches!(
        c,
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    )
}

/// Whether `text` has several lines, and reads back the same under a `|` or `|-` with no further indicator.
fn can_be_block_scalar(text: &str) -> bool {
    let is_unprintable = |c: char| needs_escape(c) || (c.is_control() && !matches!(c, '\n' | '\t'));
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && !text.contains(is_unprintable)
}

#[cfg(test)]
mod tests {
    use manifix_diagnostic::Span;
    use serde_json::json;

    use super::*;
    use crate::Document;

    #[test]
    fn lays_data_out_as_kubectl_does() {
        let data = json!({"a": [{"b": "two\n\nlines", "c": []}, ["on"]], "d": {"e": 1.5, "f": {}, "g": "x, y"}});
        let text = "a:\n- b: |-\n    two\n\n    lines\n  c: []\n- - \"on\"\nd:\n  e: 1.5\n  f: {}\n  g: x, y\n";
        assert_eq!(document(&data), text);
    }

    #[test]
    fn a_string_is_quoted_where_serde_yaml_would_quote_it() {
        let pieces: Vec<char> = "ab1 -.:#&*!|>'\"%@`~=<\\/\t\n\u{85}\u{a0}é🦀".chars().collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(0..5))
                .map(|_| random.choice(&pieces).unwrap())
                .collect();
            assert_eq!(can_be_plain_anywhere(&text), can_be_plain(&text), "{text:?}");
        }
    }

    #[test]
    fn any_text_comes_back_the_same() {
        let long = "k".repeat(1100);
        let pieces = [
            "\n", " ", "\t", "#", ": ", "-", "---", "y", "1", "_", "'", "\"", "\r", "\u{85}", "<<", "值", &long,
        ];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..3000 {
            let text: String = (0..random.usize(0..5))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            let data = json!({ "list": [&text, { &text: &text }], "z": 0 });
            let written = document(&data);
            let read = Document::parse(&written, Span::new(0, written.len()));
            assert_eq!(
                read.ok().and_then(|read| Some(read.root()?.to_json())),
                Some(data),
                "{written}"
            );
        }
    }
}
