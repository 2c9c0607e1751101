//! The schemas that kustomizations and patches are searched with. Each gives its documents one type, whatever they say.

mod kustomization;
mod patch;

use manifix_schema::{Field, Kind, Object, Schema, Type, TypeId, Version};

pub(super) use kustomization::KUSTOMIZATION;
pub(super) use patch::{of_operations, of_strategic_patch};

/// The types of a schema that is being put together.
struct Types(Vec<Type>);

impl Types {
    fn new() -> Self {
        Self(vec![Type::Any])
    }

    fn add(&mut self, ty: Type) -> TypeId {
        self.0.push(ty);
        TypeId::at(self.0.len() - 1)
    }

    fn into_schema(self, version: Version, kinds: Vec<Kind>, document_type: TypeId) -> Schema {
        Schema {
            version,
            kinds,
            packed_types: Default::default(),
            unpacked_types: self.0,
            any_kind: TypeId::ANY,
            list_kind: TypeId::ANY,
            document_type: Some(document_type),
        }
    }
}

fn object(id: &str, mut fields: Vec<Field>) -> Object {
    fields.sort_by(|a, b| a.name.cmp(&b.name));
    Object {
        id: id.to_owned(),
        fields,
        ..Object::default()
    }
}

fn optional(name: &str, ty: TypeId) -> Field {
    Field {
        name: name.to_owned(),
        ty,
        required: false,
        keeps_empty: false,
        unvalidated: false,
    }
}

fn required(name: &str, ty: TypeId) -> Field {
    Field {
        required: true,
        ..optional(name, ty)
    }
}

fn choice<'a>(values: impl IntoIterator<Item = &'a str>) -> Type {
    Type::Enum(values.into_iter().map(str::to_owned).collect())
}
