//! The custom kinds that a checker knows.

use std::sync::{Arc, OnceLock};

use manifix_check::Finding;
use manifix_check::extension::Extension;
use manifix_descriptions::Descriptions;
use manifix_schema::{Availability, Kind, Schema, Version};
use manifix_yaml::Node;
use serde_json::Value as Json;

use crate::lower::Lowering;
use crate::{Props, Validator, rules};

/// Whether `object` is a CRD in the one API version that has a schema for each of its versions.
pub fn is_definition(object: Node) -> bool {
    let header = |name| object.get(name).and_then(Node::as_str);
    (header("apiVersion"), header("kind")) == (Some("apiextensions.k8s.io/v1"), Some("CustomResourceDefinition"))
}

#[derive(Clone, Default)]
pub struct Catalog {
    /// Shared, so that a copy with a text's own CRDs added keeps the compiled validators.
    kinds: Vec<Arc<CustomKind>>,
    descriptions: Descriptions,
}

struct CustomKind {
    api_version: String,
    name: String,
    /// Its item of the CRD's `versions`.
    definition: Json,
    validator: OnceLock<Validator>,
}

impl Catalog {
    /// Adds the kinds of `crd` here and to `schema`, in the place of any that an earlier CRD gave the same names.
    pub fn install(&mut self, schema: &mut Schema, crd: &Json) {
        let spec = &crd["spec"];
        let (Some(group), Some(name)) = (spec["group"].as_str(), spec["names"]["kind"].as_str()) else {
            return;
        };
        let versions = Props(spec).list("versions");
        let api_version_of = |version: &Json| format!("{group}/{}", Props(version).text("name"));
        let is_current = |version: &&Json| version["served"] == true && version["deprecated"] != true;
        let best = versions
            .iter()
            .filter(is_current)
            .max_by_key(|version| version["storage"] == true);
        schema
            .kinds
            .retain(|kind| !(kind.custom && kind.group() == group && kind.name == name));
        for version in versions {
            let api_version = api_version_of(version);
            let is_served = version["served"] == true;
            let root = is_served.then(|| {
                let drops_status = version["subresources"]["status"].is_object();
                let mut lowering = Lowering {
                    schema,
                    descriptions: &mut self.descriptions,
                };
                lowering.kind(&api_version, name, Props::of_version(version), drops_status)
            });
            schema.kinds.push(Kind {
                api_version: api_version.clone(),
                name: name.to_owned(),
                namespaced: spec["scope"] != "Cluster",
                availability: if is_served {
                    Availability::Served
                } else {
                    Availability::Removed
                },
                root,
                deprecated: None,
                removed: None,
                replacement: best.map(api_version_of).filter(|best| *best != api_version),
                custom: true,
            });
            let (name, definition) = (name.to_owned(), version.clone());
            self.kinds.push(Arc::new(CustomKind {
                api_version,
                name,
                definition,
                validator: OnceLock::new(),
            }));
        }
    }

    pub fn descriptions(&self) -> &Descriptions {
        &self.descriptions
    }

    fn resource<'a>(&self, object: Node<'a>, kind: &'a Kind, version: Version) -> Vec<Finding<'a>> {
        let is_it = |known: &&Arc<CustomKind>| known.name == kind.name && known.api_version == kind.api_version;
        let Some(known) = self.kinds.iter().rfind(is_it) else {
            return Vec::new();
        };
        let validator = known
            .validator
            .get_or_init(|| Validator::new(Props::of_version(&known.definition), version));
        let violations = validator.resource(object.to_json(), &known.definition["subresources"]);
        let findings = violations
            .into_iter()
            .filter_map(|violation| rules::place(object, violation));
        findings
            .chain(rules::deprecation(object, kind, &known.definition))
            .collect()
    }
}

impl Extension for Catalog {
    fn check<'a>(&self, schema: &'a Schema, object: Node<'a>, kind: &'a Kind, is_sound: bool) -> Vec<Finding<'a>> {
        match kind.root {
            Some(_) if kind.custom => self.resource(object, kind, schema.version),
            Some(_) if is_definition(object) => rules::definition(object, schema.version, is_sound),
            _ => Vec::new(),
        }
    }
}
