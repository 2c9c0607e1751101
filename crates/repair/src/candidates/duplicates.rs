//! Resolves a key that stands twice in one map.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::{Entry, Node, Style, Value};

use super::candidate::{Candidate, Context};
use super::remove;
use crate::assessment::is_header_key;
use crate::costs;
use crate::splice::{EmptyParent, InsertAt};
use crate::wording::titles;

/// The server ignores the entry `lost`, and takes the later one, `kept`.
pub(super) fn resolve(cx: &Context, lost: Entry, kept: Entry) -> Option<Candidate> {
    keep_both(cx, lost, kept).or_else(|| remove::overwritten_scalar(cx, lost))
}

fn keep_both(cx: &Context, lost: Entry, kept: Entry) -> Option<Candidate> {
    let map = kept.key.parent()?;
    let candidate = start_new_document(cx, map, kept)
        .or_else(|| start_new_item(cx, map, lost, kept))
        .or_else(|| merge(cx, lost, kept))?;
    Some(candidate.with_scope(map.span()))
}

/// A second header at the top level starts another object.
fn start_new_document(cx: &Context, map: Node, kept: Entry) -> Option<Candidate> {
    if map.parent().is_some() || map.style() != Style::Block || !is_header_key(kept.name()) {
        return None;
    }
    let edit = cx.splicer.separator_above(kept.key.span().start);
    Some(Candidate::new(titles::ADD_SEPARATOR, vec![edit], costs::ADD_SEPARATOR))
}

/// Where the first key of an item comes again, the next item starts.
fn start_new_item(cx: &Context, item: Node, lost: Entry, kept: Entry) -> Option<Candidate> {
    let list = item.parent()?;
    let is_first_key = item.span().start == lost.key.span().start;
    if list.value() != Value::List || item.style() != Style::Block || !is_first_key {
        return None;
    }
    let key = kept.key.span().start;
    let line_start = key - cx.splicer.column(key);
    let dash = line_start + cx.splicer.column(list.span().start);
    let has_room_for_dash = cx.splicer.text.get(dash..dash + 2) == Some("  ");
    if !has_room_for_dash {
        return None;
    }
    let edit = Edit::replace(Span::new(dash, dash + 1), "-");
    Some(Candidate::new(titles::START_NEW_ITEM, vec![edit], costs::DASH))
}

/// Appends the children of the second entry to the first, if both are maps or both are lists.
fn merge(cx: &Context, lost: Entry, kept: Entry) -> Option<Candidate> {
    if lost.value.value() != kept.value.value() {
        return None;
    }
    let children = cx.splicer.copy_children(kept)?;
    let insertion = cx.splicer.insert(lost.value, &children, InsertAt::End)?;
    let removal = cx.splicer.remove(&[kept], EmptyParent::Keep)?;
    let edits = cx.splicer.combine_move(removal, insertion);
    Some(Candidate::new(
        titles::merge_blocks(kept.name()),
        edits,
        costs::MOVE + costs::MERGE,
    ))
}
