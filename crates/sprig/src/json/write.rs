//! Writes JSON.

use manifix_template::{Call, Data, Origin, Result, Text, TextBuilder, Value, format, utf8};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Compact,
    Indented,
    /// Compact, and with `<`, `>` and `&` as they are.
    Raw,
}

/// The first argument. `None` if it holds a number that JSON has no spelling for.
pub(super) fn write(call: &mut Call, layout: Layout) -> Result<Option<Text>> {
    call.consume(call.value(0))?;
    let mut writer = Writer {
        output: TextBuilder::default(),
        layout,
        punctuation: call.own_origin(),
    };
    Ok(writer.value(call.value(0), 0).map(|()| writer.output.finish()))
}

struct Writer {
    output: TextBuilder,
    layout: Layout,
    punctuation: Origin,
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.output.push(text, self.punctuation);
    }

    fn value(&mut self, value: &Value, depth: usize) -> Option<()> {
        let value = super::simplified(value);
        match &value.data {
            Data::Nil => self.output.push_scalar("null", value.origin),
            Data::Str(text) => self.string(text, value.origin.rewritten()),
            Data::Float(number) => self.output.push_scalar(&float(*number)?, value.origin),
            Data::Complex(..) => return None,
            Data::List(list) => {
                self.put("[");
                for (index, item) in list.items().iter().enumerate() {
                    self.start_element(index, depth + 1);
                    self.value(item, depth + 1)?;
                }
                self.close("]", &value, depth);
            }
            Data::Map(map) => {
                self.put("{");
                for (index, entry) in super::entries(map).iter().enumerate() {
                    self.start_element(index, depth + 1);
                    self.string(&entry.key, Origin::Unknown);
                    self.put(if self.layout == Layout::Indented { ": " } else { ":" });
                    self.value(&entry.value, depth + 1)?;
                }
                self.close("}", &value, depth);
            }
            _ => self.output.push_text(&format::to_text(&value)),
        }
        Some(())
    }

    fn start_element(&mut self, index: usize, depth: usize) {
        if index > 0 {
            self.put(",");
        }
        if self.layout == Layout::Indented {
            self.put("\n");
            self.put(&"  ".repeat(depth));
        }
    }

    fn close(&mut self, bracket: &str, collection: &Value, depth: usize) {
        if collection.is_true() {
            self.start_element(0, depth);
        }
        self.put(bracket);
    }

    fn string(&mut self, text: &Text, quotes: Origin) {
        let quotes = match quotes {
            Origin::Unknown if !text.is_empty() => text.origin_of(0..text.len()).rewritten(),
            _ => quotes,
        };
        self.output.push("\"", quotes);
        let mut copied = 0;
        for rune in utf8::runes(text.bytes()) {
            let escape = match rune.char {
                '"' | '\\' => format!("\\{}", rune.char),
                '\u{8}' => "\\b".into(),
                '\u{c}' => "\\f".into(),
                '\n' => "\\n".into(),
                '\r' => "\\r".into(),
                '\t' => "\\t".into(),
                '<' | '>' | '&' if self.layout == Layout::Raw => continue,
                '\u{fffd}' if rune.is_valid() => continue,
                ..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' | '\u{fffd}' => {
                    format!("\\u{:04x}", u32::from(rune.char))
                }
                _ => continue,
            };
            self.output.push_slice(text, copied..rune.start);
            self.output.push_rewritten(escape, text, rune.range());
            copied = rune.end;
        }
        self.output.push_slice(text, copied..text.len());
        self.output.push("\"", quotes);
    }
}

/// As JavaScript spells it.
fn float(number: f64) -> Option<String> {
    match number.abs() {
        magnitude if !magnitude.is_finite() => None,
        0.0 | 1e-6..1e21 => Some(number.to_string()),
        ..1.0 => Some(format!("{number:e}")),
        _ => Some(format!("{number:e}").replace('e', "e+")),
    }
}
