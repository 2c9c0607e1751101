//! What messages call the types of a schema.

use manifix_diagnostic::wording::backticked;
use manifix_schema::{Schema, TypeId};
use manifix_yaml::Node;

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
