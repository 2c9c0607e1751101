//! Help while writing a manifest. Works on broken text, and judges nothing.

pub mod answer;
#[cfg(feature = "assistant")]
mod assistant;

#[cfg(feature = "assistant")]
pub use assistant::Assistant;
