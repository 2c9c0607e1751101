//! The site around the workbench: tabs, files, drafts and share links.

mod content;
mod dialogs;
mod drafts;
mod file_tabs;
pub(crate) mod files;
mod masthead;
mod notice;
mod playground;
mod project;
mod redactor;
mod saving;
mod share;
mod tab_set;
pub(crate) mod theme;
mod view;

pub use files::Opener;
pub use playground::{Playground, PlaygroundProps};
