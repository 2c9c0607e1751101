//! Says of each key of a document whether the schema expects it, or would take any key in its place.

use manifix_schema::{Schema, Type, TypeId};
use manifix_yaml::{Node, Style};

use crate::{fits, list};

/// What the schema says of the place where a key stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// The schema expects this key here, or checks what it holds.
    Field,
    /// Any key would do here.
    FreeForm,
}

/// Visits each key of the object `root` with its slot and the type of its value. An unknown field has neither, nor has
/// anything under it.
pub fn each_key(schema: &Schema, root: Node, visitor: &mut dyn FnMut(Node, Slot, TypeId)) {
    if let Some(ty) = type_of_object(schema, root) {
        visit(schema, root, ty, visitor);
    }
}

/// The type that an object's `apiVersion` and `kind` name, unless the schema has one for all documents.
pub fn type_of_object(schema: &Schema, object: Node) -> Option<TypeId> {
    if schema.document_type.is_some() {
        return schema.document_type;
    }
    let api_version = object.get("apiVersion")?.as_str()?;
    let kind_name = object.get("kind")?.as_str()?;
    let Some(kind) = schema.kind(api_version, kind_name) else {
        let item_kind = list::item_kind(kind_name)?;
        let is_known_list = item_kind.is_empty() || schema.kind(api_version, item_kind).is_some();
        return is_known_list.then_some(schema.list_kind);
    };
    if kind.root.is_some() {
        return kind.root;
    }
    // An API version that has been removed has no schema, so that of its replacement stands in.
    let replacement = kind.replacement.as_ref()?;
    schema.kind(replacement, kind_name)?.root
}

/// Whether the schema expects `key` in a value of the type `parent`, or in its items if that is a list.
pub fn has_field(schema: &Schema, parent: TypeId, key: &str) -> bool {
    let map = item_type(schema, parent).unwrap_or(parent);
    matches!(slot_of_key(schema, map, key), Some((Slot::Field, _)))
}

fn visit(schema: &Schema, node: Node, declared: TypeId, visitor: &mut dyn FnMut(Node, Slot, TypeId)) {
    // An alias's keys are written at its anchor.
    if node.style() == Style::Alias {
        return;
    }
    let id = schema.narrow(declared, |alternative| fits(node.value(), alternative));
    if schema[id] == Type::Resource {
        let named_type = type_of_object(schema, node).unwrap_or(schema.any_kind);
        visit(schema, node, named_type, visitor);
        return;
    }
    if let Some(item_type) = item_type(schema, id) {
        for item in node.items() {
            visit(schema, item, item_type, visitor);
        }
    }
    for entry in node.entries() {
        // A key that `<<` merges in is visited where it is written.
        let is_written_here = entry.key.parent() == Some(node);
        if is_written_here && let Some((slot, value_type)) = slot_of_key(schema, id, entry.name()) {
            visitor(entry.key, slot, value_type);
            visit(schema, entry.value, value_type, visitor);
        }
    }
}

fn item_type(schema: &Schema, list: TypeId) -> Option<TypeId> {
    match schema[list] {
        Type::List(item_type) => Some(item_type),
        Type::Any => Some(list),
        _ => None,
    }
}

/// The slot of `key` in a map of the type `parent`, and the type of its value.
fn slot_of_key(schema: &Schema, parent: TypeId, key: &str) -> Option<(Slot, TypeId)> {
    match &schema[parent] {
        Type::Object(object) => match object.field(key) {
            Some(field) => Some((Slot::Field, field.ty)),
            None if object.open => Some((Slot::FreeForm, TypeId::ANY)),
            None => None,
        },
        &Type::Map(value_type) => match schema[value_type] {
            Type::Object(_) | Type::Quantity => Some((Slot::Field, value_type)),
            _ => Some((Slot::FreeForm, value_type)),
        },
        Type::Any => Some((Slot::FreeForm, parent)),
        _ => None,
    }
}
