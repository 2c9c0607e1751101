//! Prints one value for one verb.

use super::{Spec, number, quote};
use crate::{Data, IntType, Map, Misprint, Origin, Shape, Text, TextBuilder, Value, utf8};

pub(super) fn write(output: &mut TextBuilder, value: &Value, spec: Spec) {
    if output.is_too_long() {
        return;
    }
    let origin = value.origin;
    let spelling = match &value.data {
        _ if spec.verb == 'T' => return write_spelling(output, value.type_name(), Origin::Unknown, None, spec),
        Data::Nil => (spec.verb == 'v').then(|| "<nil>".into()),
        Data::Bool(flag) => matches!(spec.verb, 'v' | 't').then(|| flag.to_string()),
        Data::Int(number, _) => number::integer(*number, spec),
        Data::Float(number) => number::float(*number, spec),
        Data::Complex(real, imaginary) => complex(*real, *imaginary, spec),
        Data::Str(text) if is_for_strings(spec.verb) => return write_string(output, text, origin, spec),
        Data::Str(_) => None,
        Data::Bytes(text) if is_for_strings(spec.verb) && spec.verb != 'v' => {
            return write_string(output, text, origin, spec);
        }
        Data::Bytes(text) => {
            let byte = |&byte: &u8| Value::new(Data::Int(byte.into(), IntType::Uint8), origin.rewritten());
            return write_list(output, value, text.bytes().iter().map(byte), spec);
        }
        Data::List(list) => return write_list(output, value, list.items().iter().cloned(), spec),
        Data::Map(map) if map.is_struct() => return write_struct(output, map, spec),
        Data::Map(map) => return write_map(output, value, map, spec),
    };
    let Some(spelling) = spelling else {
        return write_bad_verb(output, value, spec);
    };
    let misprint = match value.data {
        Data::Float(number) if spec.verb == 'v' => number::exponent_misprint(number, &spelling),
        _ => None,
    };
    let is_plain = matches!(spec.verb, 'v' | 'd' | 't') && !value.is_nil();
    let origin = if is_plain { origin } else { origin.rewritten() };
    let is_zero_filled = spec.precision.is_none() && spec.zero;
    let spec = Spec {
        zero: is_zero_filled,
        ..spec
    };
    write_spelling(output, &spelling, origin, misprint, spec);
}

fn is_for_strings(verb: char) -> bool {
    matches!(verb, 'v' | 's' | 'q' | 'x' | 'X')
}

/// Whether it is `%#v`, which prints Go source.
fn is_go_syntax(spec: Spec) -> bool {
    spec.sharp && spec.verb == 'v'
}

fn complex(real: f64, imaginary: f64, spec: Spec) -> Option<String> {
    let verb = if spec.verb == 'v' { 'g' } else { spec.verb };
    let signed = Spec {
        verb,
        plus: true,
        ..spec
    };
    Some(format!(
        "({}{}i)",
        number::float(real, spec)?,
        number::float(imaginary, signed)?
    ))
}

fn write_spelling(output: &mut TextBuilder, spelling: &str, origin: Origin, misprint: Option<Misprint>, spec: Spec) {
    write_padded(output, spec, |output| match misprint {
        Some(_) => output.push_misprint(spelling, origin, misprint),
        None => output.push_scalar(spelling, origin),
    });
}

/// Adds what `write` does, filled up to the width.
fn write_padded(output: &mut TextBuilder, spec: Spec, write: impl FnOnce(&mut TextBuilder)) {
    let Some(width) = spec.width else {
        return write(output);
    };
    let mut content = TextBuilder::default();
    write(&mut content);
    let filler = if spec.zero && !spec.minus { "0" } else { " " };
    let padding = filler.repeat(width.saturating_sub(utf8::runes(content.bytes()).count()));
    let (before, after) = if spec.minus { ("", &*padding) } else { (&*padding, "") };
    output.push(before, Origin::Unknown);
    output.push_text(&content.finish());
    output.push(after, Origin::Unknown);
}

/// Such as `%!d(string=a)`.
fn write_bad_verb(output: &mut TextBuilder, value: &Value, spec: Spec) {
    let is_float_as_integer = spec.verb == 'd' && matches!(value.data, Data::Float(_));
    let misprint = match is_float_as_integer {
        true => Misprint::FloatAsInteger,
        false => Misprint::BadFormat,
    };
    let complaint = match value.is_nil() {
        true => format!("%!{}(<nil>", spec.verb),
        false => format!("%!{}({}=", spec.verb, value.type_name()),
    };
    output.push_misprint(complaint, value.origin, Some(misprint));
    if !value.is_nil() {
        let plain = Spec {
            verb: 'v',
            sharp: false,
            ..spec
        };
        write(output, value, plain);
    }
    output.push(")", Origin::Unknown);
}

fn write_string(output: &mut TextBuilder, text: &Text, origin: Origin, spec: Spec) {
    let cut = spec.precision.and_then(|precision| match spec.verb {
        'x' | 'X' => Some(precision.min(text.len())),
        _ => utf8::runes(text.bytes()).nth(precision).map(|rune| rune.start),
    });
    let text = &text.slice(0..cut.unwrap_or(text.len()));
    let quotes = origin.rewritten();
    write_padded(output, spec, |output| match spec.verb {
        'x' | 'X' => write_hexadecimal(output, text, spec),
        'q' if spec.sharp && quote::fits_backticks(text) => {
            output.push("`", quotes);
            output.push_text(text);
            output.push("`", quotes);
        }
        'q' => quote::push_quoted_as(output, text, quotes, spec.plus),
        _ if is_go_syntax(spec) => quote::push_quoted(output, text, quotes),
        _ => output.push_text(text),
    });
}

fn write_hexadecimal(output: &mut TextBuilder, text: &Text, spec: Spec) {
    for (index, byte) in text.bytes().iter().enumerate() {
        let separator = if spec.space && index > 0 { " " } else { "" };
        let prefix = if spec.sharp && (spec.space || index == 0) {
            "0x"
        } else {
            ""
        };
        let digits = format!("{separator}{prefix}{byte:02x}");
        let digits = if spec.verb == 'X' {
            digits.to_ascii_uppercase()
        } else {
            digits
        };
        output.push_rewritten(digits, text, index..index + 1);
    }
}

/// Inside a collection, nil prints the same for every verb.
fn write_element(output: &mut TextBuilder, value: &Value, spec: Spec) {
    match value.data {
        Data::Nil if is_go_syntax(spec) => output.push("interface {}(nil)", value.origin.rewritten()),
        Data::Nil => output.push("<nil>", value.origin.rewritten()),
        _ => write(output, value, spec),
    }
}

/// What goes around and between the elements of a collection.
struct Punctuation {
    opening: String,
    separator: &'static str,
    closing: &'static str,
}

impl Punctuation {
    fn new(type_name: &str, opening: &str, closing: &'static str, spec: Spec) -> Self {
        match is_go_syntax(spec) {
            true => Self {
                opening: format!("{type_name}{{"),
                separator: ", ",
                closing: "}",
            },
            false => Self {
                opening: opening.into(),
                separator: " ",
                closing,
            },
        }
    }

    fn separate(&self, output: &mut TextBuilder, index: usize) {
        if index > 0 {
            output.push(self.separator, Origin::Unknown);
        }
    }
}

fn write_list(output: &mut TextBuilder, list: &Value, items: impl Iterator<Item = Value>, spec: Spec) {
    let punctuation = Punctuation::new(list.type_name(), "[", "]", spec);
    let misprint = list.is_true().then_some(Misprint::RawList);
    output.push_misprint(&punctuation.opening, list.origin, misprint);
    for (index, item) in items.enumerate() {
        punctuation.separate(output, index);
        write_element(output, &item, spec);
    }
    output.push(punctuation.closing, Origin::Unknown);
}

fn write_map(output: &mut TextBuilder, value: &Value, map: &Map, spec: Spec) {
    let punctuation = Punctuation::new(value.type_name(), "map[", "]", spec);
    output.push_misprint(&punctuation.opening, value.origin, Some(Misprint::RawMap));
    for (index, entry) in map.entries().iter().enumerate() {
        punctuation.separate(output, index);
        write(output, &entry.key.clone().into(), spec);
        output.push(":", Origin::Unknown);
        write_element(output, &entry.value, spec);
    }
    output.push(punctuation.closing, Origin::Unknown);
}

fn write_struct(output: &mut TextBuilder, map: &Map, spec: Spec) {
    let go_type = map.go_type();
    let Shape::Struct { fields, stringer } = go_type.shape else {
        return;
    };
    if let Some(stringer) = stringer.filter(|stringer| !stringer.needs_pointer && is_for_strings(spec.verb)) {
        return write_string(output, &(stringer.string)(map), Origin::Unknown, spec);
    }
    let opening = if go_type.is_pointer() { "&{" } else { "{" };
    let punctuation = Punctuation::new(go_type.name, opening, "}", spec);
    output.push(&punctuation.opening, Origin::Unknown);
    for (index, field) in fields.iter().enumerate() {
        punctuation.separate(output, index);
        if spec.verb == 'v' && (spec.plus || spec.sharp) {
            output.push(format!("{}:", field.name), Origin::Unknown);
        }
        write_element(output, &map.get(field.name).unwrap_or(Value::NIL), spec);
    }
    output.push(punctuation.closing, Origin::Unknown);
}
