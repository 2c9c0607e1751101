//! The site around the workbench: tabs, files, drafts and share links.

mod desk;
mod dialogs;
mod drafts;
mod files;
mod masthead;
mod notice;
mod playground;
mod share;
mod theme;
mod view;
mod workspace;

pub use playground::{Playground, PlaygroundProps};
