//! The playground's page. Yew holds all state but the text, the selection and the undo history, which are CodeMirror's.
//! The engine is never linked here: it runs in a worker, behind `manifix_protocol`.
//!
//! Only `site` and `folder` touch the URL, storage or the document. Everything else may be mounted many times in a
//! host's page.

mod checker;
pub mod components;
mod editor;
#[cfg(feature = "embed")]
pub mod embed;
mod examples;
pub mod folder;
mod json;
mod report;
mod session;
mod site;
pub mod snapshot;
mod state;
mod transfer;

pub use checker::WorkerClient;
pub use editor::Editor;
pub use examples::{EXAMPLES, Example};
pub use report::Report;
pub use site::{Opener, Playground, PlaygroundProps};
