//! A Go file before it is parsed.

/// A Go file, or a pasted part of one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    /// The files of one folder are one package. A paste may have an empty path.
    pub path: String,
    pub text: String,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
        }
    }

    /// The segments of the path before the file's name. The path may use either kind of slash.
    pub(crate) fn folder(&self) -> Vec<&str> {
        let mut segments: Vec<&str> = self.path.split(['/', '\\']).collect();
        segments.retain(|&segment| !matches!(segment, "" | "."));
        segments.pop();
        segments
    }

    pub fn is_test(&self) -> bool {
        self.path.ends_with("_test.go")
    }
}
