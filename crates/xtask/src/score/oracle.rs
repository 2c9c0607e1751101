//! Decides whether a server is certain to refuse a text, from the schema alone.
//!
//! It shares no rule with the checker. If the checker chose the cases, it would catch them all by definition.

use anyhow::Result;
use manifix_crd::CustomResourceDefinition;
use manifix_custom::InstalledCrds;
use manifix_schema::{Object, Schema, Type, TypeId, bundled_pack};
use manifix_yaml::{Document, split_documents};
use serde_json::{Map, Value};

use super::VERSION;

/// The data of the documents that are not empty, or `None` if one does not parse.
pub(super) fn data(text: &str) -> Option<Vec<Value>> {
    let mut objects = Vec::new();
    for span in split_documents(text) {
        let document = Document::parse(text, span).ok()?;
        if let Some(root) = document.root() {
            objects.push(root.to_json());
        }
    }
    Some(objects)
}

pub(super) struct Oracle {
    schema: Schema,
}

impl Oracle {
    /// An oracle that knows the built-in kinds, and those of the CRDs in `texts`.
    pub(super) fn new(texts: &[&str]) -> Result<Self> {
        let mut schema = Schema::from_pack(bundled_pack(VERSION))?;
        let mut installed = InstalledCrds::default();
        for text in texts {
            for object in data(text).unwrap_or_default() {
                if object["kind"] == CustomResourceDefinition::KIND {
                    installed.install(&mut schema, &CustomResourceDefinition::from_json(&object).into());
                }
            }
        }
        Ok(Self { schema })
    }

    /// Whether `text` has a syntax error, an unknown kind or field, a value of the wrong type, or a required field
    /// missing. A server may refuse other texts too, for reasons that the schema does not hold.
    pub(super) fn refuses(&self, text: &str) -> bool {
        match data(text) {
            Some(objects) => !objects.iter().all(|object| self.fits_its_kind(object)),
            None => true,
        }
    }

    fn fits_its_kind(&self, object: &Value) -> bool {
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let root = match object["kind"].as_str() {
            Some("List") if api_version == "v1" => Some(self.schema.list_kind),
            Some(name) => self.schema.kind(api_version, name).and_then(|kind| kind.root),
            None => None,
        };
        root.is_some_and(|root| self.fits(object, root, Stage::Validation))
    }

    fn fits(&self, value: &Value, ty: TypeId, stage: Stage) -> bool {
        match (&self.schema[ty], value) {
            (Type::Any, _) | (_, Value::Null) => true,
            (Type::Boolean, _) => value.is_boolean(),
            (Type::Int32 | Type::Int64, _) => value.is_i64(),
            (Type::Number, _) => value.is_number(),
            (Type::String | Type::Enum(_) | Type::Formatted(_), _) => value.is_string(),
            (Type::IntOrString, _) => value.is_i64() || value.is_string(),
            (Type::Quantity, _) => value.is_number() || value.is_string(),
            // Such a type, like `items` in a CRD, has a decoder of its own that drops unknown fields.
            (Type::Either(..), _) => true,
            (Type::Resource, _) => self.fits_its_kind(value),
            (Type::List(item_ty), Value::Array(items)) => items.iter().all(|item| self.fits(item, *item_ty, stage)),
            (Type::Map(value_ty), Value::Object(entries)) => {
                entries.values().all(|value| self.fits(value, *value_ty, stage))
            }
            (Type::Object(object), Value::Object(entries)) => self.fits_object(entries, object, stage),
            (Type::List(_) | Type::Map(_) | Type::Object(_), _) => false,
        }
    }

    fn fits_object(&self, entries: &Map<String, Value>, object: &Object, stage: Stage) -> bool {
        for (name, value) in entries {
            let fits = match object.field(name) {
                Some(field) if field.unvalidated => self.fits(value, field.ty, Stage::Decoding),
                Some(field) => self.fits(value, field.ty, stage),
                None => object.open,
            };
            if !fits {
                return false;
            }
        }
        let mut required = object.fields.iter().filter(|field| field.required);
        stage == Stage::Decoding || required.all(|field| entries.contains_key(&field.name))
    }
}

/// How far the server takes a value. It asks for required fields only in what it validates.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Decoding,
    Validation,
}

#[cfg(test)]
mod tests {
    use super::*;

    const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    tier: \"1\"
spec:
  containers:
  - name: web
    image: nginx
";

    #[test]
    fn it_refuses_only_what_the_schema_rules_out() {
        let oracle = Oracle::new(&[]).unwrap();
        let refuses = |old, new| oracle.refuses(&POD.replace(old, new));
        assert!(!oracle.refuses(POD));
        assert!(!refuses("tier", "teir"), "a label may have any key");
        assert!(refuses("labels:", "labels"), "a syntax error");
        assert!(refuses("kind", "Kind"), "no kind");
        assert!(refuses("labels", "lables"), "an unknown field");
        assert!(refuses("\"1\"", "1"), "the wrong type");
        assert!(refuses("  image", "- image"), "a required field is missing");
    }
}
