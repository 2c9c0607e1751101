use manifix_diagnostic::report::{Problem, problems};
use manifix_diagnostic::{FileDiagnostic, Files, Severity};
use serde::{Deserialize, Serialize};

use crate::File;
use crate::assist::{Explanation, Hit, Place};

/// More would slow the page down, and nobody gets to them before the next check.
const MAX_PROBLEMS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// There is no such rule, no object to check, or nothing to say of that place.
    Nothing,
    Checked(Findings),
    Fixed(Repair),
    Rule(RuleText),
    /// What is left of a text that held a Secret.
    Screened(String),
    /// Why it cannot be done, with names between backticks.
    Refused(String),
    /// JSON that only the editor's TypeScript reads: a hover, or completions.
    ForEditor(String),
    /// Each step to the cursor: its label and, if the schema has it, its path.
    Trail(Vec<(String, Option<String>)>),
    Places(Vec<Place>),
    Explained(Explanation),
    Hits(Vec<Hit>),
    /// A field that cannot be where it is written, and the places where it may go.
    Misplaced(String, Vec<Hit>),
    Generated(Box<Output>),
    Sample(String),
    Scaffold(Scaffold),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    /// The gravest first, and not all if there are very many.
    pub problems: Vec<Problem>,
    pub errors: usize,
    pub warnings: usize,
    pub unchecked: usize,
    /// The other files that were read with this one and have problems, each with its gravest.
    pub elsewhere: Vec<(String, Severity)>,
}

impl Findings {
    pub fn new(files: &dyn Files, mut diagnostics: Vec<FileDiagnostic>) -> Self {
        let [errors, warnings, unchecked] = [Severity::Error, Severity::Warning, Severity::Info].map(|severity| {
            diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.severity == severity)
                .count()
        });
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        diagnostics.truncate(MAX_PROBLEMS);
        Self {
            problems: problems(files, &diagnostics),
            errors,
            warnings,
            unchecked,
            elsewhere: Vec::new(),
        }
    }

    pub fn gravest(&self) -> Option<Severity> {
        self.problems.first().map(|problem| problem.severity)
    }

    pub fn total(&self) -> usize {
        self.errors + self.warnings + self.unchecked
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    pub text: String,
    /// The titles of the fixes that led to `text`.
    pub applied: Vec<String>,
    pub errors_left: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleText {
    pub code: String,
    /// A code may have a rule on manifests and another on Go.
    pub is_on_go: bool,
    /// Paragraphs, with names between backticks.
    pub explanation: String,
    pub bad: String,
    pub good: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub crd: Option<Crd>,
    pub assumptions: Assumed,
    /// The roles of the project or, if there can be none, of the markers. Empty without either.
    pub rbac: String,
    /// The roles of the markers alone, which lack what only the project's controller needs. Empty without markers.
    pub marked_rbac: String,
    /// The names of the files that have errors of any sort, whichever file is being edited.
    pub faulty: Vec<String>,
}

/// One CRD or several, as one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crd {
    pub file: File,
    /// The `apiVersion` and the `kind` of each resource that it defines.
    pub defines: Vec<(String, String)>,
    /// The name of the largest, if there are several.
    pub largest: Option<String>,
    /// Its size as `kubectl apply` would store it.
    pub bytes: usize,
    pub limit: usize,
}

/// What was taken for the things that the source leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumed {
    /// Those that an option changes.
    pub choices: Vec<(Part, String)>,
    /// The others, as sentences.
    pub remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Group,
    Version,
    Kind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scaffold {
    pub name: String,
    pub files: Vec<File>,
    /// What became of the user's code, with names between backticks.
    pub notes: Vec<String>,
    /// The kinds that an operator can be made to own.
    pub ownable: Vec<String>,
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
        let findings = Findings::new(&EmptyFile, diagnostics);
        assert_eq!(
            (findings.problems.len(), findings.total()),
            (MAX_PROBLEMS, MAX_PROBLEMS + 1)
        );
        assert_eq!(findings.problems[0].severity, Severity::Error);
    }
}
