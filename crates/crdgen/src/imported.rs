//! The types of Kubernetes' own packages, and a few of Go's, from the table that `./dev crd-facts` generates.
//!
//! A line of it is a type's id, how it marshals itself, and its schema. Only the lines in use are ever parsed.

use std::sync::LazyLock;

use manifix_descriptions::Descriptions;
use serde_json::Value;

use crate::resolve::{Marshaler, TypeId};
use crate::schema::{LIST_TYPE, Schema};

static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../facts/types.txt").lines().collect());

pub(crate) const API: &str = "k8s.io/api/";
/// What ids leave off import paths.
const PREFIXES: [&str; 4] = [
    API,
    "k8s.io/apimachinery/pkg/apis/",
    "k8s.io/apimachinery/pkg/",
    "k8s.io/apiextensions-apiserver/pkg/apis/",
];

/// The usual names of the packages that are not called by their group and version.
const ALIASES: &[(&[&str], &str)] = &[
    (&["metav1", "meta_v1", "meta"], "k8s.io/apimachinery/pkg/apis/meta/v1"),
    (&["core", "core_v1", "apiv1"], "k8s.io/api/core/v1"),
    (&["apps", "appv1"], "k8s.io/api/apps/v1"),
    (&["netv1"], "k8s.io/api/networking/v1"),
    (&["resource"], "k8s.io/apimachinery/pkg/api/resource"),
    (&["intstr"], "k8s.io/apimachinery/pkg/util/intstr"),
    (&["runtime"], "k8s.io/apimachinery/pkg/runtime"),
    (&["schema"], "k8s.io/apimachinery/pkg/runtime/schema"),
    (&["types"], "k8s.io/apimachinery/pkg/types"),
    (&["unstructured"], "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"),
    (
        &["apiextensionsv1", "apiextv1", "extv1"],
        "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
    ),
    (&["json"], "encoding/json"),
    (&["net"], "net"),
    (&["time"], "time"),
];

/// Types that are only ever inlined have no descriptions of their own; their fields are described in these.
const HOSTS: &[(&str, &str)] = &[
    ("meta/v1.TypeMeta", "core/v1.Pod"),
    ("core/v1.VolumeSource", "core/v1.Volume"),
    ("core/v1.ProbeHandler", "core/v1.Probe"),
    ("core/v1.PersistentVolumeSource", "core/v1.PersistentVolumeSpec"),
    ("core/v1.EphemeralContainerCommon", "core/v1.EphemeralContainer"),
];

/// The import path that an alias such as `corev1` or `intstr` stands for by convention.
pub fn conventional_import(alias: &str) -> Option<String> {
    if let Some((_, path)) = ALIASES.iter().find(|(aliases, _)| aliases.contains(&alias)) {
        return Some((*path).into());
    }
    let (group, version) = alias.split_at(alias.rfind('v')?);
    Some(format!("{API}{group}/{version}")).filter(|path| types_of(path).next().is_some())
}

/// The types of the package at an import path: none, if it is not in the table.
pub(crate) fn types_of(path: &str) -> impl Iterator<Item = Imported> {
    starting_with(format!("{}.", short(path)))
}

fn short(path: &str) -> &str {
    PREFIXES
        .iter()
        .find_map(|prefix| path.strip_prefix(prefix))
        .unwrap_or(path)
}

fn starting_with(prefix: String) -> impl Iterator<Item = Imported> {
    let first = LINES.partition_point(|line| *line < prefix.as_str());
    (first..LINES.len())
        .take_while(move |&line| LINES[line].starts_with(&prefix))
        .map(Imported)
}

/// A line of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Imported(usize);

impl Imported {
    pub(crate) fn find(path: &str, name: &str) -> Option<Self> {
        Self::with_id(&format!("{}.{name}", short(path)))
    }

    pub(crate) fn with_id(id: &str) -> Option<Self> {
        starting_with(format!("{id} ")).next()
    }

    fn column(self, index: usize) -> &'static str {
        LINES[self.0].splitn(3, ' ').nth(index).unwrap_or_default()
    }

    /// Such as `core/v1.Container`.
    pub(crate) fn id(self) -> &'static str {
        self.column(0)
    }

    pub(crate) fn name(self) -> &'static str {
        self.id().split_once('.').unwrap_or_default().1
    }

    pub(crate) fn marshaler(self) -> Option<Marshaler> {
        match self.column(1) {
            "json" => Some(Marshaler::Json),
            "text" => Some(Marshaler::Text),
            _ => None,
        }
    }

    /// Whether controller-gen can make a schema of it.
    pub(crate) fn is_usable(self) -> bool {
        self.column(2) != "null"
    }

    pub(crate) fn schema(self, descriptions: Option<&Descriptions>) -> Schema {
        let mut schema = self.decode(serde_json::from_str(self.column(2)).unwrap_or_default());
        // A type that marshals itself has a fixed schema, without words.
        let is_described = self.marshaler().is_none() && !schema.properties.is_empty() || !schema.all_of.is_empty();
        if let Some(descriptions) = descriptions.filter(|_| is_described) {
            schema.set("description", descriptions.of_type(self.id()).unwrap_or_default());
            let host = HOSTS
                .iter()
                .find(|(inlined, _)| *inlined == self.id())
                .map_or(self.id(), |(_, host)| host);
            for (name, property) in &mut schema.properties {
                property.set("description", descriptions.of_field(host, name).unwrap_or_default());
            }
        }
        schema
    }

    /// Undoes the table's short forms: a string is a type, a list is `[items, list type]`, and `.Name` is a type of the
    /// same package.
    fn decode(self, value: Value) -> Schema {
        match value {
            Value::String(format) if matches!(format.as_str(), "int32" | "int64") => {
                Schema::of_type("integer").with("format", format)
            }
            Value::String(id) if id.contains('.') => Schema {
                reference: self.follow(&id),
                ..Schema::default()
            },
            Value::String(name) => Schema::of_type(&name),
            Value::Array(parts) => {
                let mut parts = parts.into_iter();
                let list = Schema::list(self.decode(parts.next().unwrap_or_default()));
                list.with(LIST_TYPE, parts.next().unwrap_or("".into()))
            }
            Value::Object(keywords) => {
                let mut schema = Schema::default();
                for (keyword, value) in keywords {
                    self.decode_keyword(&mut schema, &keyword, value);
                }
                schema
            }
            _ => Schema::anything(),
        }
    }

    fn decode_keyword(self, schema: &mut Schema, keyword: &str, value: Value) {
        match (keyword, value) {
            ("$ref", Value::String(id)) => schema.reference = self.follow(&id),
            ("items", items) => schema.items = Some(Box::new(self.decode(items))),
            ("additionalProperties", values) => schema.values = Some(Box::new(self.decode(values))),
            ("allOf", Value::Array(parts)) => schema.all_of = parts.into_iter().map(|it| self.decode(it)).collect(),
            ("required", names) => schema.required = serde_json::from_value(names).unwrap_or_default(),
            ("properties", Value::Object(properties)) => {
                schema.properties = properties
                    .into_iter()
                    .map(|(name, it)| (name, self.decode(it)))
                    .collect();
                schema.set("type", "object");
            }
            (_, value) => schema.set(keyword, value),
        }
    }

    fn follow(self, id: &str) -> Option<TypeId> {
        let package = if id.starts_with('.') {
            self.id().split_once('.')?.0
        } else {
            ""
        };
        Self::with_id(&format!("{package}{id}")).map(TypeId::Imported)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_resolved(schema: &mut Schema) -> bool {
        let is_usable = |id| matches!(id, TypeId::Imported(imported) if imported.is_usable());
        schema.reference.map_or(!schema.keywords.is_empty(), is_usable) && schema.children().all(is_resolved)
    }

    #[test]
    fn the_table_is_sorted_and_refers_only_to_its_own_usable_types() {
        assert!(LINES.is_sorted());
        for imported in (0..LINES.len()).map(Imported).filter(|imported| imported.is_usable()) {
            assert!(is_resolved(&mut imported.schema(None)), "{}", imported.id());
        }
    }

    #[test]
    fn aliases_name_packages_of_the_table() {
        assert!(ALIASES.iter().all(|(_, path)| types_of(path).next().is_some()));
        assert_eq!(
            conventional_import("eventsv1beta1").as_deref(),
            Some("k8s.io/api/events/v1beta1")
        );
        assert_eq!(conventional_import("monitoringv1"), None);
    }
}
