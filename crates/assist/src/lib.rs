//! Editor help for manifests: hover, completion, breadcrumbs, a schema browser, and finding what a kubectl error
//! refers to. It works on text that does not parse, and reports no diagnostics.

pub mod answer;
#[cfg(feature = "assistant")]
mod assistant;

#[cfg(feature = "assistant")]
pub use assistant::{Assistant, is_same_noun, split_api_version};
