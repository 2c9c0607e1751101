//! What messages call the types of a schema and the values of a document.

use manifix_diagnostic::wording::backticked;
use manifix_schema::{Format, Schema, Type, TypeId};
use manifix_yaml::{Node, Value};

// INTERIM: use `Subject`.
/// What to call a node: "`ports`", "this item of `ports`" or "this document".
pub fn subject(node: Node) -> String {
    let key = |node: Node| node.key().map(|key| backticked(key.as_str().unwrap_or_default()));
    key(node).unwrap_or_else(|| match node.parent().map(key) {
        Some(Some(list)) => format!("this item of {list}"),
        Some(None) => "this item".into(),
        None => "this document".into(),
    })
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
        Value::Bool(_) => format!("the boolean {}", backticked(node.source())),
        Value::Int(_) | Value::Float(_) => format!("the number {}", backticked(node.source())),
        Value::Str(text) => format!("the string {}", backticked(text)),
        Value::List => "a list".into(),
        Value::Map => "a map".into(),
    }
}
