//! Derives field specs from the files under `crds`, which hold OpenAPI definitions by their Go names.

use std::sync::Arc;

use manifix_yaml::MAX_DEPTH;

use super::{Config, NameReferences};
use crate::field_spec::FieldSpec;
use crate::kustomization::decode::wrong_type;
use crate::limits::Limit;
use crate::{Entry, Fault, FaultKind, Gvk, Node, Shape};

/// How many properties are looked at, since references can make them many more than are written. It is a limit.
const MAX_PROPERTIES: usize = 100_000;

impl Config {
    pub(crate) fn of_crds(definitions: &Node) -> Result<Self, Fault> {
        let mut finder = SpecFinder {
            definitions,
            visited: 0,
            annotations: Vec::new(),
            labels: Vec::new(),
            prefixes: Vec::new(),
            references: Vec::new(),
        };
        for definition in definitions.entries() {
            if !definition.value.is_map() && !definition.value.is_null() {
                return Err(wrong_type(definition.name(), Shape::Map, &definition.value));
            }
            let has = |name: &&str| {
                properties(&definition.value)
                    .iter()
                    .any(|property| property.name() == *name)
            };
            if ["apiVersion", "kind", "metadata"].iter().all(has) {
                let kind = definition.name().rsplit('.').next().unwrap_or_default();
                finder.visit(&Gvk::new("", kind), &definition.value, &mut Vec::new())?;
            }
        }
        Ok(Self {
            common_annotations: finder.annotations.into(),
            common_labels: finder.labels.into(),
            name_prefix: finder.prefixes.into(),
            name_references: finder.references,
            ..Self::default()
        })
    }
}

fn properties(definition: &Node) -> &[Entry] {
    let schema = definition.get("Schema").or_else(|| definition.get("schema"));
    schema
        .and_then(|schema| schema.get("properties"))
        .map_or(&[], Node::entries)
}

struct SpecFinder<'a> {
    definitions: &'a Node,
    visited: usize,
    annotations: Vec<FieldSpec>,
    labels: Vec<FieldSpec>,
    prefixes: Vec<FieldSpec>,
    references: Vec<NameReferences>,
}

impl<'a> SpecFinder<'a> {
    fn visit(&mut self, gvk: &Gvk, definition: &'a Node, path: &mut Vec<&'a str>) -> Result<(), Fault> {
        for property in properties(definition) {
            self.visited += 1;
            if self.visited > MAX_PROPERTIES || path.len() > MAX_DEPTH {
                return Err(FaultKind::Limit(Limit::FieldSpecs).at(property.key.origin));
            }
            path.push(property.name());
            let extension = |name: &str| {
                let value = property.value.get(&format!("x-kubernetes-{name}"))?;
                (value.shape() == Shape::String).then(|| value.text())
            };
            let spec = || FieldSpec::new(gvk.clone(), &path.join("/"));
            self.annotations.extend(extension("annotation").map(|_| spec()));
            self.labels.extend(extension("label-selector").map(|_| spec()));
            self.prefixes.extend(extension("identity").map(|_| spec()));
            if let (Some(version), Some(kind)) = (extension("object-ref-api-version"), extension("object-ref-kind")) {
                let name_key = extension("object-ref-name-key").unwrap_or("name");
                let referrer = FieldSpec::new(gvk.clone(), &format!("{}/{name_key}", path.join("/")));
                self.references.push(NameReferences {
                    target: Gvk {
                        version: version.into(),
                        ..Gvk::new("", kind)
                    },
                    referrers: Arc::new([referrer]),
                });
            }
            if let Some(referred) = property
                .value
                .get("$ref")
                .and_then(|name| self.definitions.get(name.text()))
            {
                self.visit(gvk, referred, path)?;
            }
            path.pop();
        }
        Ok(())
    }
}
