//! Reads and writes YAML and JSON as kubectl does, with a span for every key and value. It does not know Kubernetes.
//!
//! [`split_documents`] cuts a text into documents, and [`Document::parse`] makes a tree of one. For a text that does
//! not parse, [`outline`] reads each line by itself. [`emit`] writes data back as YAML.

mod builder;
pub mod emit;
mod error;
pub mod event;
mod libyaml;
mod limits;
pub mod outline;
mod parse;
mod scalar;
mod shortcut;
mod spacing;
mod split;
mod tree;

pub use error::{Problem, SyntaxError};
pub use limits::MAX_DEPTH;
pub use parse::parse_events;
pub use scalar::resolve_plain;
pub use spacing::Spacing;
pub use split::split_documents;
pub use tree::{Document, Entry, Node, Style, Value};

#[cfg(test)]
mod tests;
