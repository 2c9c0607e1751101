//! Finds the likeliest ways to nest a document's lines.
//!
//! The search reads from the top, and tries each line in every block that is still open. The schema says how well the
//! line fits there. So one stray space and a paste that has lost all its indentation are the same problem.
//!
//! # An example
//!
//! In this end of a Pod, the last line lacks two spaces. The checker reports that `path` is no field of a volume.
//!
//! ```yaml
//! spec:
//!   volumes:
//!   - name: logs
//!     hostPath:
//!     path: /var/log
//! ```
//!
//! Each line up to `hostPath:` fits where it is, at no cost. That leaves five blocks open: the root, `spec`, the list
//! `volumes`, its item, and `hostPath`. The last line has no punctuation to correct, so it has one reading. These are
//! the ways to place it. The *cost* is for edits, and the *estimate* for findings that would be left. The names are
//! from `costs.rs`. All but the first way leave `hostPath` empty, which is estimated at 25: 12 `EMPTY_VALUE`, and 13
//! `ESTIMATED_MISSING_FIELD` for its `path`.
//!
//! | Block | Edit | Cost | Estimate | Total |
//! |---|---|---|---|---|
//! | `hostPath` | Shift by 2 | 20 `SHIFT` | 0 | **20** |
//! | The item | None | 0 | 25 + 23 `MOVE` to move `path` later | 48 |
//! | The item | Add a parent such as `nfs` | 26 `ADD_PARENT` | 25 + 13 for its missing `server` | 64 |
//! | `volumes` | Add a dash | 14 `DASH` | 25 + 23 `MOVE` + 13 for the new item's `name` | 75 |
//!
//! The third row stands for three layouts, one for each such parent. [`search`] returns these six, and some costlier
//! ones that edit other lines too.
//!
//! The crate's `search.rs` then replaces estimates by real prices. It applies a layout, runs the checker, and adds the
//! best candidates for what is left:
//!
//! - The layout as it is written is always priced. Its best candidate moves `path` into `hostPath`, for 0 + 23.
//! - The shifted layout checks clean, for 20 + 0.
//! - The others are skipped. Even with half its estimate, none comes within `MARGIN`, which is 8, of 20.
//!
//! The shift wins. It leads by only 3, but the move ends in the same data and so is no rival. The fix is sure, and its
//! one edit replaces the line's four spaces by six:
//!
//! ```text
//! error[under-indented]: `path` belongs inside `hostPath`.
//!    = fix: Indent it under `hostPath`
//! ```
//!
//! # The files, in reading order
//!
//! | Part | Files |
//! |---|---|
//! | The input | `lines.rs`, `readings.rs`, `punctuation.rs`, `root.rs`, `input.rs` |
//! | A state of the search | `block.rs`, `choice.rs`, `run.rs`, `state.rs` |
//! | The steps past one line | `place/` for entries and items, `scalars.rs` for scalars, `fit.rs` for both |
//! | The search | `suspects.rs`, `beam.rs` |
//! | The output | `report.rs`, `edits.rs` |

mod beam;
mod block;
mod choice;
mod edits;
mod fit;
mod input;
mod lines;
mod place;
mod punctuation;
mod readings;
mod report;
mod root;
mod run;
mod scalars;
mod state;
mod suspects;

use manifix_diagnostic::Diagnostic;
use manifix_schema::Schema;

use crate::costs::Cost;
pub(crate) use fit::MAX_SCANNED_FIELDS;
use input::LayoutInput;
use lines::Lines;

/// One way to nest a document's lines, without changing their order.
pub(crate) struct Layout {
    /// Each mistake that it assumes, with the one fix that undoes it. Empty for the layout as it is written.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The cost of its edits and penalties.
    pub(crate) cost: Cost,
    /// An estimate of the findings that it leaves. The real checker prices those later.
    pub(crate) estimate: Cost,
}

impl Layout {
    /// The least that a repair with this layout is likely to cost. The estimate may be too high, so half of it counts.
    pub(crate) fn optimistic_cost(&self) -> Cost {
        self.cost + self.estimate / 2
    }
}

/// The likeliest layouts of `text`, cheapest first. `error_offsets` are in ascending order.
pub(crate) fn search(schema: &Schema, text: &str, parses: bool, error_offsets: &[usize]) -> Vec<Layout> {
    let Some(lines) = Lines::new(text, parses, error_offsets) else {
        return Vec::new();
    };
    let input = LayoutInput::new(schema, lines);
    let mut layouts = Vec::new();
    for solution in beam::search(&input) {
        layouts.push(Layout {
            diagnostics: report::diagnostics(&input.lines, &solution.changes),
            cost: solution.score.cost,
            estimate: solution.score.estimate,
        });
    }
    layouts
}

#[cfg(test)]
mod tests {
    use manifix_schema::{Version, bundled_pack};

    use super::*;
    use crate::rules::under_indented;

    /// If a change of prices makes this fail, correct the example in the module docs too.
    #[test]
    fn the_example_in_the_module_docs_has_the_real_prices() {
        let schema = Schema::from_pack(bundled_pack(Version::NEWEST)).unwrap();
        let text = under_indented::RULE.bad;
        let last_line = text.find("path: /var/log").unwrap();

        let mut prices = Vec::new();
        for layout in search(&schema, text, true, &[last_line]) {
            let mut diagnostics = layout.diagnostics.iter();
            if diagnostics.all(|diagnostic| diagnostic.span.start == last_line) {
                prices.push((layout.cost, layout.estimate));
            }
        }
        assert_eq!(prices, [(20, 0), (0, 48), (26, 38), (26, 38), (26, 38), (14, 61)]);
    }
}
