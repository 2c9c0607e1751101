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

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::{Diagnostic, FileDiagnostic, Label, RuleCode, Severity};

    pub(crate) struct TwoFiles;

    impl Files for TwoFiles {
        fn name(&self, file: FileId) -> &str {
            ["service.yaml", "pod.yaml"][file.0 as usize]
        }

        fn text(&self, file: FileId) -> &str {
            ["app: wbe\n", "a: 1\nb: 2\napp: web\n"][file.0 as usize]
        }
    }

    pub(crate) fn across_two_files() -> FileDiagnostic {
        let place = |file, start, end| FileSpan::new(FileId(file), Span::new(start, end));
        let label = |span, message: &str| Label {
            span,
            message: message.into(),
        };
        let message = "No Pod has it.".into();
        let mut diagnostic = Diagnostic::new(Severity::Warning, RuleCode::SelectorMiss, place(0, 5, 8), message);
        diagnostic.labels = vec![label(place(1, 15, 18), "the Pod's"), label(place(0, 0, 3), "the key")];
        diagnostic
    }
}
