//! Changes the case of letters.

use manifix_template::Parameter::Str;
use manifix_template::{Call, Function, Result, Value, utf8};

pub(crate) static FUNCTIONS: &[Function] = &[
    Function::new("upper", &[Str], |call| recase(call, |_, c| upper(c))),
    Function::new("lower", &[Str], |call| recase(call, |_, c| lower(c))),
    Function::new("title", &[Str], |call| {
        recase(call, |before, c| if is_separator(before) { upper(c) } else { c })
    }),
    Function::new("untitle", &[Str], |call| {
        recase(call, |before, c| if before.is_whitespace() { lower(c) } else { c })
    }),
    Function::new("swapcase", &[Str], |call| {
        recase(call, |_, c| if c.is_uppercase() { lower(c) } else { upper(c) })
    }),
    Function::new("camelcase", &[Str], |call| convert(call, pascal_case)),
    Function::new("snakecase", &[Str], |call| {
        convert(call, |text| joined_words(text, '_'))
    }),
    Function::new("kebabcase", &[Str], |call| {
        convert(call, |text| joined_words(text, '-'))
    }),
];

/// Go maps one character to one, so `ß` stays.
fn upper(c: char) -> char {
    let mut mapped = c.to_uppercase();
    if mapped.len() == 1 {
        mapped.next().unwrap_or(c)
    } else {
        c
    }
}

fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn is_separator(c: char) -> bool {
    if c.is_ascii() {
        !c.is_ascii_alphanumeric() && c != '_'
    } else {
        c.is_whitespace()
    }
}

/// A string that comes out the same keeps its origins.
fn convert(call: &mut Call, convert: impl Fn(&str) -> String) -> Result<Value> {
    let text = call.str(0);
    call.budget().spend(text.len() / 8)?;
    match convert(&text) {
        same if same.as_bytes() == call.bytes(0) => Ok(call.value(0).clone()),
        converted => call.computed_text(converted),
    }
}

/// `change` is given the character before each one too, or a space at the start.
fn recase(call: &mut Call, change: fn(char, char) -> char) -> Result<Value> {
    convert(call, |text| {
        let before = [' '].into_iter().chain(text.chars());
        before.zip(text.chars()).map(|(before, c)| change(before, c)).collect()
    })
}

fn is_connector(c: char) -> bool {
    c == '-' || c == '_' || c.is_whitespace()
}

/// One connector between two words is dropped. A word that starts in capitals keeps only the first.
fn pascal_case(text: &str) -> String {
    let words = text.trim_start_matches(is_connector);
    let mut output = String::from(&text[..text.len() - words.len()]);
    if words.is_empty() {
        output.extend(text.chars().next_back());
    }
    let mut before = None;
    let mut is_in_capitals = false;
    for c in words.chars() {
        let starts_word = !is_connector(c) && before.is_none_or(is_connector);
        if starts_word && before.is_some() {
            output.pop();
        }
        is_in_capitals = c.is_uppercase() && (starts_word || is_in_capitals);
        output.push(match (starts_word, is_in_capitals) {
            (true, _) => upper(c),
            (false, true) => lower(c),
            (false, false) => c,
        });
        before = Some(c);
    }
    output
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Connector,
    Punctuation,
    Capital,
    Small,
    Number,
    Other,
}

fn class_of(c: char) -> Class {
    let is_ideograph = matches!(c, '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}');
    match c {
        _ if is_connector(c) => Class::Connector,
        _ if utf8::is_punctuation(c) => Class::Punctuation,
        _ if c.is_uppercase() => Class::Capital,
        _ if utf8::is_letter(c) && !is_ideograph => Class::Small,
        _ if c.is_numeric() => Class::Number,
        _ => Class::Other,
    }
}

struct Word<'a> {
    /// That of its first character.
    class: Class,
    text: &'a str,
}

/// `HTTPServer2` is `HTTP`, `Server` and `2`.
fn words(mut text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let class = class_of(first);
        let is_member = |c: char| class_of(c) == class || (class == Class::Punctuation && utf8::is_punctuation(c));
        let mut rest = text.trim_start_matches(is_member);
        let is_small = |c: char| class_of(c) == Class::Small;
        if class == Class::Capital && rest.starts_with(is_small) {
            rest = match text[..text.len() - rest.len()].char_indices().next_back() {
                Some((last_capital @ 1.., _)) => &text[last_capital..],
                _ => rest.trim_start_matches(is_small),
            };
        }
        let word = &text[..text.len() - rest.len()];
        words.push(Word { class, text: word });
        text = rest;
    }
    words
}

/// Lowercase words with `connector` between them. A number sticks to the small letters after it, or else to the word
/// before it: `http2xx` gives `http_2xx`, and `Http2Server` gives `http2_server`.
fn joined_words(text: &str, connector: char) -> String {
    let words = words(text);
    let mut output = String::new();
    let mut is_in_number = false;
    for (index, word) in words.iter().enumerate() {
        let class_at = |index: usize| words.get(index).map(|word| word.class);
        let is_mark = |class| matches!(class, Some(Class::Connector | Class::Punctuation) | None);
        let is_joined = match word.class {
            _ if is_mark(Some(word.class)) || is_mark(class_at(index.wrapping_sub(1))) => true,
            Class::Small => is_in_number,
            Class::Number => is_in_number || class_at(index + 1) != Some(Class::Small),
            _ => false,
        };
        if !is_joined {
            output.push(connector);
        }
        is_in_number = word.class == Class::Number || (is_in_number && word.class == Class::Small);
        output.extend(word.text.chars().map(|c| {
            if word.class == Class::Connector {
                connector
            } else {
                lower(c)
            }
        }));
    }
    output
}
