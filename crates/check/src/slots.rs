//! What the schema makes of each key of a document.

use manifix_schema::{Schema, Type, TypeId};
use manifix_yaml::{Node, Style};

use crate::fits;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// The schema expects this key here, or checks what it holds.
    Field,
    /// Any key would do here.
    FreeForm,
}

/// Visits each key of the object `root` with its slot. An unknown field has none, nor has anything under it.
pub fn each_key(schema: &Schema, root: Node, visitor: &mut dyn FnMut(Node, Slot)) {
    if let Some(ty) = type_of_object(schema, root) {
        visit(schema, root, ty, visitor);
    }
}

/// The type that an object names. A version that is gone has no schema, so that of its successor stands in.
pub fn type_of_object(schema: &Schema, object: Node) -> Option<TypeId> {
    let (api_version, name) = (object.get("apiVersion")?.as_str()?, object.get("kind")?.as_str()?);
    let Some(kind) = schema.kind(api_version, name) else {
        let item_kind = name.strip_suffix("List")?;
        let is_known_list = item_kind.is_empty() || schema.kind(api_version, item_kind).is_some();
        return is_known_list.then_some(schema.list_kind);
    };
    kind.root
        .or_else(|| schema.kind(kind.replacement.as_ref()?, name)?.root)
}

fn visit(schema: &Schema, node: Node, declared: TypeId, visitor: &mut dyn FnMut(Node, Slot)) {
    // An alias's keys are written at its anchor.
    if node.style() == Style::Alias {
        return;
    }
    let id = schema.narrow(declared, |alternative| fits(node.value(), alternative));
    let ty = &schema[id];
    if *ty == Type::Resource {
        return visit(
            schema,
            node,
            type_of_object(schema, node).unwrap_or(schema.any_kind),
            visitor,
        );
    }
    for item in node.items() {
        match ty {
            Type::List(item_type) => visit(schema, item, *item_type, visitor),
            Type::Any => visit(schema, item, id, visitor),
            _ => {}
        }
    }
    for entry in node.entries().filter(|entry| entry.key.parent() == Some(node)) {
        let (slot, value_type) = match ty {
            Type::Object(object) => match object.field(entry.name()) {
                Some(field) => (Slot::Field, field.ty),
                None if object.open => (Slot::FreeForm, TypeId::ANY),
                None => continue,
            },
            Type::Map(value) if matches!(schema[*value], Type::Object(_) | Type::Quantity) => (Slot::Field, *value),
            Type::Map(value) => (Slot::FreeForm, *value),
            Type::Any => (Slot::FreeForm, id),
            _ => continue,
        };
        visitor(entry.key, slot);
        visit(schema, entry.value, value_type, visitor);
    }
}
