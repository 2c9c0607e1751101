//! Which lists a strategic merge patch merges item by item, and by which keys. Any other list is replaced.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Gvk, Node};

/// That of Kubernetes 1.21, by which Kustomize merges whatever the cluster's version.
pub(crate) static BUILT_IN: LazyLock<MergeSchema> =
    LazyLock::new(|| MergeSchema::of_table(include_str!("merge-keys.txt")));

/// Stands for every key of a map whose keys are free.
const ANY_KEY: &str = "*";

/// Types are known by their names.
#[derive(Debug, Default)]
pub(crate) struct MergeSchema {
    kinds: FxHashMap<Gvk, Field>,
    types: FxHashMap<String, FxHashMap<String, Field>>,
    pub(crate) cluster_scoped: FxHashSet<Gvk>,
}

#[derive(Debug)]
pub(crate) struct Field {
    /// Of the value, or of its items if it is a list.
    type_name: String,
    /// `None` if it is not a merged list. Empty for a merged list of scalars.
    pub(crate) merge_keys: Option<Vec<String>>,
}

impl MergeSchema {
    /// The lines are `kind API_VERSION KIND TYPE`, `field TYPE NAME TYPE` and `list TYPE NAME ITEM_TYPE KEY...`.
    fn of_table(table: &str) -> Self {
        let mut schema = Self::default();
        for line in table.lines().filter(|line| !line.starts_with('#')) {
            let words = Vec::from_iter(line.split(' '));
            let [sort, owner, name, type_name, ref keys @ ..] = words[..] else {
                continue;
            };
            let field = Field {
                type_name: type_name.to_owned(),
                merge_keys: (sort == "list").then(|| keys.iter().map(|&key| key.to_owned()).collect()),
            };
            if sort == "kind" {
                schema.kinds.insert(Gvk::new(owner, name), field);
            } else {
                schema
                    .types
                    .entry(owner.to_owned())
                    .or_default()
                    .insert(name.to_owned(), field);
            }
        }
        schema
    }

    /// From the OpenAPI 2 document that a kustomization names under `openapi`.
    pub(crate) fn of_openapi(document: &Node) -> Self {
        let mut schema = Self::default();
        let entries = |key| document.get(key).map_or(&[][..], Node::entries);
        for definition in entries("definitions") {
            schema.add_type(definition.name(), &definition.value);
            for kind in definition.value.get(GVK_EXTENSION).map_or(&[][..], Node::items) {
                let field = Field {
                    type_name: definition.name().to_owned(),
                    merge_keys: None,
                };
                schema.kinds.insert(gvk_of(kind), field);
            }
        }
        let mut namespaced = FxHashSet::default();
        for path in entries("paths") {
            if let Some(kind) = path.value.at(&["get", GVK_EXTENSION]) {
                let is_namespaced = path.name().contains("namespaces/{namespace}");
                let kinds = if is_namespaced {
                    &mut namespaced
                } else {
                    &mut schema.cluster_scoped
                };
                kinds.insert(gvk_of(kind));
            }
        }
        schema.cluster_scoped.retain(|gvk| !namespaced.contains(gvk));
        schema
    }

    fn add_type(&mut self, type_name: &str, definition: &Node) {
        let properties = definition.get("properties").map_or(&[][..], Node::entries);
        let named = properties.iter().map(|property| (property.name(), &property.value));
        let mut fields = FxHashMap::default();
        for (name, property) in named.chain(definition.get("additionalProperties").map(|any| (ANY_KEY, any))) {
            let value = property.get("items").unwrap_or(property);
            let inner_name = match value.text_at(&["$ref"]).strip_prefix("#/definitions/") {
                Some(referred) => referred.to_owned(),
                None => {
                    // A type without a name is known by where it is written.
                    let inline_name = format!("#{}", value.origin.start);
                    self.add_type(&inline_name, value);
                    inline_name
                }
            };
            let field = Field {
                type_name: inner_name,
                merge_keys: merge_keys_of(property),
            };
            fields.insert(name.to_owned(), field);
        }
        self.types.insert(type_name.to_owned(), fields);
    }

    pub(crate) fn of_object(&self, object: &Node) -> Option<&Field> {
        let kind = object.get("kind")?.text();
        self.kinds.get(&Gvk::new(object.get("apiVersion")?.text(), kind))
    }

    pub(crate) fn field(&self, parent: &Field, key: &str) -> Option<&Field> {
        let fields = self.types.get(&parent.type_name)?;
        fields.get(key).or_else(|| fields.get(ANY_KEY))
    }
}

const GVK_EXTENSION: &str = "x-kubernetes-group-version-kind";

fn gvk_of(extension: &Node) -> Gvk {
    let part = |key| extension.text_at(&[key]).to_owned();
    Gvk {
        group: part("group"),
        version: part("version"),
        kind: part("kind"),
    }
}

fn merge_keys_of(property: &Node) -> Option<Vec<String>> {
    let mut strategies = property.text_at(&["x-kubernetes-patch-strategy"]).split(',');
    strategies.find(|&strategy| strategy == "merge")?;
    let single = || {
        property
            .get("x-kubernetes-patch-merge-key")
            .map_or(&[][..], std::slice::from_ref)
    };
    let keys = property
        .get("x-kubernetes-list-map-keys")
        .map_or_else(single, Node::items);
    Some(keys.iter().map(|key| key.text().to_owned()).collect())
}
