//! `toToml` and `fromToml`.

use manifix_sprig::json;
use manifix_template::{
    Call, Data, Entry, IntType, Map, Origin, Result, Text, TextBuilder, Value, format, types, utf8,
};

/// The words of the library that Helm uses, which `toToml` prints in place of a result.
type Complaint = &'static str;

/// Every part has the one `origin`.
pub(crate) fn read(text: &Text, origin: Origin) -> std::result::Result<Value, String> {
    let table = text
        .as_str()
        .parse()
        .map_err(|error: toml::de::Error| format!("toml: {}", error.message()))?;
    Ok(converted(&toml::Value::Table(table), origin))
}

fn converted(value: &toml::Value, origin: Origin) -> Value {
    let data = match value {
        toml::Value::String(text) => Data::Str(Text::new(text, origin)),
        toml::Value::Integer(number) => Data::Int(*number, IntType::Int64),
        toml::Value::Float(number) => Data::Float(*number),
        toml::Value::Boolean(flag) => Data::Bool(*flag),
        toml::Value::Datetime(time) => Data::Str(Text::new(time.to_string(), origin)),
        toml::Value::Array(items) => return Vec::from_iter(items.iter().map(|item| converted(item, origin))).into(),
        toml::Value::Table(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| Entry::new(Text::new(key, origin), converted(value, origin)));
            Data::Map(Map::new(&types::MAP, entries.collect()))
        }
    };
    Value::new(data, origin)
}

pub(crate) fn write(call: &mut Call) -> Result<std::result::Result<Text, Complaint>> {
    call.consume(call.value(0))?;
    let mut writer = Writer {
        output: TextBuilder::default(),
        layout: call.own_origin(),
    };
    let value = json::simplified(call.value(0));
    let written = match &value.data {
        Data::Map(map) => writer.table(map, &mut Vec::new()),
        Data::Nil if !call.value(0).is_nil() => Ok(()),
        _ if is_list_of_tables(&value) => Err("toml: top-level values must be Go maps or structs"),
        _ => writer.inline(&value),
    };
    Ok(written.map(|()| writer.output.finish()))
}

struct Writer {
    output: TextBuilder,
    layout: Origin,
}

fn is_list_of_tables(value: &Value) -> bool {
    let items = value.as_list().map_or(&[][..], |list| list.items());
    !items.is_empty() && items.iter().all(|item| item.as_map().is_some())
}

/// The entries of a table but for the nil ones: first the plain values, and then the tables.
fn ordered(map: &Map) -> Vec<Entry> {
    let entries = json::entries(map).into_iter();
    let simple = entries.map(|entry| Entry::new(entry.key, json::simplified(&entry.value).into_owned()));
    let mut entries = Vec::from_iter(simple.filter(|entry| !entry.value.is_nil()));
    entries.sort_by_key(|entry| entry.value.as_map().is_some() || is_list_of_tables(&entry.value));
    entries
}

impl Writer {
    fn put(&mut self, text: &str) {
        self.output.push(text, self.layout);
    }

    fn start_line(&mut self, depth: usize) {
        self.put(&"  ".repeat(depth));
    }

    fn table(&mut self, map: &Map, path: &mut Vec<Text>) -> std::result::Result<(), Complaint> {
        for Entry { key, value } in ordered(map) {
            path.push(key.clone());
            if let Some(inner) = value.as_map() {
                self.header(path, "[", "]", path.len() == 1);
                self.table(inner, path)?;
            } else if let Some(list) = value.as_list().filter(|_| is_list_of_tables(&value)) {
                for inner in list.items().iter().filter_map(Value::as_map) {
                    self.header(path, "[[", "]]", true);
                    self.table(inner, path)?;
                }
            } else {
                self.start_line(path.len() - 1);
                self.pair(&key, &value)?;
                self.put("\n");
            }
            path.pop();
        }
        Ok(())
    }

    fn header(&mut self, path: &[Text], opening: &str, closing: &str, is_set_off: bool) {
        if is_set_off && !self.output.is_empty() {
            self.put("\n");
        }
        self.start_line(path.len() - 1);
        for (index, key) in path.iter().enumerate() {
            self.put(if index == 0 { opening } else { "." });
            self.key(key);
        }
        self.put(closing);
        self.put("\n");
    }

    fn pair(&mut self, key: &Text, value: &Value) -> std::result::Result<(), Complaint> {
        self.key(key);
        self.put(" = ");
        self.inline(value)
    }

    fn key(&mut self, key: &Text) {
        let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        if !key.is_empty() && key.bytes().iter().all(is_bare) {
            self.output.push_text(key);
        } else {
            self.string(key);
        }
    }

    fn inline(&mut self, value: &Value) -> std::result::Result<(), Complaint> {
        match &value.data {
            Data::Nil => return Err("toml: cannot encode array with nil element"),
            Data::Str(text) => self.string(text),
            Data::Float(number) => {
                let digits = format::shortest_float(*number);
                let point = if digits.contains(['.', 'e']) { "" } else { ".0" };
                self.output.push(format!("{digits}{point}"), value.origin.rewritten());
            }
            Data::List(list) => {
                self.put("[");
                for (index, item) in list.items().iter().enumerate() {
                    self.put(if index == 0 { "" } else { ", " });
                    self.inline(item)?;
                }
                self.put("]");
            }
            Data::Map(map) => {
                self.put("{");
                for (index, entry) in ordered(map).iter().enumerate() {
                    self.put(if index == 0 { "" } else { ", " });
                    self.pair(&entry.key, &entry.value)?;
                }
                self.put("}");
            }
            _ => self.output.push_text(&format::to_text(value)),
        }
        Ok(())
    }

    fn string(&mut self, text: &Text) {
        if self.output.is_too_long() {
            return;
        }
        self.put("\"");
        for rune in utf8::runes(text.bytes()) {
            let escape = match rune.char {
                '"' | '\\' => format!("\\{}", rune.char),
                '\u{8}' => "\\b".into(),
                '\t' => "\\t".into(),
                '\n' => "\\n".into(),
                '\u{c}' => "\\f".into(),
                '\r' => "\\r".into(),
                c if c.is_ascii_control() => format!("\\u{:04x}", u32::from(c)),
                _ => {
                    self.output.push_slice(text, rune.range());
                    continue;
                }
            };
            self.output.push_rewritten(escape, text, rune.range());
        }
        self.put("\"");
    }
}
