//! Charts and overlays: rendered, checked and mended in their own files.

mod charts;
mod harness;
mod help;
mod many_faults;
mod moves;
mod overlays;
mod pasted;
mod projects;
mod secrets;
mod silent;
mod source_comments;
