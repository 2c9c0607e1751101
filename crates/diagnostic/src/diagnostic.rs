//! A fault as users see it.
//!
//! Each type here is generic over its places. Code that works on one text uses the default, a [`Span`] of that text.
//! A [`SourceMap`] then turns the places into [`FileSpan`]s, which name a file.

use serde::{Deserialize, Serialize};

use crate::{Edit, FileId, FileSpan, Place, RuleCode, SourceMap, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The cluster refuses it.
    Error,
    /// The cluster accepts it, but it is probably not what was meant.
    Warning,
    /// It could not be checked.
    Info,
}

/// One fault: what is wrong, where, and the ways to mend it, best first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic<P = Span> {
    pub severity: Severity,
    pub code: RuleCode,
    /// Plain text, with names and values between backticks.
    pub message: String,
    pub span: P,
    pub labels: Vec<Label<P>>,
    pub fixes: Vec<Fix<P>>,
}

impl<P> Diagnostic<P> {
    pub fn new(severity: Severity, code: RuleCode, span: P, message: String) -> Self {
        Self {
            severity,
            code,
            message,
            span,
            labels: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Diagnostic {
    /// For a diagnostic that was found in the whole text of `file`.
    pub fn in_file(self, file: FileId) -> FileDiagnostic {
        let whole_file = SourceMap::of_copy(FileSpan::new(file, Span::default()));
        whole_file
            .map_diagnostic(self)
            .expect("every place in a copy has a source")
    }
}

/// A diagnostic whose places name their files.
pub type FileDiagnostic = Diagnostic<FileSpan>;

impl FileDiagnostic {
    /// For code that knows of one text only. Labels and fixes that reach into other files are left out.
    pub fn without_files(self) -> Diagnostic {
        let file = self.span.file;
        let mut diagnostic = Diagnostic::new(self.severity, self.code, self.span.span(), self.message);
        for Label { span, message } in self.labels {
            if span.file == file {
                diagnostic.labels.push(Label {
                    span: span.span(),
                    message,
                });
            }
        }
        for Fix {
            title,
            sure,
            caution,
            edits,
        } in self.fixes
        {
            if edits.iter().all(|edit| edit.span.file == file) {
                let edits = edits
                    .into_iter()
                    .map(|edit| Edit::replace(edit.span.span(), edit.text))
                    .collect();
                diagnostic.fixes.push(Fix {
                    title,
                    sure,
                    caution,
                    edits,
                });
            }
        }
        diagnostic
    }
}

/// A second place that has a part in the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label<P = Span> {
    pub span: P,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix<P = Span> {
    pub title: String,
    /// Whether it may be applied without review.
    pub sure: bool,
    /// What to look out for in a fix that is the clear winner, and yet is not sure.
    pub caution: Option<&'static str>,
    /// Sorted and disjoint.
    pub edits: Vec<Edit<P>>,
}

impl<P: Copy + Ord> Fix<P> {
    pub fn new(title: String, sure: bool, mut edits: Vec<Edit<P>>) -> Self {
        edits.sort_by_key(|edit| edit.span);
        Self {
            title,
            sure,
            caution: None,
            edits,
        }
    }
}
