//! The type of a value together with how large it can be, and how both follow from a CRD's schema.

use std::collections::BTreeMap;
use std::sync::Arc;

use manifix_crd::JsonSchemaProps;
use manifix_schema::Version;
use serde_json::Number;

use crate::escaping::escape;
use crate::types::{Object, Type};

/// The server takes no larger request. It prices a value that has no bound as if it filled one.
const MAX_REQUEST_BYTES: u64 = 3 << 20;

/// What is left of a request for the inside of a string, a list or a map.
const MAX_CONTENT_BYTES: u64 = MAX_REQUEST_BYTES - 2;

/// `maxLength` counts characters, and the server allows this many bytes for each.
const BYTES_PER_CHARACTER: u64 = 4;

const ENUM_BOUNDS_STRING_SINCE: Version = Version::v1(29);
const INT_OR_STRING_HAS_LENGTH_SINCE: Version = Version::v1(34);

#[derive(Clone, Debug)]
pub struct Declaration {
    pub(crate) ty: Type,
    /// The most items, entries or bytes. The server leaves it 0 for numbers, objects and the keys of a CRD's maps.
    pub(crate) max_size: u64,
    pub(crate) min_json_bytes: u64,
    /// A list's items, or a map's values.
    pub(crate) element: Option<Arc<Declaration>>,
    pub(crate) max_key_size: u64,
}

impl Declaration {
    /// `None` if rules cannot see such a value, because the schema does not give its type.
    /// `is_resource` says that it is the schema of a whole resource.
    pub fn of_schema(schema: &JsonSchemaProps, is_resource: bool, release: Version) -> Option<Self> {
        if schema.x_int_or_string {
            let bound = limit(&schema.max_length).filter(|_| release >= INT_OR_STRING_HAS_LENGTH_SINCE);
            return Some(Self::sized(Type::Dyn, bound.map_or(MAX_CONTENT_BYTES, in_bytes), 1));
        }
        let declaration = match schema.type_name() {
            "boolean" => Self::sized(Type::Bool, 0, "true".len() as u64),
            "integer" => Self::sized(Type::Int, 0, 1),
            "number" => Self::sized(Type::Double, 0, 1),
            "string" => Self::of_string(schema, release),
            "array" => {
                let item = Self::of_schema(schema.items()?, false, release)?;
                let fitting = MAX_CONTENT_BYTES / (item.min_json_bytes + ",".len() as u64);
                Self::list(item, limit(&schema.max_items).unwrap_or(fitting))
            }
            "object" if let Some(values) = schema.map_values() => {
                let value = Self::of_schema(values, false, release)?;
                let fitting = MAX_CONTENT_BYTES / (value.min_json_bytes + r#""ab":,"#.len() as u64);
                Self::map(0, value, limit(&schema.max_properties).unwrap_or(fitting))
            }
            "object" => Self::of_object(schema, is_resource || schema.x_embedded_resource, release),
            _ => return None,
        };
        Some(declaration)
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// How many such values fit into one request.
    pub fn max_per_request(&self) -> u64 {
        MAX_REQUEST_BYTES / (self.min_json_bytes + 1)
    }

    /// A value whose size does not matter.
    pub(crate) fn of(ty: Type) -> Self {
        Self::sized(ty, 0, 1)
    }

    pub(crate) fn sized(ty: Type, max_size: u64, min_json_bytes: u64) -> Self {
        Self {
            ty,
            max_size,
            min_json_bytes,
            element: None,
            max_key_size: 0,
        }
    }

    fn list(item: Self, max_items: u64) -> Self {
        let ty = Type::list(item.ty.clone());
        Self {
            element: Some(Arc::new(item)),
            ..Self::sized(ty, max_items, 2)
        }
    }

    pub(crate) fn map(max_key_size: u64, value: Self, max_entries: u64) -> Self {
        let ty = Type::map(Type::String, value.ty.clone());
        Self {
            element: Some(Arc::new(value)),
            max_key_size,
            ..Self::sized(ty, max_entries, 2)
        }
    }

    fn of_string(schema: &JsonSchemaProps, release: Version) -> Self {
        let max_length = limit(&schema.max_length);
        match schema.format.as_str() {
            "byte" => Self::sized(Type::Bytes, max_length.unwrap_or(MAX_CONTENT_BYTES), 2),
            "duration" => Self::sized(Type::Duration, 32, 3),
            "date" => Self::sized(Type::Timestamp, 12, 12),
            "date-time" => Self::sized(Type::Timestamp, 32, 21),
            _ => {
                let lengths = schema
                    .enum_values()
                    .iter()
                    .map(|value| value.as_str().map_or(0, str::len) as u64);
                let longest_value = lengths.max().filter(|_| release >= ENUM_BOUNDS_STRING_SINCE);
                let bound = max_length.map(in_bytes).or(longest_value);
                Self::sized(Type::String, bound.unwrap_or(MAX_CONTENT_BYTES), 2)
            }
        }
    }

    fn of_object(schema: &JsonSchemaProps, is_resource: bool, release: Version) -> Self {
        let mut properties: BTreeMap<&str, &JsonSchemaProps> = schema.properties().collect();
        let header = (is_resource && !declares_header(schema)).then(header);
        properties.extend(header.iter().flat_map(JsonSchemaProps::properties));

        let mut object = Object::default();
        let mut min_json_bytes = 2;
        for (name, property) in properties {
            let Some(field) = Self::of_schema(property, false, release) else {
                continue;
            };
            if schema.requires(name) && property.default.is_none() {
                min_json_bytes += (name.len() + r#""":,"#.len()) as u64 + field.min_json_bytes;
            }
            if let Some(escaped) = escape(name) {
                object.fields.insert(escaped, field);
            }
        }
        Self::sized(Type::Object(Arc::new(object)), 0, min_json_bytes)
    }
}

/// The fields that rules see in every resource. They replace the schema's own, unless that has all of them.
fn header() -> JsonSchemaProps {
    let with_strings = |names: [&str; 2]| {
        let mut object = JsonSchemaProps::of_type("object");
        for name in names {
            let string = Box::new(JsonSchemaProps::of_type("string"));
            object.properties.insert(name.to_owned(), string);
        }
        object
    };
    let mut header = with_strings(["apiVersion", "kind"]);
    let metadata = with_strings(["name", "generateName"]);
    header.properties.insert("metadata".to_owned(), Box::new(metadata));
    header
}

fn declares_header(schema: &JsonSchemaProps) -> bool {
    let has_strings = |object: &JsonSchemaProps, names: [&str; 2]| {
        let is_string = |name| object.property(name).is_some_and(|field| field.type_name() == "string");
        names.into_iter().all(is_string)
    };
    let metadata = schema.property("metadata").unwrap_or(JsonSchemaProps::empty());
    has_strings(schema, ["apiVersion", "kind"]) && has_strings(metadata, ["name", "generateName"])
}

/// A negative limit counts as 0.
fn limit(written: &Option<Number>) -> Option<u64> {
    Some(written.as_ref()?.as_f64()? as u64)
}

fn in_bytes(characters: u64) -> u64 {
    characters.saturating_mul(BYTES_PER_CHARACTER)
}
