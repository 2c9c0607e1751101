//! An object during a build, with the history by which references to it are found.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use manifix_diagnostic::FileSpan;

use crate::emit::Printed;
use crate::id::ObjectId;
use crate::scalar::{Scalar, Tag};
use crate::tree::{Entry, Node, Shape};
use crate::{Fault, FaultKind};

/// With the value `enabled`, it gives a written ConfigMap or Secret a hash suffix, like a generated one.
pub(crate) const NEEDS_HASH_ANNOTATION: &str = "internal.config.kubernetes.io/needsHashSuffix";

/// A clone is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    tree: Node,
    id: ObjectId,
    /// The document, or the generator's entry, that it began as.
    pub(crate) document: FileSpan,
    /// The entry of a kustomization that first brought it in.
    pub(crate) listed_at: FileSpan,
    pub(crate) history: Arc<History>,
    /// Shared by all the builds that leave the object as it is.
    pub(crate) printed: Arc<OnceLock<Printed>>,
}

/// What Kustomize keeps in annotations of its own, which it removes in the end.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Oldest first.
    pub(crate) previous_ids: Vec<ObjectId>,
    pub(crate) prefixes: Vec<Arc<str>>,
    pub(crate) suffixes: Vec<Arc<str>>,
    pub(crate) needs_hash: bool,
    pub(crate) is_generated: bool,
    pub(crate) is_from_chart: bool,
    /// The `vars` that take their values from it.
    pub(crate) var_names: Vec<String>,
}

impl Resource {
    pub(crate) fn new(tree: Node) -> Self {
        let history = History {
            needs_hash: tree.text_at(&["metadata", "annotations", NEEDS_HASH_ANNOTATION]) == "enabled",
            ..History::default()
        };
        Self {
            id: ObjectId::of(&tree),
            document: tree.origin,
            listed_at: tree.origin,
            tree,
            history: Arc::new(history),
            printed: Arc::default(),
        }
    }

    pub(crate) fn tree(&self) -> &Node {
        &self.tree
    }

    pub(crate) fn id(&self) -> &ObjectId {
        &self.id
    }

    pub(crate) fn original_id(&self) -> &ObjectId {
        self.history.previous_ids.first().unwrap_or(&self.id)
    }

    /// All that it has had, the present one last.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &ObjectId> {
        self.history.previous_ids.iter().chain([&self.id])
    }

    /// Where its name is written.
    pub(crate) fn name_origin(&self) -> FileSpan {
        self.tree
            .at(&["metadata", "name"])
            .map_or(self.document, |name| name.origin)
    }

    pub(crate) fn history_mut(&mut self) -> &mut History {
        Arc::make_mut(&mut self.history)
    }

    pub(crate) fn remember_id(&mut self) {
        let id = self.id.normalized();
        if self.history.previous_ids.last() != Some(&id) {
            self.history_mut().previous_ids.push(id);
        }
    }

    pub(crate) fn mark_cluster_scoped(&mut self) {
        self.id.is_cluster_scoped = true;
    }

    /// Whether Kustomize's own annotations give it a `metadata.annotations` into which a JSON patch can add.
    pub(crate) fn has_internal_annotations(&self) -> bool {
        !self.history.previous_ids.is_empty() || self.history.is_generated || self.history.is_from_chart
    }

    pub(crate) fn set_tree(&mut self, tree: Node) {
        if tree.is_same(&self.tree) {
            return;
        }
        let has_same_text = |keys: &[&str]| tree.text_at(keys) == self.tree.text_at(keys);
        if !has_same_text(&["kind"]) || !has_same_text(&["apiVersion"]) {
            self.id = ObjectId::of(&tree);
            // Kustomize remembers kinds, but not groups and versions.
            let api_version = tree.text_at(&["apiVersion"]);
            for id in &mut Arc::make_mut(&mut self.history).previous_ids {
                id.gvk = Arc::new(crate::Gvk::new(api_version, &id.gvk.kind));
            }
        } else if !has_same_text(&["metadata", "name"]) || !has_same_text(&["metadata", "namespace"]) {
            self.id.name = tree.text_at(&["metadata", "name"]).into();
            self.id.namespace = tree.text_at(&["metadata", "namespace"]).into();
        }
        self.tree = tree;
        self.printed = Arc::default();
    }

    pub(crate) fn update(&mut self, changed: Option<Node>) {
        if let Some(tree) = changed {
            self.set_tree(tree);
        }
    }

    pub(crate) fn annotate(&mut self, key: &str, value: Node) {
        let old = self.tree.at(&["metadata", "annotations"]);
        let annotations = old.cloned().unwrap_or_else(|| Node::map(Vec::new(), value.origin));
        self.set_tree(with_metadata(
            &self.tree,
            "annotations",
            Some(annotations.with(key, value)),
        ));
    }
}

/// The objects that `documents` hold, with Lists unpacked. Those that Kustomize refuses become faults.
pub(crate) fn objects_in(documents: &[Node], faults: &mut Vec<Fault>) -> Vec<Resource> {
    let mut pending = VecDeque::from(documents.to_vec());
    // A plain List that is alone in its file is unpacked as it is. Any other goes through JSON.
    if let [list] = documents
        && matches!(list.text_at(&["kind"]), "List" | "ResourceList")
        && let Some(items) = list.get("items")
    {
        pending = items.items().to_vec().into();
    }
    let mut objects = Vec::new();
    while let Some(document) = pending.pop_front() {
        if document.is_empty() {
            continue;
        }
        if let Err(fault) = check_identity(&document) {
            faults.push(fault);
            continue;
        }
        match document.get("items").filter(|_| is_list_kind(&document)) {
            None => objects.push(Resource::new(document)),
            Some(items) if items.is_list() || items.is_null() => {
                let as_json = items.change_scalars(&as_in_json);
                pending.extend(as_json.as_ref().unwrap_or(items).items().iter().cloned());
            }
            Some(items) => faults.push(Fault::wrong_shape("items", Shape::List, items)),
        }
    }
    objects
}

fn as_in_json(scalar: &Scalar) -> Option<Scalar> {
    let mut scalar = scalar.through_json().unwrap_or_else(|| scalar.clone());
    scalar.is_quoted = scalar.tag == Some(Tag::Str);
    Some(scalar)
}

fn is_list_kind(document: &Node) -> bool {
    document.text_at(&["kind"]).ends_with("List")
}

pub(crate) fn check_identity(document: &Node) -> Result<(), Fault> {
    let first_key = document
        .entries()
        .first()
        .map_or(document.origin, |entry| entry.key.origin);
    if !document.is_map() {
        Err(FaultKind::NotAnObject.at(document.origin))
    } else if document.text_at(&["kind"]).is_empty() {
        Err(FaultKind::MissingKind.at(first_key))
    } else if document.text_at(&["metadata", "name"]).is_empty() && !is_list_kind(document) {
        let metadata = document.entry("metadata");
        Err(FaultKind::MissingName.at(metadata.map_or(first_key, |entry| entry.key.origin)))
    } else {
        Ok(())
    }
}

/// `object` with `value` under `metadata.KEY`, or without that key.
pub(crate) fn with_metadata(object: &Node, key: &str, value: Option<Node>) -> Node {
    let metadata = object.get("metadata");
    let changed = match (metadata, value) {
        (Some(metadata), Some(value)) if metadata.get(key).is_some_and(|old| old.is_same(&value)) => None,
        (Some(metadata), Some(value)) => Some(metadata.with(key, value)),
        (Some(metadata), None) => metadata.get(key).map(|_| metadata.without(key)),
        (None, Some(value)) => Some(Node::map(vec![Entry::new(key, value)], object.origin)),
        (None, None) => None,
    };
    changed.map_or_else(|| object.clone(), |metadata| object.with("metadata", metadata))
}

/// `object` with each value under `metadata.KEY` as a string, and without that key if it has none.
pub(crate) fn with_string_metadata(object: &Node, key: &str) -> Node {
    let Some(map) = object.at(&["metadata", key]) else {
        return object.clone();
    };
    // Kustomize makes nonsense of a list. It is left for the schema to report.
    if !map.items().is_empty() {
        return object.clone();
    }
    with_metadata(object, key, string_map(map.entries(), map.origin, Some(map)))
}

/// A map of the last entry of each key, with its value as a string. It is `unchanged` if that is what it comes to.
pub(crate) fn string_map(entries: &[Entry], origin: FileSpan, unchanged: Option<&Node>) -> Option<Node> {
    let is_string = |node: &Node| {
        node.as_scalar()
            .is_some_and(|scalar| scalar.tag == Some(Tag::Str) && !scalar.is_folded)
    };
    let mut sorted: Vec<&Entry> = entries.iter().rev().collect();
    sorted.sort_by_key(|entry| entry.name());
    sorted.dedup_by_key(|entry| entry.name());
    if sorted.is_empty() {
        return None;
    }
    if unchanged.is_some() && sorted.len() == entries.len() && entries.iter().all(|entry| is_string(&entry.value)) {
        return unchanged.cloned();
    }
    let stringified = sorted.into_iter().map(|entry| Entry {
        key: entry.key.clone(),
        value: entry.value.stringified(),
    });
    Some(Node::map(stringified.collect(), origin))
}
