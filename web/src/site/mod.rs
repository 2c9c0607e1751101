//! The site around the workbench: tabs, files, drafts and share links.

mod desk;
mod dialogs;
mod drafts;
mod file_tabs;
mod files;
mod masthead;
mod notice;
mod playground;
mod saving;
mod secrets;
mod share;
mod theme;
mod view;
mod workspace;

pub use playground::{Playground, PlaygroundProps};
