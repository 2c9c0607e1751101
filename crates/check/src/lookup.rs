//! Reads the fields of a node by their paths, such as `spec.ports`. A field that is absent is no error here.

use manifix_yaml::{Entry, Node, Value};

/// The value at `path`, unless it is a zero value of Go: `""`, `0`, `false` or `[]`.
///
/// The server cannot tell a zero value from an absent one, except in a field that is a pointer.
pub(crate) fn non_zero_at<'a>(parent: Node<'a>, path: &str) -> Option<Node<'a>> {
    parent.at(path).filter(|node| match node.value() {
        Value::Int(0) | Value::Bool(false) => false,
        _ => !node.is_empty(),
    })
}

/// The string at `path`, or else the empty one.
pub(crate) fn string_at<'a>(parent: Node<'a>, path: &str) -> &'a str {
    parent.at(path).and_then(Node::as_str).unwrap_or_default()
}

/// The items of the list at `path`, if there is one.
pub(crate) fn items_at<'a>(parent: Node<'a>, path: &str) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
    parent.at(path).into_iter().flat_map(Node::items)
}

/// Whether the boolean at `path` is there and true.
pub(crate) fn is_true(parent: Node, path: &str) -> bool {
    parent.at(path).and_then(Node::as_bool) == Some(true)
}

/// The entries of the map at `path`, if there is one.
pub(crate) fn entries_at<'a>(parent: Node<'a>, path: &str) -> impl Iterator<Item = Entry<'a>> + Clone + use<'a> {
    parent.at(path).into_iter().flat_map(Node::entries)
}

/// Whether the list at `path` holds this string.
pub(crate) fn list_contains(parent: Node, path: &str, wanted: &str) -> bool {
    items_at(parent, path).any(|item| item.as_str() == Some(wanted))
}
