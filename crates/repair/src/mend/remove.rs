//! Removes a field that cannot stay. That loses its value, so it is never sure.

use manifix_diagnostic::wording::backticked;
use manifix_yaml::{Entry, Value, outline};

use super::{Mend, Workbench};
use crate::costs;
use crate::splice::comment_of;

pub(super) fn field(bench: &Workbench, entry: Entry) -> Option<Mend> {
    let mut edit = bench.splicer.remove(&[entry], false)?;
    // The comments stay, each on a line of its own.
    let mut comments = String::new();
    for line in outline::lines(edit.span.of(bench.splicer.text)) {
        if let Some(comment) = comment_of(line.content).filter(|comment| !edit.text.contains(comment)) {
            comments += &[line.indent, comment, bench.splicer.style.newline].concat();
        }
    }
    edit.text.insert_str(0, &comments);
    Some(
        Mend::new(
            format!("Remove {}", backticked(entry.name())),
            vec![edit],
            costs::REMOVE,
        )
        .for_review(true),
    )
}

/// The server gets the same data without it, though its author may want this value and not the other.
pub(super) fn overwritten(bench: &Workbench, lost: Entry) -> Option<Mend> {
    let is_scalar = !matches!(lost.value.value(), Value::Map | Value::List);
    let title = format!("Remove the {} that is dropped", backticked(lost.name()));
    field(bench, lost)
        .filter(|_| is_scalar)
        .map(|mend| Mend { title, ..mend })
}
