//! The search over lines. It reads a document top to bottom, trying each line in every block that is still open,
//! and keeps the cheapest ways to nest them all. One stray space and a wholly flattened paste are the same problem.

mod beam;
mod choice;
mod damage;
mod fit;
mod frame;
mod lower;
mod place;
mod root;
mod sheet;
mod suspects;
mod text;

use manifix_diagnostic::Diagnostic;
use manifix_schema::Schema;

use crate::costs::Cost;
pub(crate) use damage::Damage;
use sheet::Sheet;

/// One way to nest a document's lines without moving any.
pub(crate) struct Layout {
    /// Each fault that it assumes, with the one fix that undoes it.
    pub(crate) faults: Vec<Diagnostic>,
    /// Its edits and oddities.
    pub(crate) cost: Cost,
    /// A rough figure for the faults that it leaves; the checker has the last word on those.
    pub(crate) estimate: Cost,
}

/// The likeliest layouts of `text`, cheapest first. `errors` are the offsets of its errors, in order.
pub(crate) fn search(schema: &Schema, text: &str, parses: bool, errors: &[usize]) -> Vec<Layout> {
    let Some(sheet) = Sheet::new(schema, text, parses, errors) else {
        return Vec::new();
    };
    let layout = |(cost, choices): (choice::Price, Vec<choice::Choice>)| Layout {
        faults: lower::faults(&sheet, &choices),
        cost: cost.paid,
        estimate: cost.owed,
    };
    beam::search(&sheet).into_iter().map(layout).collect()
}
