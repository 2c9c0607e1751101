//! The phrases that messages share.

use manifix_schema::{Format, Schema, Type, TypeId};
use manifix_yaml::{Node, Value};

/// A user's text between backticks: on one line, short, and with nothing invisible in it.
pub fn code(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("`");
    for c in text.chars().take(LONGEST) {
        match c {
            '`' => shown.push('\''),
            '"' | '\'' | '\\' => shown.push(c),
            _ => shown.extend(c.escape_debug()),
        }
    }
    match text.chars().nth(LONGEST) {
        Some(_) => shown + "…`",
        None if text.is_empty() => shown + "\"\"`",
        None => shown + "`",
    }
}

/// Such as "`a`, `b` or `c`". A long list is cut short.
pub fn list<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    const LONGEST: usize = 8;
    let mut names: Vec<_> = names.into_iter().map(code).collect();
    if names.len() > LONGEST {
        let rest = names.split_off(LONGEST - 1);
        names.push(format!("{} more", rest.len()));
    }
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

/// What to call a node: "`ports`", "this item of `ports`" or "this document".
pub fn subject(node: Node) -> String {
    let key = |node: Node| node.key().map(|key| code(key.as_str().unwrap_or_default()));
    key(node).unwrap_or_else(|| match node.parent().map(key) {
        Some(Some(list)) => format!("this item of {list}"),
        Some(None) => "this item".into(),
        None => "this document".into(),
    })
}

pub fn capitalized(phrase: &str) -> String {
    let mut chars = phrase.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// What people call an object: "Pod" for both `Pod` and `PodSpec`.
pub fn type_name(schema: &Schema, ty: TypeId) -> &str {
    let name = schema.object(ty).map_or("value", |object| object.name());
    match name {
        "ObjectMeta" => "metadata",
        "JSONSchemaProps" => "schema",
        _ => name.strip_suffix("Spec").unwrap_or(name),
    }
}

/// Such as "a list".
pub(crate) fn expected(schema: &Schema, ty: TypeId) -> String {
    match &schema[ty] {
        Type::Any => "anything",
        Type::Boolean => "`true` or `false`",
        Type::Int32 | Type::Int64 => "a whole number",
        Type::Number => "a number",
        Type::String | Type::Enum(_) => "a string",
        Type::Formatted(Format::Base64) => "base64 text",
        Type::Formatted(Format::Time) => "a time such as `2025-01-31T09:00:00Z`",
        Type::Formatted(Format::MicroTime) => "a time such as `2025-01-31T09:00:00.000000Z`",
        Type::IntOrString => "a whole number or a string",
        Type::Quantity => "a quantity such as `500m` or `2Gi`",
        Type::List(_) => "a list",
        Type::Map(_) => "a map of `key: value` lines",
        Type::Object(_) | Type::Resource => "a map of fields",
        Type::Either(first, second) => return format!("{} or {}", expected(schema, *first), expected(schema, *second)),
    }
    .into()
}

/// Such as "the number `80`".
pub(crate) fn found(node: Node) -> String {
    match node.value() {
        Value::Null => "empty".into(),
        Value::Bool(_) => format!("the boolean {}", code(node.source())),
        Value::Int(_) | Value::Float(_) => format!("the number {}", code(node.source())),
        Value::Str(text) => format!("the string {}", code(text)),
        Value::List => "a list".into(),
        Value::Map => "a map".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_cannot_hide_or_break_out() {
        assert_eq!(code("a`b\u{1b}[0m\n\u{a0}值"), "`a'b\\u{1b}[0m\\n\\u{a0}值`");
        assert_eq!(list(["a", "b", "c"], "or"), "`a`, `b` or `c`");
    }
}
