//! What Kubernetes' own documentation says of each type and field.
//!
//! The prose is the Kubernetes Authors', under the Apache License 2.0. The build takes it from the k8s-openapi crate.

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// The table of every built-in type, for [`Descriptions::from_table`].
#[cfg(feature = "bundled")]
pub static BUNDLED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptions.json"));

/// Descriptions by type id, such as `core/v1.Container`, and by a field's name in JSON.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Descriptions {
    types: FxHashMap<String, TypeDescription>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct TypeDescription {
    /// The description of the type itself.
    text: Option<String>,
    fields: FxHashMap<String, String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the table of descriptions is damaged: {0}")]
pub struct TableError(manifix_json::Malformed);

impl Descriptions {
    pub fn from_table(table: &[u8]) -> Result<Self, TableError> {
        manifix_json::from_slice(table).map_err(TableError)
    }

    pub fn of_type(&self, id: &str) -> Option<&str> {
        self.find(id)?.text.as_deref()
    }

    pub fn of_field(&self, id: &str, field: &str) -> Option<&str> {
        self.find(id)?.fields.get(field).map(String::as_str)
    }

    /// Describes a field or, with `None`, the type itself.
    pub fn insert(&mut self, id: &str, field: Option<&str>, text: &str) {
        let description = self.types.entry(id.to_owned()).or_default();
        match field {
            Some(field) => {
                description.fields.insert(field.to_owned(), text.to_owned());
            }
            None => description.text = Some(text.to_owned()),
        }
    }

    /// Adds the types of `other`, so that tables may arrive in any order.
    pub fn extend(&mut self, other: Self) {
        self.types.extend(other.types);
    }

    fn find(&self, id: &str) -> Option<&TypeDescription> {
        self.types.get(id).or_else(|| self.find_in_any_version(id))
    }

    /// The first type of the same group and name. It stands in for a type of an API version that the table lacks.
    fn find_in_any_version(&self, id: &str) -> Option<&TypeDescription> {
        let (group, name) = group_and_name(id)?;
        let is_namesake = |other: &str| other.ends_with(name) && group_and_name(other) == Some((group, name));
        let namesakes = self.types.iter().filter(|(other, _)| is_namesake(other));
        Some(namesakes.min_by_key(|(other, _)| *other)?.1)
    }
}

/// `("batch", "CronJob")` for `batch/v1.CronJob`.
fn group_and_name(id: &str) -> Option<(&str, &str)> {
    let (group, rest) = id.split_once('/')?;
    let (_version, name) = rest.split_once('.')?;
    Some((group, name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retired_version_borrows_only_from_its_own_group() {
        let mut descriptions = Descriptions::default();
        descriptions.insert("batch/v1.CronJob", None, "Runs on a schedule.");
        descriptions.insert("batch/v1.CronJob", Some("spec"), "What to run.");
        assert_eq!(
            descriptions.of_type("batch/v1beta1.CronJob"),
            Some("Runs on a schedule.")
        );
        assert_eq!(
            descriptions.of_field("batch/v1beta1.CronJob", "spec"),
            Some("What to run.")
        );
        assert_eq!(descriptions.of_type("bat/v1.CronJob"), None);
        assert_eq!(descriptions.of_field("batch/v1.CronJob", "status"), None);
    }

    #[test]
    fn a_damaged_table_is_an_error() {
        assert!(
            Descriptions::from_table(b"<html>")
                .unwrap_err()
                .to_string()
                .contains("damaged")
        );
    }

    #[cfg(feature = "bundled")]
    #[test]
    fn the_bundled_table_has_types_and_every_shape_of_field() {
        let descriptions = Descriptions::from_table(BUNDLED).unwrap();
        assert!(descriptions.of_type("core/v1.Pod").unwrap().contains("containers"));
        for (id, field, word) in [
            ("core/v1.Container", "imagePullPolicy", "IfNotPresent"),
            ("core/v1.Container", "livenessProbe", "liveness"),
            ("core/v1.Pod", "apiVersion", "schema"),
            ("meta/v1.ObjectMeta", "labels", "selectors"),
            ("scheduling/v1.PriorityClass", "description", "arbitrary"),
            ("apiextensions/v1.JSONSchemaProps", "x-kubernetes-list-type", "`atomic`"),
        ] {
            assert!(
                descriptions.of_field(id, field).is_some_and(|text| text.contains(word)),
                "{id} {field}"
            );
        }
    }
}
