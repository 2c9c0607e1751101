//! The Yew components that the site and the embed share. `Workbench` holds the state; the others show their
//! properties and report events.

mod code_view;
pub(crate) mod controls;
pub(crate) mod dialog;
mod editor_pane;
mod generated;
mod modals;
pub(crate) mod name_dialog;
mod output;
mod panels;
mod problem_card;
mod problem_list;
pub(crate) mod prose;
mod results;
mod status_bar;
mod summary;
mod waiting;
mod workbench;

pub use crate::editor::{AssistRequest, EditorConfig, Event, Syntax};
pub(crate) use code_view::CodeView;
pub use editor_pane::{EditorPane, EditorPaneProps};
pub use generated::{Generated, GeneratedProps};
pub(crate) use output::Output;
pub use output::OutputRequest;
pub use problem_card::CardAction;
pub(crate) use problem_card::{severity_class, severity_name};
pub use problem_list::{ProblemList, ProblemListProps};
pub(crate) use results::fix_titles;
pub(crate) use summary::status_heading;
pub use summary::{Summary, SummaryProps};
pub use workbench::{Workbench, WorkbenchProps};

/// "1 error", "2 errors".
pub(crate) fn counted(count: usize, singular: &str, plural: &str) -> String {
    let noun = if count == 1 { singular } else { plural };
    format!("{count} {noun}")
}
