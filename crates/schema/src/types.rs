//! The types of values, objects and fields.

use serde::{Deserialize, Serialize};

use crate::Version;

/// An index into the types of a [`Schema`](crate::Schema).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TypeId(u32);

impl TypeId {
    pub const ANY: Self = Self(0);

    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the server can decode a value into. Null fits every type.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Any,
    Boolean,
    Int32,
    Int64,
    Number,
    String,
    /// A string that must be one of these.
    Enum(Vec<String>),
    /// A string that must parse in this format.
    Formatted(Format),
    IntOrString,
    /// A number, or a string such as `500m` or `2Gi`.
    Quantity,
    /// A list with items of this type.
    List(TypeId),
    /// A map with keys of the user's choosing, and values of this type.
    Map(TypeId),
    Object(Object),
    /// One of two types: the first, unless the value has the shape of the second.
    Either(TypeId, TypeId),
    /// A whole object that names its own kind, such as an item of a `List`.
    Resource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Base64,
    Time,
    MicroTime,
}

/// A type with named fields: a struct in Go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Object {
    /// The Go type's package and name, such as `core/v1.Container`.
    pub id: String,
    /// Sorted by name.
    pub fields: Vec<Field>,
    /// Whether it also takes fields that are not listed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
    /// The fields that it has only in other Kubernetes versions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_versions: Vec<OtherVersionField>,
}

impl Object {
    /// The name without the package, such as `Container`.
    pub fn name(&self) -> &str {
        self.id.rsplit('.').next().unwrap_or_default()
    }

    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by(|field| field.name.as_str().cmp(name)).ok()
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.field_index(name).map(|index| &self.fields[index])
    }

    /// For a field that it lacks in this release, the nearest release in which it has that field.
    pub fn release_with(&self, name: &str) -> Option<Version> {
        let field = self.other_versions.iter().find(|field| field.name == name)?;
        Some(field.nearest)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: TypeId,
    /// Whether the server refuses the object without it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// Whether the server can tell an empty value (`""`, `0`, `{}`) from none: it is a pointer in Go.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_empty: bool,
    /// Whether the server decodes the value on creation, but then drops it or never validates it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unvalidated: bool,
}

/// A field that the object has in other releases, but not in this one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OtherVersionField {
    pub name: String,
    /// The nearest release that has it.
    pub nearest: Version,
}
