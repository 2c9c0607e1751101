//! Rewrites `PORT: 80`, as Compose and CI files have it, where Kubernetes wants an item with a `name` and a `value`.

use manifix_diagnostic::{Edit, Span};
use manifix_schema::{Object, Type, TypeId};
use manifix_yaml::{Entry, Node, Style};

use super::candidate::{Candidate, Context};
use crate::costs;
use crate::splice::is_collection;
use crate::wording::titles;

pub(super) fn has_name_and_value(object: &Object) -> bool {
    object.field("name").is_some() && object.field("value").is_some()
}

/// For an item that has only this entry.
pub(super) fn from_item(cx: &Context, entry: Entry, item_type: TypeId) -> Option<Candidate> {
    if entry.key.parent()?.entries().len() != 1 {
        return None;
    }
    let edits = split_entry(cx, entry, item_type, "")?;
    Some(Candidate::new(titles::SPLIT_INTO_NAME_AND_VALUE, edits.into(), costs::RESHAPE).with_scope(entry.span()))
}

/// For a map of such entries in the place of the list.
pub(super) fn from_map(cx: &Context, map: Node, list_type: TypeId) -> Option<Candidate> {
    let Type::List(item_type) = cx.schema[list_type] else {
        return None;
    };
    let mut edits = Vec::new();
    for entry in map.entries() {
        edits.extend(split_entry(cx, entry, item_type, "- ")?);
    }
    if edits.is_empty() {
        return None;
    }
    Some(Candidate::new(titles::SPLIT_EACH_INTO_NAME_AND_VALUE, edits, costs::RESHAPE).with_scope(map.span()))
}

/// `dash` is written before the new `name`.
fn split_entry(cx: &Context, entry: Entry, item_type: TypeId, dash: &str) -> Option<[Edit; 2]> {
    let Entry { key, value } = entry;
    let name = key.as_str()?;
    // A key that could be a field is more likely a misspelt or misplaced one.
    let may_be_field = name.starts_with(char::is_lowercase) && !name.contains(['.', '_', '-']);
    if may_be_field || !has_name_and_value(cx.schema.object(item_type)?) {
        return None;
    }
    let colon = Span::new(key.span().end, value.span().start.max(key.span().end));
    let is_simple_entry = key.parent()?.style() == Style::Block && colon.of(cx.splicer.text).trim() == ":";
    let is_simple_value = !value.is_null() && !is_collection(value) && !value.source().contains('\n');
    if !is_simple_entry || !is_simple_value {
        return None;
    }
    let line_break = cx.splicer.line_break(cx.splicer.column(key.span().start) + dash.len());
    Some([
        Edit::insert(key.span().start, format!("{dash}name: ")),
        Edit::replace(colon, line_break + "value: "),
    ])
}
