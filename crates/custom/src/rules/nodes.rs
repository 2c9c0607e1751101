//! Finds the YAML nodes that a path or a schema was read from.

use manifix_crd::{CustomResourceDefinition, JsonSchemaProps};
use manifix_yaml::Node;

use crate::error::PathSegment;

/// The last node on `path` that is written, and the rest of the path, which leads into a default.
pub(super) fn follow<'a, 'p>(mut node: Node<'a>, path: &'p [PathSegment]) -> (Node<'a>, &'p [PathSegment]) {
    for (depth, segment) in path.iter().enumerate() {
        let child = match segment {
            PathSegment::Key(key) => node.entry(key).map(|entry| entry.value),
            PathSegment::Index(index) => node.items().nth(*index),
        };
        match child {
            Some(child) => node = child,
            None => return (node, &path[depth..]),
        }
    }
    (node, &[])
}

/// One schema of a CRD, both as it is written and as it was read.
#[derive(Clone, Copy)]
pub(super) struct SchemaNode<'a, 'm> {
    pub(super) node: Node<'a>,
    pub(super) props: &'m JsonSchemaProps,
}

/// Every schema in every version of a CRD. `model` was read from `crd`.
pub(super) fn all_schemas<'a, 'm>(crd: Node<'a>, model: &'m CustomResourceDefinition) -> Vec<SchemaNode<'a, 'm>> {
    let mut schemas = Vec::new();
    let version_nodes = crd.at("spec.versions").into_iter().flat_map(Node::items);
    for (version_node, version) in version_nodes.zip(&model.spec.versions) {
        let Some(root) = version_node.at("schema.openAPIV3Schema") else {
            continue;
        };
        let mut pending = vec![(root, version.root_schema())];
        while let Some((node, props)) = pending.pop() {
            schemas.push(SchemaNode { node, props });
            pending.extend(nested_schemas(node, props));
        }
    }
    schemas
}

/// The schemas directly inside one, in the order in which they are written.
fn nested_schemas<'a, 'm>(node: Node<'a>, props: &'m JsonSchemaProps) -> Vec<(Node<'a>, &'m JsonSchemaProps)> {
    let or_empty = |read: Option<&'m JsonSchemaProps>| read.unwrap_or(JsonSchemaProps::empty());
    let mut nested = Vec::new();
    for entry in node.entries() {
        match entry.name() {
            "properties" => {
                for property in entry.value.entries() {
                    nested.push((property.value, or_empty(props.property(property.name()))));
                }
            }
            "allOf" => nested.extend(entry.value.items().zip(&props.all_of)),
            "anyOf" => nested.extend(entry.value.items().zip(&props.any_of)),
            "oneOf" => nested.extend(entry.value.items().zip(&props.one_of)),
            "items" => nested.push((entry.value, or_empty(props.items()))),
            "additionalProperties" => nested.push((entry.value, or_empty(props.map_values()))),
            "not" => nested.push((entry.value, or_empty(props.not.as_deref()))),
            _ => {}
        }
    }
    nested
}
