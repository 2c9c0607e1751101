//! Writes a sample as YAML, with what its schema says of each field as comments.

use manifix_crd::JsonSchemaProps;
use manifix_custom::first_sentence;
use manifix_yaml::emit;
use serde_json::Value as Json;

use crate::fields::{absent_fields, is_fillable};

/// Comments are wrapped at this many bytes.
const MAX_COMMENT_WIDTH: usize = 100;

/// `unmet` are sentences about the constraints that the resource does not meet.
pub(crate) fn to_commented_yaml(resource: &Json, schema: &JsonSchemaProps, unmet: &[String]) -> String {
    let mut writer = Writer::default();
    if !unmet.is_empty() {
        writer.comment("This sample may be refused as it stands:", 0);
    }
    for sentence in unmet {
        writer.comment(&format!("- {sentence}"), 0);
    }
    writer.comment(first_sentence(&schema.description), 0);
    writer.fields(resource, schema, 0);
    writer.lines.join("\n") + "\n"
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
}

impl Writer {
    /// Writes the fields of an object, and names those that it lacks. Writes nothing for any other value.
    fn fields(&mut self, object: &Json, schema: &JsonSchemaProps, indent: usize) {
        let Some(fields) = object.as_object() else { return };
        let is_resource = indent == 0 || schema.x_embedded_resource;

        // The header comes first, then `name`, then the required fields.
        let mut sorted: Vec<_> = fields.iter().collect();
        sorted.sort_by_key(|(name, _)| (is_fillable(name, is_resource), *name != "name", !schema.requires(name)));
        for (name, value) in sorted {
            if !is_fillable(name, is_resource) {
                self.field(name, value, JsonSchemaProps::empty(), indent);
                continue;
            }
            if let Some(property) = schema.property(name) {
                self.comment(first_sentence(&property.description), indent);
                self.comment(&constraints_note(property, schema.requires(name)), indent);
            }
            self.field(
                name,
                value,
                schema.member(name).unwrap_or(JsonSchemaProps::empty()),
                indent,
            );
        }

        let absent = absent_fields(object, schema, is_resource);
        if !absent.is_empty() {
            let names: Vec<_> = absent.iter().map(|&(name, _)| name).collect();
            self.comment(&format!("Other fields: {}.", names.join(", ")), indent);
        }
    }

    fn field(&mut self, name: &str, value: &Json, schema: &JsonSchemaProps, indent: usize) {
        let key = format!("{:indent$}{}:", "", emit::string(name));
        match value {
            Json::Object(fields) if !fields.is_empty() => {
                self.lines.push(key);
                self.fields(value, schema, indent + 2);
            }
            Json::Array(items) if !items.is_empty() => {
                self.lines.push(key);
                for item in items {
                    self.item(item, schema.items().unwrap_or(JsonSchemaProps::empty()), indent);
                }
            }
            _ => {
                self.lines.push(format!("{key} {}", inline(value)));
                // An empty object is followed by the names of the fields that it could have.
                self.fields(value, schema, indent + 2);
            }
        }
    }

    fn item(&mut self, item: &Json, schema: &JsonSchemaProps, indent: usize) {
        let start = self.lines.len();
        self.fields(item, schema, indent + 2);
        let first_field = self.lines[start..]
            .iter_mut()
            .find(|line| !line.trim_start().starts_with('#'));
        match first_field {
            Some(line) => line.replace_range(indent..=indent, "-"),
            None => self.lines.insert(start, format!("{:indent$}- {}", "", inline(item))),
        }
    }

    /// Wraps `text` by words, so that nothing in it can end the comment. An empty text gives no line.
    fn comment(&mut self, text: &str, indent: usize) {
        let is_separator =
            |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(is_separator).filter(|word| !word.is_empty()) {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < MAX_COMMENT_WIDTH => *line += &format!(" {word}"),
                _ => lines.push(format!("{:indent$}# {word}", "")),
            }
        }
        self.lines.append(&mut lines);
    }
}

/// Such as "Required. One of: Fast, Slow. Default: Fast."
fn constraints_note(schema: &JsonSchemaProps, is_required: bool) -> String {
    let mut sentences = Vec::new();
    if is_required {
        sentences.push("Required.".to_owned());
    }
    let choices = schema.items().unwrap_or(schema).enum_values();
    if choices.len() > 1 {
        let choices: Vec<_> = choices.iter().map(inline).collect();
        sentences.push(format!("One of: {}.", choices.join(", ")));
    }
    if let Some(default) = &schema.default {
        sentences.push(format!("Default: {}.", inline(default)));
    }
    sentences.join(" ")
}

/// Any value on one line. A list inside a list is written this way too.
fn inline(value: &Json) -> String {
    value.as_str().map_or_else(|| flow_style(value), emit::string)
}

/// JSON, with the further escapes that YAML needs.
fn flow_style(value: &Json) -> String {
    match value {
        Json::String(text) => emit::quoted(text),
        Json::Array(items) => {
            let items: Vec<_> = items.iter().map(flow_style).collect();
            format!("[{}]", items.join(","))
        }
        Json::Object(fields) => {
            let entry = |(key, value): (&String, &Json)| format!("{}:{}", emit::quoted(key), flow_style(value));
            let entries: Vec<_> = fields.iter().map(entry).collect();
            format!("{{{}}}", entries.join(","))
        }
        other => other.to_string(),
    }
}
