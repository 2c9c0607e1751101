//! A CRD's OpenAPI schema.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::json::{self, is_default};

/// One node of a CRD's `openAPIV3Schema`.
///
/// As in Go, an empty string, an empty list and `false` stand for an absent keyword. A field is an `Option` where an
/// empty value differs from none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", from = "Value")]
pub struct JsonSchemaProps {
    #[serde(skip_serializing_if = "is_default")]
    pub r#type: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub format: String,
    #[serde(skip_serializing_if = "is_default")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<Value>,

    // Documentation.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub external_docs: Option<ExternalDocumentation>,

    // Limits on a value.
    #[serde(skip_serializing_if = "is_default")]
    pub r#enum: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "is_default")]
    pub minimum: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub maximum: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub exclusive_minimum: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub exclusive_maximum: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub multiple_of: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub min_length: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_length: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub min_items: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_items: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub unique_items: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub min_properties: Option<Number>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_properties: Option<Number>,
    /// A limit is written but is not a number, or `enum` is not a list. It reads as absent, so a validator must not
    /// claim to have checked a value against this schema.
    #[serde(skip)]
    pub has_malformed_limit: bool,

    // Nested schemas.
    /// The schemas are boxed because a `BTreeMap` reserves room for eleven values at a time.
    #[serde(skip_serializing_if = "is_default")]
    pub properties: BTreeMap<String, Box<Self>>,
    #[serde(skip_serializing_if = "is_default")]
    pub required: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub additional_properties: Option<JsonSchemaPropsOrBool>,
    #[serde(skip_serializing_if = "is_default")]
    pub items: Option<Box<Self>>,
    #[serde(skip_serializing_if = "is_default")]
    pub all_of: Vec<Self>,
    #[serde(skip_serializing_if = "is_default")]
    pub any_of: Vec<Self>,
    #[serde(skip_serializing_if = "is_default")]
    pub one_of: Vec<Self>,
    #[serde(skip_serializing_if = "is_default")]
    pub not: Option<Box<Self>>,

    // Kubernetes' extensions.
    /// The value is a Kubernetes object in its own right, inside the custom resource.
    #[serde(rename = "x-kubernetes-embedded-resource", skip_serializing_if = "is_default")]
    pub x_embedded_resource: bool,
    #[serde(rename = "x-kubernetes-int-or-string", skip_serializing_if = "is_default")]
    pub x_int_or_string: bool,
    #[serde(rename = "x-kubernetes-list-map-keys", skip_serializing_if = "is_default")]
    pub x_list_map_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-list-type", skip_serializing_if = "is_default")]
    pub x_list_type: String,
    #[serde(rename = "x-kubernetes-map-type", skip_serializing_if = "is_default")]
    pub x_map_type: String,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields", skip_serializing_if = "is_default")]
    pub x_preserve_unknown_fields: bool,
    #[serde(rename = "x-kubernetes-validations", skip_serializing_if = "is_default")]
    pub x_validations: Vec<ValidationRule>,
}

/// The value of `additionalProperties`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum JsonSchemaPropsOrBool {
    Schema(Box<JsonSchemaProps>),
    Bool(bool),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ExternalDocumentation {
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(skip_serializing_if = "is_default")]
    pub url: String,
}

/// A CEL rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ValidationRule {
    pub rule: String,
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
    #[serde(skip_serializing_if = "is_default")]
    pub message_expression: String,
    #[serde(skip_serializing_if = "is_default")]
    pub reason: String,
    #[serde(skip_serializing_if = "is_default")]
    pub field_path: String,
    #[serde(skip_serializing_if = "is_default")]
    pub optional_old_self: Option<bool>,
    /// In a CRD that was made from Go, the number that the generator has given to the rule's marker.
    #[serde(skip)]
    pub marker: Option<usize>,
}

impl JsonSchemaProps {
    /// The keyword of [`Self::x_validations`], for finding the rules in a CRD's text.
    pub const VALIDATIONS_KEYWORD: &str = "x-kubernetes-validations";

    /// The schema without keywords, which stands in for an absent one.
    pub fn empty() -> &'static Self {
        static EMPTY: LazyLock<JsonSchemaProps> = LazyLock::new(JsonSchemaProps::default);
        &EMPTY
    }

    pub fn of_type(name: &str) -> Self {
        Self {
            r#type: Some(name.to_owned()),
            ..Self::default()
        }
    }

    pub fn from_json(value: &Value) -> Self {
        let mut schema = Self::default();
        for (keyword, value) in json::entries(value) {
            schema.read_keyword(keyword, value);
        }
        schema
    }

    pub fn to_json(&self) -> Value {
        json::write(self)
    }

    /// Empty if the schema has no `type`.
    pub fn type_name(&self) -> &str {
        self.r#type.as_deref().unwrap_or_default()
    }

    /// Empty if the schema has no `enum`.
    pub fn enum_values(&self) -> &[Value] {
        self.r#enum.as_deref().unwrap_or_default()
    }

    /// In the order of their names.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.properties
            .iter()
            .map(|(name, schema)| (name.as_str(), schema.as_ref()))
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).map(Box::as_ref)
    }

    /// The schema of a list's items.
    pub fn items(&self) -> Option<&Self> {
        self.items.as_deref()
    }

    /// The schema of a map's values.
    pub fn map_values(&self) -> Option<&Self> {
        match &self.additional_properties {
            Some(JsonSchemaPropsOrBool::Schema(schema)) => Some(schema),
            _ => None,
        }
    }

    /// The schema of what an object or a map holds under `key`.
    pub fn member(&self, key: &str) -> Option<&Self> {
        self.property(key).or_else(|| self.map_values())
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }

    /// Whether the server keeps fields that the schema does not list. A list passes this on to its items.
    pub fn keeps_unknown_fields(&self) -> bool {
        self.x_preserve_unknown_fields || matches!(self.additional_properties, Some(JsonSchemaPropsOrBool::Bool(true)))
    }

    fn read_keyword(&mut self, keyword: &str, value: &Value) {
        match keyword {
            "type" => self.r#type = json::optional_string(value),
            "format" => self.format = json::string(value),
            "nullable" => self.nullable = json::flag(value),
            "default" => self.default = json::non_null(value),

            "title" => self.title = json::string(value),
            "description" => self.description = json::string(value),
            "example" => self.example = json::non_null(value),
            "externalDocs" => self.external_docs = json::object(value, ExternalDocumentation::from_json),

            "enum" => {
                self.r#enum = value.as_array().cloned();
                self.has_malformed_limit |= !value.is_array() && !value.is_null();
            }
            "minimum" => self.minimum = self.read_bound(value),
            "maximum" => self.maximum = self.read_bound(value),
            "exclusiveMinimum" => self.exclusive_minimum = json::flag(value),
            "exclusiveMaximum" => self.exclusive_maximum = json::flag(value),
            "multipleOf" => self.multiple_of = self.read_limit(value),
            "minLength" => self.min_length = self.read_limit(value),
            "maxLength" => self.max_length = self.read_limit(value),
            "pattern" => self.pattern = json::optional_string(value),
            "minItems" => self.min_items = self.read_limit(value),
            "maxItems" => self.max_items = self.read_limit(value),
            "uniqueItems" => self.unique_items = json::flag(value),
            "minProperties" => self.min_properties = self.read_limit(value),
            "maxProperties" => self.max_properties = self.read_limit(value),

            "properties" => {
                for (name, property) in json::entries(value) {
                    self.properties.insert(name.clone(), Self::read_boxed(property));
                }
            }
            "required" => self.required = json::strings(value),
            "additionalProperties" => self.additional_properties = JsonSchemaPropsOrBool::from_json(value),
            "items" => self.items = json::object(value, Self::read_boxed),
            "allOf" => self.all_of = json::list(value, Self::from_json),
            "anyOf" => self.any_of = json::list(value, Self::from_json),
            "oneOf" => self.one_of = json::list(value, Self::from_json),
            "not" => self.not = json::object(value, Self::read_boxed),

            "x-kubernetes-embedded-resource" => self.x_embedded_resource = json::flag(value),
            "x-kubernetes-int-or-string" => self.x_int_or_string = json::flag(value),
            "x-kubernetes-list-map-keys" => self.x_list_map_keys = json::strings(value),
            "x-kubernetes-list-type" => self.x_list_type = json::string(value),
            "x-kubernetes-map-type" => self.x_map_type = json::string(value),
            "x-kubernetes-preserve-unknown-fields" => self.x_preserve_unknown_fields = json::flag(value),
            Self::VALIDATIONS_KEYWORD => self.x_validations = json::list(value, ValidationRule::from_json),
            _ => {}
        }
    }

    fn read_boxed(value: &Value) -> Box<Self> {
        Box::new(Self::from_json(value))
    }

    /// Reads a `minimum` or a `maximum`. Anything but a number is malformed.
    fn read_bound(&mut self, value: &Value) -> Option<Number> {
        self.has_malformed_limit |= !value.is_number();
        value.as_number().cloned()
    }

    /// Reads any other numeric limit, which may also be left empty.
    fn read_limit(&mut self, value: &Value) -> Option<Number> {
        let is_empty = value.is_null() || value.as_array().is_some_and(Vec::is_empty);
        if is_empty { None } else { self.read_bound(value) }
    }
}

impl From<Value> for JsonSchemaProps {
    fn from(value: Value) -> Self {
        Self::from_json(&value)
    }
}

impl JsonSchemaPropsOrBool {
    fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::Object(_) => Some(Self::Schema(JsonSchemaProps::read_boxed(value))),
            Value::Bool(allowed) => Some(Self::Bool(*allowed)),
            _ => None,
        }
    }
}

impl ExternalDocumentation {
    pub fn from_json(value: &Value) -> Self {
        Self {
            description: json::string(&value["description"]),
            url: json::string(&value["url"]),
        }
    }
}

impl ValidationRule {
    pub fn new(rule: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            rule: rule.into(),
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn from_json(value: &Value) -> Self {
        Self {
            rule: json::string(&value["rule"]),
            message: json::string(&value["message"]),
            message_expression: json::string(&value["messageExpression"]),
            reason: json::string(&value["reason"]),
            field_path: json::string(&value["fieldPath"]),
            optional_old_self: value["optionalOldSelf"].as_bool(),
            marker: None,
        }
    }
}
