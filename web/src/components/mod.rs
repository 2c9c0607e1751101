//! The Yew components. `Playground` holds the state; the others show their properties and report events.

mod editor_pane;
mod guess_dialog;
mod picker;
mod playground;
mod problem_card;
mod problem_list;
mod prose;
mod results;
mod summary;

pub use editor_pane::{EditorPane, EditorPaneProps};
pub use playground::{Playground, PlaygroundProps};
pub use problem_card::Choice;
pub use problem_list::{ProblemList, ProblemListProps};
pub use summary::{Summary, SummaryProps};

/// "1 error", "2 errors".
fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
