use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use crate::Origin;
use crate::resolve::TypeId;

pub(crate) const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
pub(crate) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(crate) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(crate) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(crate) const VALIDATIONS: &str = "x-kubernetes-validations";
/// The keywords that only document: a field's take the place of its type's, and inlining drops them.
pub(crate) const DOCUMENTATION: [&str; 4] = ["description", "title", "example", "externalDocs"];

/// An OpenAPI schema on its way into a CRD.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    /// The named type to which the rest is added.
    pub(crate) reference: Option<TypeId>,
    /// Where the user's source names that type.
    pub(crate) origin: Option<Origin>,
    pub(crate) properties: BTreeMap<String, Schema>,
    pub(crate) required: BTreeSet<String>,
    pub(crate) items: Option<Box<Schema>>,
    /// Of a map.
    pub(crate) values: Option<Box<Schema>>,
    /// Inlined fields and expanded types, until they are merged; then the constraints that could not be.
    pub(crate) all_of: Vec<Schema>,
    /// The keywords that hold no schema to expand.
    pub(crate) keywords: Map<String, Value>,
}

impl Schema {
    pub(crate) fn of_type(name: &str) -> Self {
        Self::default().with("type", name)
    }

    pub(crate) fn list(items: Self) -> Self {
        Self {
            items: Some(Box::new(items)),
            ..Self::of_type("array")
        }
    }

    pub(crate) fn map(values: Self) -> Self {
        Self {
            values: Some(Box::new(values)),
            ..Self::of_type("object")
        }
    }

    pub(crate) fn named(id: TypeId) -> Self {
        Self {
            reference: Some(id),
            ..Self::default()
        }
    }

    /// What stands in for a type that cannot be read: the cluster then keeps whatever it is given.
    pub(crate) fn anything() -> Self {
        Self::default().with(PRESERVE_UNKNOWN, true)
    }

    pub(crate) fn with(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        self.set(keyword, value);
        self
    }

    /// `false` and the empty string unset a keyword, as they do in Go.
    pub(crate) fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        let value = value.into();
        if (value == false || value == "") && !matches!(keyword, "default" | "example") {
            self.keywords.remove(keyword);
        } else {
            self.keywords.insert(keyword.into(), value);
        }
    }

    pub(crate) fn push(&mut self, keyword: &str, item: Value) {
        if let Value::Array(items) = self.keywords.entry(keyword).or_insert(Value::Array(Vec::new())) {
            items.push(item);
        }
    }

    /// Empty if it is not set.
    pub(crate) fn text(&self, keyword: &str) -> &str {
        self.keywords.get(keyword).and_then(Value::as_str).unwrap_or_default()
    }

    pub(crate) fn has(&self, keyword: &str) -> bool {
        self.keywords.contains_key(keyword)
    }

    pub(crate) fn children(&mut self) -> impl Iterator<Item = &mut Self> {
        let single = self.items.as_deref_mut().into_iter().chain(self.values.as_deref_mut());
        single.chain(&mut self.all_of).chain(self.properties.values_mut())
    }
}

impl From<Schema> for Value {
    fn from(schema: Schema) -> Self {
        let mut object = schema.keywords;
        if !schema.properties.is_empty() {
            object.insert("properties".into(), schema.properties.into_iter().collect());
        }
        if !schema.required.is_empty() {
            object.insert("required".into(), schema.required.into_iter().collect());
        }
        if !schema.all_of.is_empty() {
            object.insert("allOf".into(), schema.all_of.into());
        }
        object.extend(schema.items.map(|items| ("items".into(), (*items).into())));
        object.extend(
            schema
                .values
                .map(|values| ("additionalProperties".into(), (*values).into())),
        );
        object.into()
    }
}
