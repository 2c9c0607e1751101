//! Charts and overlays: rendered, checked and mended in their own files.

mod harness;
mod pasted;
mod overlays;
mod projects;
mod secrets;
