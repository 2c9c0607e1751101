//! controller-gen's `maxDescLen`.

use crate::schema::Schema;

/// The marks that end a sentence in the scripts in common use.
const SENTENCE_ENDS: &str = ".!?։؟۔।॥၊။።፧‼‽⁇⁈⁉。﹒﹖﹗！．？｡";

pub(crate) fn descriptions(schema: &mut Schema, most: usize) {
    if schema.text("description").len() > most {
        schema.set("description", shortened(schema.text("description"), most));
    }
    for child in schema.children() {
        descriptions(child, most);
    }
}

/// controller-gen cuts by bytes, and each byte of a character that it splits ends up as U+FFFD.
fn shortened(text: &str, most: usize) -> String {
    let cut = |length: usize| {
        let whole = text.floor_char_boundary(length);
        text[..whole].to_owned() + &"\u{fffd}".repeat(length - whole)
    };
    let last = |is_wanted: fn(char) -> bool| {
        text[..text.floor_char_boundary(most)]
            .rfind(is_wanted)
            .filter(|&at| at > 0)
    };
    match last(|c| SENTENCE_ENDS.contains(c)) {
        _ if most == 0 => String::new(),
        Some(end) => cut(end + 1),
        None => cut(last(char::is_whitespace).unwrap_or(most)) + "...",
    }
}
