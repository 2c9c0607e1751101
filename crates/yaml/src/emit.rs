//! Writes scalars so that kubectl reads back the same data.

use crate::{Value, resolve_plain};

/// `text` as a one-line scalar, quoted only if it has to be. Safe as a key, and inside brackets.
pub fn string(text: &str) -> String {
    // serde_yaml writes YAML 1.2, where `yes`, `on` and `1_000` need no quotes; kubectl reads 1.1.
    let stays_a_string = matches!(resolve_plain(text), Value::Str(_)) && text != "<<";
    let is_bare = serde_yaml::to_string(text).is_ok_and(|written| written.strip_suffix('\n') == Some(text));
    if stays_a_string && is_bare && !text.contains([',', '[', ']', '{', '}']) { text.to_owned() } else { quoted(text) }
}

/// `text` between double quotes.
pub fn quoted(text: &str) -> String {
    // JSON's escapes are all valid in YAML, but YAML also forbids some characters, and breaks lines at others.
    let needs_escape =
        |c| matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}
