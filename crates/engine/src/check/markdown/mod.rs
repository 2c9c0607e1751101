//! Manifests in the fenced blocks of Markdown.

mod blocks;
mod examples;
mod margin;

pub(super) use blocks::blocks;
pub(super) use examples::examples;
pub(super) use margin::lower_with_margin;
