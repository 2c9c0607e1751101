//! Things that were written as two and meant as one, or the other way round.

use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Edit, Span};
use manifix_yaml::{Entry, Node, Style, Value};

use super::{Mend, Workbench};
use crate::costs;
use crate::splice::Side;

pub(super) fn duplicate_key(bench: &Workbench, lost: Entry, kept: Entry) -> Option<Mend> {
    let (splicer, map) = (bench.splicer, kept.key.parent()?);
    if map.parent().is_none() && matches!(kept.name(), "apiVersion" | "kind") && map.style() == Style::Block {
        let edit = splicer.separator_above(kept.key.span().start);
        return Some(Mend::new("Put `---` before it", vec![edit], costs::PUNCTUATION).revealing(map.span()));
    }
    if let Some(mend) = forgotten_dash(bench, lost, kept) {
        return Some(mend);
    }
    if lost.value.value() != kept.value.value() {
        return None;
    }
    let insertion = splicer.insert(lost.value, &splicer.lift_children(kept)?, Side::Last)?;
    let edits = splicer.relocation(splicer.remove(&[kept], true)?, insertion);
    Some(
        Mend::new(
            format!("Merge the two {} blocks", backticked(kept.name())),
            edits,
            costs::MOVE + costs::MERGE,
        )
        .revealing(map.span()),
    )
}

/// When the key that starts an item comes again, the next item starts there.
fn forgotten_dash(bench: &Workbench, lost: Entry, kept: Entry) -> Option<Mend> {
    let item = kept
        .key
        .parent()
        .filter(|map| map.style() == Style::Block && map.span().start == lost.key.span().start)?;
    let list = item.parent().filter(|parent| parent.value() == Value::List)?;
    let splicer = bench.splicer;
    let dash = kept.key.span().start - splicer.column(kept.key.span().start) + splicer.column(list.span().start);
    let edit = Edit::replace(Span::new(dash, dash + 1), "-");
    let mend = Mend::new("Start a new item here", vec![edit], costs::DASH).revealing(item.span());
    splicer
        .text
        .get(dash..dash + 2)
        .filter(|&blank| blank == "  ")
        .map(|_| mend)
}

pub(super) fn split_item(bench: &Workbench, item: Node) -> Option<Mend> {
    let before = bench.splicer.text[..item.span().start]
        .trim_end_matches(' ')
        .strip_suffix('-')?;
    let edit = Edit::replace(Span::new(before.len(), before.len() + 1), " ");
    Some(Mend::new("Remove the dash", vec![edit], costs::DASH).revealing(item.span()))
}
