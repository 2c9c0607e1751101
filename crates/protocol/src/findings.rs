//! The problems of one text, as the page lists them.

use manifix_diagnostic::report::{Problem, problems};
use manifix_diagnostic::{FileDiagnostic, Files, Severity};
use serde::{Deserialize, Serialize};

/// How many problems are sent to the page, which underlines each. More would slow typing down. The least severe are
/// left out, but they are still counted and Fix all still covers them.
const MAX_PROBLEMS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problems {
    /// The most severe first. The counts below include any that were left out of this list.
    pub problems: Vec<Problem>,
    pub errors: usize,
    pub warnings: usize,
    pub unchecked: usize,
    /// The name and the highest severity of each other file that was checked with this one and has problems.
    pub other_files: Vec<(String, Severity)>,
    /// A sentence on what was compared with the earlier text. It is empty if there is none.
    pub comparison: String,
}

impl Problems {
    pub fn new(files: &dyn Files, mut diagnostics: Vec<FileDiagnostic>) -> Self {
        let mut findings = Self::default();
        for diagnostic in &diagnostics {
            match diagnostic.severity {
                Severity::Error => findings.errors += 1,
                Severity::Warning => findings.warnings += 1,
                Severity::Info => findings.unchecked += 1,
            }
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        diagnostics.truncate(MAX_PROBLEMS);
        findings.problems = problems(files, &diagnostics);
        findings
    }

    pub fn highest_severity(&self) -> Option<Severity> {
        self.problems.first().map(|problem| problem.severity)
    }

    pub fn total(&self) -> usize {
        self.errors + self.warnings + self.unchecked
    }
}

#[cfg(test)]
mod tests {
    use manifix_diagnostic::{Diagnostic, FileId, RuleCode, Span};

    use super::*;

    struct EmptyFile;

    impl Files for EmptyFile {
        fn name(&self, _: FileId) -> &str {
            ""
        }

        fn text(&self, _: FileId) -> &str {
            ""
        }
    }

    #[test]
    fn an_error_is_never_crowded_out_and_all_are_counted() {
        let found =
            |severity| Diagnostic::new(severity, RuleCode::Syntax, Span::default(), String::new()).in_file(FileId(0));
        let mut diagnostics = vec![found(Severity::Info); MAX_PROBLEMS];
        diagnostics.push(found(Severity::Error));
        let findings = Problems::new(&EmptyFile, diagnostics);
        assert_eq!(
            (findings.problems.len(), findings.total()),
            (MAX_PROBLEMS, MAX_PROBLEMS + 1)
        );
        assert_eq!(findings.problems[0].severity, Severity::Error);
    }
}
