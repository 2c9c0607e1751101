//! The values of CEL, and a resource's data as such a value.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use manifix_crd::JsonSchemaProps;
use serde_json::Value as Json;

use crate::Type;
use crate::escaping::unescape;
use crate::library::network::Cidr;
use crate::library::quantity::Quantity;
use crate::library::time::{self, Timestamp};
use crate::library::url::Url;

/// Cheap to clone.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Arc<str>),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    /// By its name.
    Type(Arc<str>),
    List(Arc<List>),
    Map(Arc<Map>),
    Optional(Option<Arc<Value>>),
    Quantity(Arc<Quantity>),
    Url(Arc<Url>),
    Ip(IpAddr),
    Cidr(Cidr),
    Semver(Arc<semver::Version>),
    /// By its name, such as `dns1123Label`.
    Format(&'static str),
}

#[derive(Debug)]
pub struct List {
    pub(crate) items: Vec<Value>,
    pub(crate) kind: ListKind,
    pub(crate) is_of_resource: bool,
}

/// A list's `x-kubernetes-list-type`. On the left of `==` or `+`, it decides whether order counts and items merge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ListKind {
    Atomic,
    Set,
    /// With the fields that identify an item.
    Map(Vec<String>),
}

/// A map, or an object of a schema.
#[derive(Debug, Default)]
pub struct Map {
    pub(crate) entries: BTreeMap<Key, Value>,
    /// The fields of an object are read by their escaped names.
    is_object: bool,
    pub(crate) is_of_resource: bool,
    /// The fields that are null. To a rule they are absent, but they count for `==`.
    pub(crate) null_fields: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Bool(bool),
    /// `1`, `1u` and `1.0` are one key.
    Number(i128),
    String(Arc<str>),
}

impl Value {
    /// The value that a rule sees of `data`, which is valid under `schema`.
    pub fn from_json(data: &Json, schema: &JsonSchemaProps) -> Self {
        match data {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => {
                let double = number.as_f64().unwrap_or_default();
                // kubectl sends `2.0` as `2`.
                let integer = number.as_i64().or((double.fract() == 0.0).then_some(double as i64));
                match integer {
                    Some(integer) if schema.type_name() != "number" => Self::Int(integer),
                    _ => Self::Double(double),
                }
            }
            Json::String(text) => Self::formatted(text, schema).unwrap_or_else(|| Self::string(text)),
            Json::Array(items) => {
                let item_schema = schema.items().unwrap_or(JsonSchemaProps::empty());
                let items = items.iter().map(|item| Self::from_json(item, item_schema)).collect();
                let kind = match schema.x_list_type.as_str() {
                    "set" => ListKind::Set,
                    "map" => ListKind::Map(schema.x_list_map_keys.clone()),
                    _ => ListKind::Atomic,
                };
                Self::List(Arc::new(List {
                    items,
                    kind,
                    is_of_resource: true,
                }))
            }
            Json::Object(fields) => Self::Map(Arc::new(Map::from_json(fields, schema))),
        }
    }

    /// What `oldSelf` is in a rule with `optionalOldSelf`.
    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    pub(crate) fn string(text: &str) -> Self {
        Self::String(text.into())
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Arc::new(List {
            items: items.into_iter().collect(),
            kind: ListKind::Atomic,
            is_of_resource: false,
        }))
    }

    pub(crate) fn map(entries: BTreeMap<Key, Self>) -> Self {
        Self::Map(Arc::new(Map {
            entries,
            ..Map::default()
        }))
    }

    pub(crate) fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    fn formatted(text: &str, schema: &JsonSchemaProps) -> Option<Self> {
        if schema.x_int_or_string {
            return None;
        }
        match schema.format.as_str() {
            "byte" => {
                let bytes = BASE64_URL_SAFE.decode(text).or_else(|_| BASE64_STANDARD.decode(text));
                Some(Self::Bytes(bytes.ok()?.into()))
            }
            "date" => time::parse_timestamp(&format!("{text}T00:00:00Z")).map(Self::Timestamp),
            "date-time" => time::parse_timestamp(&text.to_uppercase()).map(Self::Timestamp),
            "duration" => time::parse_duration_of_schema(text).map(Self::Duration),
            _ => None,
        }
    }

    pub(crate) fn literal_type(&self) -> Type {
        match self {
            Self::Null => Type::Null,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Uint(_) => Type::Uint,
            Self::Double(_) => Type::Double,
            Self::String(_) => Type::String,
            Self::Bytes(_) => Type::Bytes,
            _ => Type::Dyn,
        }
    }

    /// What `type()` gives for it.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Type(_) => "type",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
        }
    }
}

impl Map {
    fn from_json(fields: &serde_json::Map<String, Json>, schema: &JsonSchemaProps) -> Self {
        let mut map = Self {
            is_object: schema.map_values().is_none(),
            is_of_resource: true,
            ..Self::default()
        };
        for (name, field) in fields {
            if map.is_object && field.is_null() {
                map.null_fields.push(name.clone());
                continue;
            }
            // The header of a resource need not be in its schema. The checker keeps rules from other unlisted fields.
            let member = schema.member(name).unwrap_or(JsonSchemaProps::empty());
            map.entries
                .insert(Key::String(name.as_str().into()), Value::from_json(field, member));
        }
        map.null_fields.sort();
        map
    }

    pub(crate) fn get(&self, key: &Key) -> Option<&Value> {
        let stored = match key {
            Key::String(name) if self.is_object && name.contains("__") => {
                Cow::Owned(Key::String(unescape(name).into()))
            }
            _ => Cow::Borrowed(key),
        };
        self.entries.get(&stored)
    }
}

impl Key {
    /// `None` for a value that no map has as a key.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Bool(flag) => Some(Self::Bool(flag)),
            Value::Int(number) => Some(Self::Number(number.into())),
            Value::Uint(number) => Some(Self::Number(number.into())),
            Value::Double(number) if number.fract() == 0.0 => Some(Self::Number(number as i128)),
            Value::String(ref text) => Some(Self::String(text.clone())),
            _ => None,
        }
    }

    pub(crate) fn to_value(&self) -> Value {
        match self {
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => i64::try_from(*number).map_or(Value::Uint(*number as u64), Value::Int),
            Self::String(text) => Value::String(text.clone()),
        }
    }
}
