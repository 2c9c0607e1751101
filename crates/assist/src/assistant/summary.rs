//! Summarises kinds, types and fields for display.

use manifix_descriptions::Descriptions;
use manifix_schema::{Field, Format, Kind, Object, Schema, Type, TypeId};

use super::{Assistant, kinds};
use crate::answer::{Hit, Summary};

impl<'a> Assistant<'a> {
    /// A field without a description of its own gets that of its type.
    pub(super) fn field_summary(self, owner: &Object, field: &Field) -> Summary {
        let description = self
            .field_description(owner, field)
            .or_else(|| self.type_description(field.ty));
        let values = match &self.schema[element_type(self.schema, field.ty)] {
            Type::Enum(values) => values.clone(),
            _ => Vec::new(),
        };
        Summary {
            name: field.name.clone(),
            type_name: type_name(self.schema, field.ty),
            description: description.map(str::to_owned),
            required: field.required,
            values,
        }
    }

    pub(super) fn kind_summary(self, kind: &Kind) -> Summary {
        let description = kind.root.and_then(|root| self.type_description(root));
        Summary {
            name: kind.name.clone(),
            type_name: kind.api_version.clone(),
            description: description.map(str::to_owned),
            required: false,
            values: Vec::new(),
        }
    }

    pub(super) fn kind_hit(self, kind: &Kind) -> Hit {
        Hit {
            path: kinds::path(self.schema, kind),
            field: self.kind_summary(kind),
        }
    }

    pub(super) fn field_description(self, owner: &Object, field: &Field) -> Option<&'a str> {
        self.description_tables()
            .find_map(|table| table.of_field(&owner.id, &field.name))
    }

    pub(super) fn type_description(self, ty: TypeId) -> Option<&'a str> {
        let object = inner_object(self.schema, ty)?;
        self.description_tables().find_map(|table| table.of_type(&object.id))
    }

    fn description_tables(self) -> impl Iterator<Item = &'a Descriptions> {
        [self.built_in_descriptions, self.custom_descriptions]
            .into_iter()
            .flatten()
    }
}

/// The type inside any lists and maps: `Container` for `[]Container`.
fn element_type(schema: &Schema, mut ty: TypeId) -> TypeId {
    while let Type::List(inner) | Type::Map(inner) | Type::Either(inner, _) = schema[ty] {
        ty = inner;
    }
    ty
}

/// The object whose fields may follow `ty` on a path. Paths leave out indexes and the keys of maps.
pub(super) fn inner_object(schema: &Schema, ty: TypeId) -> Option<&Object> {
    schema.object(element_type(schema, ty))
}

fn type_name(schema: &Schema, ty: TypeId) -> String {
    let name = match &schema[ty] {
        Type::List(item) => return format!("[]{}", type_name(schema, *item)),
        Type::Map(value) => return format!("map[string]{}", type_name(schema, *value)),
        Type::Either(first, second) => {
            return format!("{} or {}", type_name(schema, *first), type_name(schema, *second));
        }
        Type::Boolean => "boolean",
        Type::Int32 | Type::Int64 => "integer",
        Type::Number => "number",
        Type::String | Type::Enum(_) => "string",
        Type::Formatted(Format::Base64) => "base64 string",
        Type::Formatted(Format::Time | Format::MicroTime) => "timestamp",
        Type::IntOrString => "integer or string",
        Type::Quantity => "quantity",
        // The objects of a CRD are named after their fields, in lower case. Such a name would say nothing new.
        Type::Object(object) if object.name().starts_with(char::is_uppercase) => object.name(),
        Type::Object(_) | Type::Resource => "object",
        Type::Any => "any",
    };
    name.to_owned()
}
