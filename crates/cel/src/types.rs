//! The types of CEL.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::Declaration;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Known only when the expression runs.
    Dyn,
    /// A device's attribute. It is like `dyn`, but cannot be looped over.
    Any,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    /// The type of `int` and of `type(1)`.
    Type,
    List(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    Optional(Arc<Type>),
    Object(Arc<Object>),
    /// A type of one of Kubernetes' libraries, such as `Quantity`.
    Opaque(&'static str),
    /// Stands for a type that is still to be inferred.
    Variable(usize),
}

#[derive(Debug, Default)]
pub struct Object {
    /// Empty for an object of a schema.
    pub(crate) name: String,
    pub(crate) fields: BTreeMap<String, Declaration>,
    /// It has every field, of type `dyn`.
    pub(crate) is_open: bool,
}

/// Two places in a schema have different types, even if their fields are alike.
impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (!self.name.is_empty() && self.name == other.name)
    }
}

impl Type {
    pub(crate) fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub(crate) fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new(key), Arc::new(value))
    }

    pub(crate) fn optional(value: Self) -> Self {
        Self::Optional(Arc::new(value))
    }

    /// The names of an object's fields. Any other type has none.
    pub fn field_names(&self) -> Vec<&str> {
        match self {
            Self::Object(object) => object.fields.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }

    /// The types that it is made of.
    pub(crate) fn parameters(&self) -> Vec<&Self> {
        match self {
            Self::List(inner) | Self::Optional(inner) => vec![inner],
            Self::Map(key, value) => vec![key, value],
            _ => Vec::new(),
        }
    }

    /// The same type, with `change` applied to each of its parameters.
    pub(crate) fn map_parameters(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => Self::list(change(item)),
            Self::Optional(value) => Self::optional(change(value)),
            Self::Map(key, value) => Self::map(change(key), change(value)),
            other => other.clone(),
        }
    }

    /// Whether the two are equal but for their parameters.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(_), Self::List(_)) | (Self::Map(..), Self::Map(..)) => true,
            (Self::Optional(_), Self::Optional(_)) => true,
            _ => self == other,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            Self::List(item) => return write!(formatter, "list({item})"),
            Self::Map(key, value) => return write!(formatter, "map({key}, {value})"),
            Self::Optional(value) => return write!(formatter, "optional({value})"),
            Self::Dyn | Self::Variable(_) => "dyn",
            Self::Any => "any",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            Self::Type => "type",
            Self::Object(object) if object.name.is_empty() => "object",
            Self::Object(object) => &object.name,
            Self::Opaque(name) => name,
        };
        formatter.write_str(name)
    }
}
