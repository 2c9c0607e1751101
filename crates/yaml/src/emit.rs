//! Writes data so that kubectl reads back the same data.

use serde_json::Value as Json;

use crate::{Value, resolve_plain};

/// A longer key needs the `? key` form, because parsers look only so far for the colon.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// `text` as a one-line scalar, quoted only if it has to be. Safe as a key, and inside brackets.
pub fn string(text: &str) -> String {
    if is_bare(text) && !text.contains([',', '[', ']', '{', '}', '?']) {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// `text` between double quotes.
pub fn quoted(text: &str) -> String {
    let json = Json::from(text).to_string();
    json.chars()
        .map(|c| {
            if needs_escape(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.into()
            }
        })
        .collect()
}

/// `data` in block style, laid out as kubectl lays it out, with a final line break.
pub fn document(data: &Json) -> String {
    let mut out = String::new();
    write(&mut out, data, 0);
    out
}

/// Writes `data` from the current column, and any further lines of it at `indent`.
fn write(out: &mut String, data: &Json, indent: usize) {
    let start_line = |out: &mut String, indent: usize| {
        if out.ends_with('\n') {
            out.extend(std::iter::repeat_n(' ', indent));
        }
    };
    match data {
        Json::Object(entries) if !entries.is_empty() => {
            for (key, value) in entries {
                start_line(out, indent);
                match string(key) {
                    key if key.len() > LONGEST_SIMPLE_KEY => *out += &format!("? {key}\n{:indent$}", ""),
                    key => *out += &key,
                }
                let (separator, deeper) = match value {
                    Json::Object(entries) if !entries.is_empty() => (":\n", 2),
                    Json::Array(items) if !items.is_empty() => (":\n", 0),
                    _ => (": ", 2),
                };
                *out += separator;
                write(out, value, indent + deeper);
            }
        }
        Json::Array(items) if !items.is_empty() => {
            for item in items {
                start_line(out, indent);
                *out += "- ";
                write(out, item, indent + 2);
            }
        }
        Json::String(text) if indent > 0 && suits_a_block(text) => {
            *out += if text.ends_with('\n') { "|\n" } else { "|-\n" };
            for line in text.lines() {
                start_line(out, if line.is_empty() { 0 } else { indent });
                *out += line;
                *out += "\n";
            }
        }
        Json::String(text) => *out += &format!("{}\n", if is_bare(text) { text.clone() } else { quoted(text) }),
        other => *out += &format!("{other}\n"),
    }
}

fn is_bare(text: &str) -> bool {
    // serde_yaml writes YAML 1.2, where `yes`, `on` and `1_000` need no quotes; kubectl reads 1.1.
    let stays_a_string = matches!(resolve_plain(text), Value::Str(_)) && !matches!(text, "<<" | "=");
    // Most of what is written is single words, and starting the emitter costs more than all else here.
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphabetic());
    stays_a_string
        && (is_word || serde_yaml::to_string(text).is_ok_and(|written| written.strip_suffix('\n') == Some(text)))
}

/// JSON's escapes are all valid in YAML, but YAML also forbids some characters, and breaks lines at others.
fn needs_escape(c: char) -> bool {
    matches!(
        c,
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    )
}

fn suits_a_block(text: &str) -> bool {
    let is_odd = |c: char| needs_escape(c) || (c.is_control() && !matches!(c, '\n' | '\t'));
    text.contains('\n') && !text.starts_with(char::is_whitespace) && !text.ends_with("\n\n") && !text.contains(is_odd)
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
