//! The folder view: a whole repository as one workspace.
//!
//! It is a program of its own, with a worker of its own, and covers the playground while it is open. So the first
//! download does not hold it, and no text of a folder can reach a draft or a link unless the user takes it into tabs.
//! web/folder/ reads the files.

mod changes;
mod dialogs;
mod file;
mod file_tree;
mod host;
mod overview;
mod project;
mod state;
mod survey;
mod tree;
mod tree_rows;
mod view;

pub(crate) use file::{FolderFile, FolderFiles, SharedFiles};
pub use host::Host;
pub use state::{FolderView, FolderViewProps, Message};
