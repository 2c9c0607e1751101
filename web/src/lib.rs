//! The playground's page. Yew holds all state but the text, the selection and the undo history, which are CodeMirror's.
//! The engine is never linked here: it runs in a worker, behind `manifix_protocol`.

mod checker;
pub mod components;
mod editor;
mod examples;
mod report;
mod session;
mod state;

pub use editor::Editor;
pub use examples::{EXAMPLES, Example};
pub use report::Report;
