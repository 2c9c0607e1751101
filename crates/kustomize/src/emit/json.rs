//! Prints a tree as Go's JSON encoder does. A generated name is a hash of that text, so every byte counts.

use serde_json::Value as Json;

use crate::scalar::Data;
use crate::tree::Node;

#[derive(Clone, Copy)]
pub(crate) enum JsonLayout {
    Compact,
    Indented,
}

pub(crate) fn to_json(node: &Node, layout: JsonLayout) -> String {
    let mut data = data_of(node);
    data.sort_all_objects();
    let text = match layout {
        JsonLayout::Compact => format!("{data}"),
        JsonLayout::Indented => format!("{data:#}"),
    };
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn data_of(node: &Node) -> Json {
    let Some(scalar) = node.as_scalar() else {
        if node.is_list() {
            return node.items().iter().map(data_of).collect();
        }
        return Json::from_iter(node.entries().iter().map(|entry| (entry.name(), data_of(&entry.value))));
    };
    match scalar.data() {
        Some(Data::Null) => Json::Null,
        Some(Data::Bool(flag)) => flag.into(),
        Some(Data::Int(number)) => i64::try_from(number).map_or_else(|_| (number as u64).into(), Json::from),
        Some(Data::Float(number)) => number.into(),
        Some(Data::Str(text)) => text.into(),
        None => scalar.text().into(),
    }
}
