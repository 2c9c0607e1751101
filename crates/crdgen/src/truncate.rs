//! Shortens descriptions as controller-gen's `maxDescLen` does.

use crate::schema::Schema;

/// The marks that end a sentence in the scripts in common use.
const SENTENCE_ENDS: &str = ".!?։؟۔।॥၊။።፧‼‽⁇⁈⁉。﹒﹖﹗！．？｡";

pub(crate) fn truncate_descriptions(schema: &mut Schema, max_bytes: usize) {
    let description = &mut schema.keywords.description;
    if description.len() > max_bytes {
        *description = shorten(description, max_bytes);
    }
    for child in schema.children_mut() {
        truncate_descriptions(child, max_bytes);
    }
}

/// Cuts after the last sentence that fits or, failing that, after the last word.
fn shorten(text: &str, max_bytes: usize) -> String {
    if max_bytes == 0 {
        return String::new();
    }
    let fitting = &text[..text.floor_char_boundary(max_bytes)];
    if let Some(mark @ 1..) = fitting.rfind(|c| SENTENCE_ENDS.contains(c)) {
        return first_bytes(text, mark + 1);
    }
    let length = match fitting.rfind(char::is_whitespace) {
        Some(space @ 1..) => space,
        _ => max_bytes,
    };
    first_bytes(text, length) + "..."
}

/// controller-gen cuts by bytes, and each byte of a character that it splits ends up as U+FFFD.
fn first_bytes(text: &str, length: usize) -> String {
    let whole_characters = &text[..text.floor_char_boundary(length)];
    let stray_bytes = length - whole_characters.len();
    whole_characters.to_owned() + &"\u{fffd}".repeat(stray_bytes)
}
