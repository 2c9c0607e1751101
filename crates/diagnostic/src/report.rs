//! Diagnostics as they leave the engine: the one shape of the command's JSON, the JavaScript API and the page.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, LineIndex, Severity, Span};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    pub severity: Severity,
    pub code: String,
    pub message: String,
    #[serde(flatten)]
    pub range: Range,
    pub labels: Vec<Label>,
    pub fixes: Vec<Fix>,
}

/// The end is exclusive. See [`crate::Position`] for the units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Range {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub utf16_start: usize,
    pub utf16_end: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    pub message: String,
    #[serde(flatten)]
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    pub sure: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caution: Option<String>,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    pub text: String,
    #[serde(flatten)]
    pub range: Range,
}

/// Places `diagnostics` in the `text` that they were found in.
pub fn locate(text: &str, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let index = LineIndex::new(text);
    let range = |span: Span| {
        let (start, end) = (index.position(span.start), index.position(span.end));
        Range {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            utf16_start: start.utf16,
            utf16_end: end.utf16,
        }
    };
    let label = |label: &crate::Label| Label {
        message: label.message.clone(),
        range: range(label.span),
    };
    let fix = |fix: &crate::Fix| Fix {
        title: fix.title.clone(),
        sure: fix.sure,
        caution: fix.caution.map(str::to_owned),
        edits: fix
            .edits
            .iter()
            .map(|edit| Edit {
                text: edit.text.clone(),
                range: range(edit.span),
            })
            .collect(),
    };
    let problem = |diagnostic: &Diagnostic| Problem {
        severity: diagnostic.severity,
        code: diagnostic.code.to_string(),
        message: diagnostic.message.clone(),
        range: range(diagnostic.span),
        labels: diagnostic.labels.iter().map(label).collect(),
        fixes: diagnostic.fixes.iter().map(fix).collect(),
    };
    diagnostics.iter().map(problem).collect()
}
