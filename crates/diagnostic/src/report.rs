//! Diagnostics as they leave the engine: the one shape of the command's JSON, the JavaScript API and the page.
//!
//! The comments on these types are published too, in the npm package's TypeScript declarations.

use serde::{Deserialize, Serialize};

use crate::{FileDiagnostic, FileId, FileSpan, Files, LineIndex, Severity};

/// One fault: what is wrong, where, and the ways to mend it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Diagnostic"))]
#[non_exhaustive]
pub struct Problem {
    /// `error`: the cluster refuses it. `warning`: it is accepted, but probably not meant. `info`: it was not checked.
    #[cfg_attr(feature = "typescript", ts(inline))]
    pub severity: Severity,
    /// The rule that it breaks.
    pub code: String,
    /// Plain text, with names between backticks.
    pub message: String,
    #[serde(flatten)]
    pub range: Range,
    /// Other places that have a part in the fault.
    pub labels: Vec<Label>,
    /// Best first.
    pub fixes: Vec<Fix>,
}

/// A stretch of text, its end excluded. Lines and columns count from 1, columns in Unicode code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TextRange"))]
#[non_exhaustive]
pub struct Range {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    /// An index into the JavaScript string.
    pub utf16_start: usize,
    pub utf16_end: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Label {
    pub message: String,
    /// Only if it is in another file than the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub file: Option<String>,
    #[serde(flatten)]
    pub range: Range,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// Whether it may be applied without review.
    pub sure: bool,
    /// Why the best fix is not sure, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub caution: Option<String>,
    /// Sorted and disjoint, all placed in the text as it was before the fix.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Edit {
    pub text: String,
    /// Only if it is in another file than the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub file: Option<String>,
    #[serde(flatten)]
    pub range: Range,
}

/// Gives each place of `diagnostics` its lines and columns.
pub fn problems(files: &dyn Files, diagnostics: &[FileDiagnostic]) -> Vec<Problem> {
    let mut locator = Locator {
        files,
        indexes: Vec::new(),
    };
    diagnostics
        .iter()
        .map(|diagnostic| locator.problem(diagnostic))
        .collect()
}

struct Locator<'a> {
    files: &'a dyn Files,
    /// Those of the files that have been needed so far.
    indexes: Vec<(FileId, LineIndex<'a>)>,
}

impl Locator<'_> {
    fn problem(&mut self, diagnostic: &FileDiagnostic) -> Problem {
        let own_file = diagnostic.span.file;
        let mut labels = Vec::new();
        for label in &diagnostic.labels {
            labels.push(Label {
                message: label.message.clone(),
                file: self.name_if_other(label.span.file, own_file),
                range: self.range(label.span),
            });
        }
        Problem {
            severity: diagnostic.severity,
            code: diagnostic.code.as_str().to_owned(),
            message: diagnostic.message.clone(),
            range: self.range(diagnostic.span),
            labels,
            fixes: diagnostic.fixes.iter().map(|fix| self.fix(fix, own_file)).collect(),
        }
    }

    fn fix(&mut self, fix: &crate::Fix<FileSpan>, own_file: FileId) -> Fix {
        let mut edits = Vec::new();
        for edit in &fix.edits {
            edits.push(Edit {
                text: edit.text.clone(),
                file: self.name_if_other(edit.span.file, own_file),
                range: self.range(edit.span),
            });
        }
        Fix {
            title: fix.title.clone(),
            sure: fix.sure,
            caution: fix.caution.map(str::to_owned),
            edits,
        }
    }

    fn name_if_other(&self, file: FileId, own_file: FileId) -> Option<String> {
        (file != own_file).then(|| self.files.name(file).to_owned())
    }

    fn range(&mut self, span: FileSpan) -> Range {
        let known = self.indexes.iter().rposition(|(file, _)| *file == span.file);
        if known.is_none() {
            self.indexes
                .push((span.file, LineIndex::new(self.files.text(span.file))));
        }
        let (_, index) = &self.indexes[known.unwrap_or(self.indexes.len() - 1)];
        let start = index.position(span.start);
        let end = index.position(span.end);
        Range {
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            utf16_start: start.utf16,
            utf16_end: end.utf16,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::tests::{TwoFiles, across_two_files};

    #[test]
    fn a_label_in_another_file_names_it_and_counts_its_lines() {
        let problem = problems(&TwoFiles, &[across_two_files()]).remove(0);
        let labels: Vec<_> = problem
            .labels
            .iter()
            .map(|label| (label.file.as_deref(), label.range.line))
            .collect();
        assert_eq!(labels, [(Some("pod.yaml"), 3), (None, 1)]);
    }
}
