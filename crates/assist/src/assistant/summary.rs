//! Types and fields, in words.

use manifix_schema::{Field, Format, Kind, Object, Schema, Type, TypeId};

use super::{Assistant, kinds};
use crate::answer::{Hit, Summary};

impl Assistant<'_> {
    pub(super) fn field_summary(self, owner: &Object, field: &Field) -> Summary {
        let own = self.described(|table| table.of_field(&owner.id, &field.name));
        Summary {
            name: field.name.clone(),
            type_name: type_name(self.schema, field.ty),
            description: own.map(str::to_owned).or_else(|| self.type_description(field.ty)),
            required: field.required,
            values: match &self.schema[element(self.schema, field.ty)] {
                Type::Enum(values) => values.clone(),
                _ => Vec::new(),
            },
        }
    }

    pub(super) fn kind_hit(self, kind: &Kind) -> Hit {
        let field = Summary {
            name: kind.name.clone(),
            type_name: kind.api_version.clone(),
            description: kind.root.and_then(|root| self.type_description(root)),
            required: false,
            values: Vec::new(),
        };
        Hit {
            path: kinds::path(self.schema, kind),
            field,
        }
    }

    pub(super) fn type_description(self, ty: TypeId) -> Option<String> {
        self.described(|table| table.of_type(&inner_object(self.schema, ty)?.id))
            .map(str::to_owned)
    }
}

/// What is inside any lists and maps.
fn element(schema: &Schema, mut ty: TypeId) -> TypeId {
    while let Type::List(inner) | Type::Map(inner) | Type::Either(inner, _) = schema[ty] {
        ty = inner;
    }
    ty
}

/// The object whose fields come next on a path, which passes over indexes and the keys of maps.
pub(super) fn inner_object(schema: &Schema, ty: TypeId) -> Option<&Object> {
    schema.object(element(schema, ty))
}

fn type_name(schema: &Schema, ty: TypeId) -> String {
    match &schema[ty] {
        Type::Boolean => "boolean",
        Type::Int32 | Type::Int64 => "integer",
        Type::Number => "number",
        Type::String | Type::Enum(_) => "string",
        Type::Formatted(Format::Base64) => "base64 string",
        Type::Formatted(Format::Time | Format::MicroTime) => "timestamp",
        Type::IntOrString => "integer or string",
        Type::Quantity => "quantity",
        Type::List(item) => return format!("[]{}", type_name(schema, *item)),
        Type::Map(value) => return format!("map[string]{}", type_name(schema, *value)),
        Type::Either(a, b) => return format!("{} or {}", type_name(schema, *a), type_name(schema, *b)),
        // The objects of a CRD are named after their fields, which would say nothing new.
        Type::Object(object) if object.name().starts_with(char::is_uppercase) => object.name(),
        Type::Object(_) | Type::Resource => "object",
        Type::Any => "any",
    }
    .into()
}
