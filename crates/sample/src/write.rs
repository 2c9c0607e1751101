//! Writes a sample as YAML, with what its schema says of each field as comments.

use manifix_custom::{Props, first_sentence};
use manifix_yaml::emit;
use serde_json::Value as Json;

use crate::compose::{absent_fields, is_authored};

const WIDTH: usize = 100;

pub(crate) fn commented(object: &Json, schema: Props, unmet: &[String]) -> String {
    let mut lines = Vec::new();
    if !unmet.is_empty() {
        lines.extend(comment("This sample may be refused as it stands:", 0));
        lines.extend(unmet.iter().flat_map(|fault| comment(&format!("- {fault}"), 0)));
    }
    lines.extend(comment(summary(schema), 0));
    lines.extend(entries(object, schema, 0));
    lines.join("\n") + "\n"
}

fn entries(map: &Json, props: Props, indent: usize) -> Vec<String> {
    let is_resource = indent == 0 || props.is_embedded();
    let mut present: Vec<_> = map.as_object().into_iter().flatten().collect();
    present.sort_by_key(|(name, _)| (is_authored(name, is_resource), *name != "name", !props.requires(name)));
    let mut lines = Vec::new();
    for (name, value) in present {
        let field = props
            .member(name)
            .filter(|_| is_authored(name, is_resource))
            .unwrap_or(Props(&Json::Null));
        if props.property(name).is_some() && is_authored(name, is_resource) {
            lines.extend(comment(summary(field), indent));
            lines.extend(comment(&facts(field, props.requires(name)), indent));
        }
        let head = format!("{:indent$}{}:", "", emit::string(name));
        match value {
            Json::Object(inner) if !inner.is_empty() => {
                lines.extend([head].into_iter().chain(entries(value, field, indent + 2)))
            }
            Json::Array(inner) if !inner.is_empty() => {
                lines.extend([head].into_iter().chain(items(inner, field, indent)))
            }
            _ => {
                lines.push(format!("{head} {}", scalar(value)));
                lines.extend(entries(value, field, indent + 2));
            }
        }
    }
    let absent: Vec<_> = absent_fields(map, props, is_resource).map(|(name, _)| name).collect();
    if !absent.is_empty() {
        lines.extend(comment(&format!("Other fields: {}.", absent.join(", ")), indent));
    }
    lines
}

fn items(list: &[Json], props: Props, indent: usize) -> Vec<String> {
    let item = |value: &Json| {
        let mut lines = entries(value, props.items().unwrap_or(Props(&Json::Null)), indent + 2);
        match lines.iter().position(|line| !line.trim_start().starts_with('#')) {
            Some(first) => lines[first].replace_range(indent..=indent, "-"),
            None => lines.insert(0, format!("{:indent$}- {}", "", scalar(value))),
        }
        lines
    };
    list.iter().flat_map(item).collect()
}

/// On one line, which serves for the odd list in a list too.
fn scalar(value: &Json) -> String {
    value.as_str().map_or_else(|| flow(value), emit::string)
}

/// JSON, with the further escapes that YAML needs.
fn flow(value: &Json) -> String {
    let entry = |(key, value): (&String, _)| format!("{}:{}", emit::quoted(key), flow(value));
    match value {
        Json::String(text) => emit::quoted(text),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(",")),
        Json::Object(entries) => format!("{{{}}}", Vec::from_iter(entries.iter().map(entry)).join(",")),
        other => other.to_string(),
    }
}

fn summary(props: Props<'_>) -> &str {
    first_sentence(props.text("description"))
}

fn facts(props: Props, is_required: bool) -> String {
    let mut facts = Vec::from_iter(is_required.then(|| "Required.".to_owned()));
    let choices: Vec<_> = props.items().unwrap_or(props).list("enum").iter().map(scalar).collect();
    facts.extend((choices.len() > 1).then(|| format!("One of: {}.", choices.join(", "))));
    facts.extend(props.default().map(|default| format!("Default: {}.", scalar(default))));
    facts.join(" ")
}

/// Whatever `text` holds, it cannot end its comment.
fn comment(text: &str, indent: usize) -> Vec<String> {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{:indent$}# {word}", "")),
        }
    }
    lines
}
