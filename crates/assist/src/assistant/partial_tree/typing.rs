//! Gives each node of a partial tree its type from the schema.

use manifix_check::list::is_list_kind;
use manifix_schema::{Kind, Schema, Type, TypeId};
use manifix_yaml::Value;

use super::{NodeId, NodeRef, PartialTree, ROOT};
use crate::assistant::kinds;

impl PartialTree<'_> {
    pub(super) fn assign_types(&mut self) {
        let schema = self.schema;
        // A parent comes before its children, so its type is known when theirs is needed.
        for id in 0..self.nodes.len() {
            let node = NodeRef::new(self, id);
            let declared = declared_type(schema, node);
            if id == ROOT || declared.is_some_and(|ty| schema[ty] == Type::Resource) {
                self.assign_resource_type(id);
            } else if let Some(declared) = declared {
                let fits = |ty: &Type| node.value() != Value::Null && manifix_check::fits(node.value(), ty);
                self.nodes[id].ty = Some(schema.narrow(declared, fits));
            }
        }
    }

    /// Types a whole object by its own `apiVersion` and `kind`.
    fn assign_resource_type(&mut self, id: NodeId) {
        let schema = self.schema;
        let resource = NodeRef::new(self, id);
        let name = resource.text_under("kind");
        let kind = find_kind(schema, resource.text_under("apiVersion"), name);
        // A kustomization need not name its kind, and a patch with a `target` may name any.
        let kind = kind.or_else(|| schema.document_type.and(schema.kinds.first()));
        let ty = match schema.document_type.or_else(|| kind?.root) {
            Some(root) => root,
            None if is_list_kind(name) => schema.list_kind,
            None => schema.any_kind,
        };
        let node = &mut self.nodes[id];
        node.ty = Some(ty);
        node.is_resource = true;
        node.kind = kind;
    }
}

/// The type that the parent's type gives to `node`.
fn declared_type(schema: &Schema, node: NodeRef) -> Option<TypeId> {
    let parent_type = node.parent()?.ty()?;
    match (&schema[parent_type], node.key()) {
        (Type::Object(object), Some(key)) => object.field(key).map(|field| field.ty),
        (Type::Map(value_type), Some(_)) => Some(*value_type),
        (Type::List(item_type), None) => Some(*item_type),
        _ => None,
    }
}

/// The kind that an object means, even if its API version is missing or wrong.
///
/// A kind of the same name in a group that the schema does not have, such as Knative's `Service`, is another kind.
fn find_kind<'a>(schema: &'a Schema, api_version: &str, name: &str) -> Option<&'a Kind> {
    let kind = kinds::find(schema, api_version, name)?;
    let Some((group, _version)) = api_version.split_once('/') else {
        return Some(kind);
    };
    let is_in_schema = kind.group() == group || schema.kinds.iter().any(|other| other.api_version == api_version);
    is_in_schema.then_some(kind)
}
