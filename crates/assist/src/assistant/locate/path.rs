//! Follows the server's field paths, such as `spec.containers[0].image`, through a partial tree.

use manifix_schema::{Schema, Type};
use manifix_yaml::Value;

use crate::assistant::partial_tree::{NodeRef, Role};

/// The server validates its internal form of an object, in which a few fields are elsewhere than in the manifest.
/// Each pair is a part of an internal path, and what that part is in the manifest.
const INTERNAL_PATHS: [(&str, &str); 7] = [
    ("spec.validation.", "spec.versions.schema."),
    ("spec.subresources", "spec.versions.subresources"),
    (
        "spec.additionalPrinterColumns",
        "spec.versions.additionalPrinterColumns",
    ),
    ("spec.securityContext.host", "spec.host"),
    ("template.labels", "template.metadata.labels"),
    ("template.annotations", "template.metadata.annotations"),
    ("spec.persistentvolumesource.", "spec."),
];

/// How far a path leads.
pub(super) struct PathEnd<'tree, 'path> {
    pub(super) node: NodeRef<'tree>,
    /// The rest of the path, which the text has no nodes for.
    pub(super) unmatched: &'path str,
}

/// Every end of `path` below `start`. There are several where it names no index of a list, or no key of a map.
pub(super) fn follow<'tree, 'path>(
    schema: &Schema,
    start: NodeRef<'tree>,
    path: &'path str,
) -> Vec<PathEnd<'tree, 'path>> {
    let mut ends = Vec::new();
    let mut stack = vec![PathEnd {
        node: start,
        unmatched: path,
    }];
    while let Some(PathEnd { node, unmatched }) = stack.pop() {
        let unmatched = unmatched.trim_start_matches('.');
        if let Some(next) = step_to_child(node, unmatched) {
            stack.push(next);
            continue;
        }

        // Go's decoder names an embedded struct in the path, which has no key in the text.
        let is_map = node.ty().is_some_and(|ty| matches!(schema[ty], Type::Map(_)));
        let starts_with_go_type = !is_map && unmatched.starts_with(char::is_uppercase);
        if starts_with_go_type && let Some((_go_type, unmatched)) = unmatched.split_once('.') {
            stack.push(PathEnd { node, unmatched });
            continue;
        }

        ends.push(PathEnd { node, unmatched });

        // If the path leaves out the index or the key, it may go on in any child.
        let is_collection = is_map || node.value() == Value::List;
        if is_collection && !unmatched.is_empty() && !unmatched.starts_with('[') {
            for child in node.children().rev() {
                stack.push(PathEnd { node: child, unmatched });
            }
        }
    }
    ends
}

/// The child that `path` starts with. A key may hold dots, so the longest match is taken; of duplicates, the last.
fn step_to_child<'tree, 'path>(parent: NodeRef<'tree>, path: &'path str) -> Option<PathEnd<'tree, 'path>> {
    let steps = parent.children().rev().filter_map(|node| {
        let unmatched = strip_step(node, path)?;
        Some(PathEnd { node, unmatched })
    });
    steps.min_by_key(|step| step.unmatched.len())
}

/// The rest of `path`, if it starts with the step to `child`: `key`, `[key]`, `[0]` or `[name="web"]`.
fn strip_step<'path>(child: NodeRef, path: &'path str) -> Option<&'path str> {
    if let Some((selector, rest)) = path.strip_prefix('[').and_then(|path| path.split_once(']')) {
        let selects_child = match child.role() {
            Role::Item(_) if selector.contains('=') => matches_list_keys(child, selector),
            Role::Item(index) => selector.parse() == Ok(index),
            _ => child.key() == Some(selector),
        };
        return selects_child.then_some(rest);
    }
    let key = child.key()?;
    let rest = path.strip_prefix(key)?;
    let is_whole_step = rest.is_empty() || rest.starts_with(['.', '[']);
    (is_whole_step && !key.is_empty()).then_some(rest)
}

/// Server-side apply names an item by its keys, as in `containerPort=80,protocol="TCP"`.
///
/// A key that the item lacks may have been defaulted, so it is enough that one matches and none differs.
fn matches_list_keys(item: NodeRef, selector: &str) -> bool {
    let mut has_match = false;
    for (key, value) in selector.split(',').filter_map(|pair| pair.split_once('=')) {
        let Some(entry) = item.get(key) else { continue };
        if entry.scalar_text() != value.trim_matches('"') {
            return false;
        }
        has_match = true;
    }
    has_match
}

/// Translates a path in the server's internal form of an object.
pub(super) fn to_manifest_path(internal_path: &str) -> String {
    let mut path = internal_path.to_owned();
    for (internal, in_manifest) in INTERNAL_PATHS {
        path = path.replacen(internal, in_manifest, 1);
    }
    path
}
