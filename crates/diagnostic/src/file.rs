//! Files, and places in them.

use crate::Span;

/// Stands for one file of a workspace. It stays the same while the file is edited, and is not used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A half-open range of bytes in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileSpan {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

impl FileSpan {
    pub fn new(file: FileId, span: Span) -> Self {
        Self {
            file,
            start: span.start,
            end: span.end,
        }
    }
}

/// Gives the names and the texts that are needed to show a [`FileSpan`] to a user.
pub trait Files {
    fn name(&self, file: FileId) -> &str;
    fn text(&self, file: FileId) -> &str;
}
