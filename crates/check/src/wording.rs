//! What messages call the types of a schema.

use manifix_schema::{Schema, TypeId};

/// What people call an object: "Pod" for both `Pod` and `PodSpec`.
pub fn type_name(schema: &Schema, ty: TypeId) -> &str {
    let name = schema.object(ty).map_or("value", |object| object.name());
    match name {
        "ObjectMeta" => "metadata",
        "JSONSchemaProps" => "schema",
        _ => name.strip_suffix("Spec").unwrap_or(name),
    }
}
