//! What a List is: an object that only holds other objects, such as the output of `kubectl get -o yaml`.

use manifix_yaml::{Document, Entry, Node};

/// The kind that the items of a List have unless they name their own: `Pod` for `PodList`, and none (`""`) for
/// `List`. `None` if `kind` is not that of a List.
///
/// A known kind whose name merely ends in `List` is no List, so look a kind up in the schema first.
pub fn item_kind(kind: &str) -> Option<&str> {
    kind.strip_suffix("List")
}

pub fn is_list_kind(kind: &str) -> bool {
    item_kind(kind).is_some()
}

/// The `items` of `object`, if it is a List.
pub fn items_of(object: Node) -> Option<Node> {
    let kind = object.get("kind")?.as_str()?;
    let items = object.entry("items")?.value;
    is_list_kind(kind).then_some(items)
}

/// How many keys `object` has that no List needs, if it is a List. kubectl passes over them.
pub fn count_stray_keys(object: Node) -> usize {
    if items_of(object).is_none() {
        return 0;
    }
    let is_stray = |entry: &Entry| !matches!(entry.name(), "apiVersion" | "kind" | "metadata" | "items");
    object.entries().filter(is_stray).count()
}

/// The objects of a document: its root or, if that is a List, its items.
pub fn objects<'a>(document: &'a Document) -> Vec<Node<'a>> {
    let Some(root) = document.root() else {
        return Vec::new();
    };
    match items_of(root) {
        Some(items) => items.items().collect(),
        None => vec![root],
    }
}
