//! YAML and JSON as kubectl reads them, with a span for every key and value. Has never heard of Kubernetes.

mod builder;
pub mod emit;
mod error;
mod libyaml;
pub mod outline;
mod parse;
mod scalar;
mod shortcut;
mod spacing;
mod split;
mod tree;

pub use error::{Problem, SyntaxError};
pub use scalar::resolve_plain;
pub use spacing::Spacing;
pub use split::split_documents;
pub use tree::{Document, Entry, Node, Style, Value};

/// How deep collections may nest. Walks are recursive, and wasm's stack is small.
pub const MAX_DEPTH: usize = 200;

/// How many nodes, and how much text, the aliases of one document may stand for.
const MAX_ALIASED_NODES: usize = 400_000;
const MAX_ALIASED_BYTES: usize = 32 << 20;

#[cfg(test)]
mod tests;
