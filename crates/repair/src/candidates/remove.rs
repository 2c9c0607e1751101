//! Removes a field that cannot stay, or a dash.

use manifix_diagnostic::{Edit, Span};
use manifix_yaml::{Entry, Node, outline};

use super::candidate::{Candidate, Context};
use crate::costs;
use crate::splice::{EmptyParent, comment_of, is_collection};
use crate::wording::titles;

/// This loses the value, so it is never sure.
pub(super) fn field(cx: &Context, entry: Entry) -> Option<Candidate> {
    let edit = remove_keeping_comments(cx, entry)?;
    Some(Candidate::new(titles::remove(entry.name()), vec![edit], costs::REMOVE).never_sure())
}

/// Removes the duplicate that the server ignores. It is never sure, because its value may be the one that was meant.
pub(super) fn overwritten_scalar(cx: &Context, lost: Entry) -> Option<Candidate> {
    if is_collection(lost.value) {
        return None;
    }
    let edit = remove_keeping_comments(cx, lost)?;
    Some(Candidate::new(titles::remove_overwritten(lost.name()), vec![edit], costs::REMOVE).never_sure())
}

/// Makes an item part of the item before it.
pub(super) fn dash(cx: &Context, item: Node) -> Option<Candidate> {
    let before_item = cx.splicer.text[..item.span().start].trim_end_matches(' ');
    let dash = before_item.strip_suffix('-')?.len();
    let edit = Edit::replace(Span::new(dash, dash + 1), " ");
    Some(Candidate::new(titles::REMOVE_DASH, vec![edit], costs::DASH).with_scope(item.span()))
}

/// The entry's comments stay, each on a line of its own.
fn remove_keeping_comments(cx: &Context, entry: Entry) -> Option<Edit> {
    let mut edit = cx.splicer.remove(&[entry], EmptyParent::Remove)?;
    let mut comments = String::new();
    for line in outline::lines(edit.span.of(cx.splicer.text)) {
        if let Some(comment) = comment_of(line.content)
            && !edit.text.contains(comment)
        {
            comments += &[line.indent, comment, cx.splicer.spacing.newline].concat();
        }
    }
    edit.text.insert_str(0, &comments);
    Some(edit)
}
