//! Writes a value as YAML, byte for byte as Helm does, since charts hash what they write.

use std::ops::Range;

use manifix_sprig::json;
use manifix_template::{Call, Data, Entry, Origin, Result, Text, TextBuilder, Value, format, utf8};

use super::style::{self, Style, is_break, is_printable};
use super::{Flavor, order};

const INDENT: usize = 2;

/// go-yaml folds a string at the first space after this column.
const FOLD_COLUMN: usize = 80;

/// The longest key that go-yaml writes without a `?` before it.
const MAX_SIMPLE_KEY_BYTES: usize = 128;

/// With a line break at its end. Empty if Helm cannot write the value.
pub(crate) fn write(call: &mut Call, value: &Value, flavor: Flavor) -> Result<Text> {
    call.consume(value)?;
    let mut writer = Writer {
        output: TextBuilder::default(),
        flavor,
        layout: call.own_origin(),
        column: 0,
        has_failed: false,
    };
    writer.node(value, Context::Root, 0);
    writer.start_line(0);
    if writer.output.is_too_long() {
        return Err(manifix_template::Limit::TextBytes.into());
    }
    Ok(if writer.has_failed {
        Text::empty().clone()
    } else {
        writer.output.finish()
    })
}

/// What comes just before a node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Root,
    /// `key:`.
    Key,
    /// A `-`, or the `:` after a key with a `?`. A collection starts on the same line.
    Indicator,
}

struct Writer {
    output: TextBuilder,
    flavor: Flavor,
    /// The origin of indentation and punctuation.
    layout: Origin,
    /// In characters.
    column: usize,
    has_failed: bool,
}

/// A string that is being written.
#[derive(Clone, Copy)]
struct Scalar<'a> {
    text: &'a Text,
    string: &'a str,
    /// Of its further lines.
    indent: usize,
    may_fold: bool,
}

impl Writer {
    fn put(&mut self, ascii: &str, origin: Origin) {
        self.output.push(ascii, origin);
        self.column += ascii.len();
    }

    fn start_line(&mut self, indent: usize) {
        if self.column > 0 {
            self.output.push("\n", self.layout);
        }
        self.column = 0;
        while self.column < indent {
            const SPACES: &str = "                ";
            self.put(&SPACES[..SPACES.len().min(indent - self.column)], self.layout);
        }
    }

    /// `indent` is that of the entries or items of `value`.
    fn node(&mut self, value: &Value, context: Context, indent: usize) {
        let value = match value.data {
            Data::Map(_) | Data::List(_) if self.flavor == Flavor::Pretty && !value.is_true() => value.clone(),
            _ => json::simplified(value).into_owned(),
        };
        let is_block = value.is_collection() && value.is_true();
        if context == Context::Indicator || (context == Context::Key && !is_block) {
            self.put(" ", self.layout);
        }
        let origin = value.origin.rewritten();
        match &value.data {
            Data::Map(map) if is_block => {
                for (index, entry) in order::sorted(json::entries(map), self.flavor).iter().enumerate() {
                    self.start_element(index, context, indent);
                    self.entry(entry, indent);
                }
            }
            Data::List(list) if is_block => {
                let is_flush = context == Context::Key && self.flavor == Flavor::Helm;
                let indent = if is_flush { indent - INDENT } else { indent };
                for (index, item) in list.items().iter().enumerate() {
                    self.start_element(index, context, indent);
                    self.put("-", self.layout);
                    self.node(item, Context::Indicator, indent + INDENT);
                }
            }
            Data::Map(_) => self.put("{}", origin),
            Data::List(_) => self.put("[]", origin),
            Data::Str(text) => self.string(text, origin, indent.max(INDENT), self.flavor == Flavor::Helm),
            Data::Float(number) => self.float(*number, value.origin),
            Data::Nil => self.output.push_scalar("null", value.origin),
            _ => self.output.push_text(&format::to_text(&value)),
        }
        if !value.is_collection() && value.as_text().is_none() {
            // Nothing follows on this line, so the exact column does not matter.
            self.column += 1;
        }
    }

    fn start_element(&mut self, index: usize, context: Context, indent: usize) {
        if index > 0 || context == Context::Key {
            self.start_line(indent);
        }
    }

    fn entry(&mut self, entry: &Entry, indent: usize) {
        let key = &entry.key;
        let origin = key.origin_of(0..key.len()).rewritten();
        if key.len() <= MAX_SIMPLE_KEY_BYTES && !key.as_str().contains(is_break) {
            self.string(key, origin, indent, false);
            self.put(":", self.layout);
            return self.node(&entry.value, Context::Key, indent + INDENT);
        }
        self.put("? ", self.layout);
        self.string(key, origin, indent + INDENT, self.flavor == Flavor::Helm);
        self.start_line(indent);
        self.put(":", self.layout);
        self.node(&entry.value, Context::Indicator, indent + INDENT);
    }

    /// On its way through JSON, a whole number that fits 64 bits becomes an integer.
    fn float(&mut self, number: f64, origin: Origin) {
        let is_integer = number.fract() == 0.0 && (i64::MIN as f64..u64::MAX as f64).contains(&number);
        self.has_failed |= !number.is_finite();
        let spelling = match self.flavor {
            Flavor::Helm if is_integer => (number + 0.0).to_string(),
            _ => format::shortest_float(number),
        };
        match format::exponent_misprint(number, &spelling) {
            None => self.output.push_scalar(&spelling, origin),
            misprint => self.output.push_misprint(spelling, origin, misprint),
        }
    }

    /// `quotes` is the origin of the quotes or the `|` that it needs.
    fn string(&mut self, text: &Text, quotes: Origin, indent: usize, may_fold: bool) {
        let text = &self.through_json(text);
        let string = &*text.as_str();
        let quotes = match quotes {
            Origin::Unknown if !text.is_empty() => text.origin_of(0..text.len()).rewritten(),
            _ => quotes,
        };
        let scalar = Scalar {
            text,
            string,
            indent,
            may_fold,
        };
        match style::choose(string, self.flavor) {
            Style::Literal => self.literal(scalar, quotes),
            Style::Plain => self.flow(scalar, Style::Plain),
            style => {
                let quote = if style == Style::Single { "'" } else { "\"" };
                self.put(quote, quotes);
                self.flow(scalar, style);
                self.put(quote, quotes);
            }
        }
    }

    /// JSON replaces what is not UTF-8, and passes some control characters on that the YAML parser then refuses.
    fn through_json(&mut self, text: &Text) -> Text {
        if text.bytes().iter().all(|&byte| byte < 0x7f) {
            return text.clone();
        }
        let mut valid = TextBuilder::default();
        for rune in utf8::runes(text.bytes()) {
            match rune.char {
                _ if !rune.is_valid() => valid.push_rewritten("\u{fffd}", text, rune.range()),
                '\u{85}' if self.flavor == Flavor::Helm => valid.push_rewritten(" ", text, rune.range()),
                '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' if self.flavor == Flavor::Helm => self.has_failed = true,
                _ => valid.push_slice(text, rune.range()),
            }
        }
        valid.finish()
    }

    /// Writes a string that is plain or in quotes, folding it at spaces.
    fn flow(&mut self, scalar: Scalar, style: Style) {
        let Scalar { text, string, .. } = scalar;
        let mut copied = 0;
        for (offset, c) in string.char_indices() {
            let range = offset..offset + c.len_utf8();
            if c == ' ' && self.column > FOLD_COLUMN && can_fold_at(scalar, offset, style) {
                self.output.push_slice(text, copied..offset);
                self.start_line(scalar.indent);
                if string[range.end..].starts_with(' ') {
                    self.put("\\", self.layout);
                }
                copied = range.end;
            } else if let Some(escape) = escape(c, style) {
                self.output.push_slice(text, copied..offset);
                self.column += escape.len();
                copied = range.end;
                self.output.push_rewritten(escape, text, range);
            } else if is_break(c) && !string[range.end..].starts_with(is_break) && range.end < string.len() {
                self.output.push_slice(text, copied..range.end);
                self.column = 0;
                self.start_line(scalar.indent);
                copied = range.end;
            } else {
                self.column += 1;
            }
        }
        self.output.push_slice(text, copied..text.len());
    }

    fn literal(&mut self, scalar: Scalar, origin: Origin) {
        let Scalar { text, string, .. } = scalar;
        let needs_indent_hint = string.starts_with(|c| c == ' ' || is_break(c));
        let chomping = match string.strip_suffix(is_break) {
            None => "-",
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
            Some(_) => "",
        };
        self.put(
            &["|", if needs_indent_hint { "2" } else { "" }, chomping].concat(),
            origin,
        );
        self.start_line(0);
        let mut line: Range<usize> = 0..0;
        for content in string.split_inclusive(is_break) {
            line = line.end..line.end + content.len();
            if !content.starts_with(is_break) {
                self.start_line(scalar.indent);
            }
            self.output.push_slice(text, line.clone());
            self.column = usize::from(!content.ends_with(is_break));
        }
    }
}

fn can_fold_at(scalar: Scalar, space: usize, style: Style) -> bool {
    let (before, after) = (&scalar.string[..space], &scalar.string[space + 1..]);
    let is_inside = !before.is_empty() && !after.is_empty();
    let keeps_next_space = style == Style::Double || !after.starts_with(' ');
    scalar.may_fold && is_inside && !before.ends_with(' ') && keeps_next_space
}

fn escape(c: char, style: Style) -> Option<String> {
    match style {
        Style::Single if c == '\'' => return Some("''".into()),
        Style::Double if !is_printable(c) || is_break(c) || c == '"' || c == '\\' => {}
        _ => return None,
    }
    let letter = match c {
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
        '"' | '\\' => c,
        ..='\u{ff}' => return Some(format!("\\x{:02X}", u32::from(c))),
        ..='\u{ffff}' => return Some(format!("\\u{:04X}", u32::from(c))),
        _ => return Some(format!("\\U{:08X}", u32::from(c))),
    };
    Some(format!("\\{letter}"))
}
