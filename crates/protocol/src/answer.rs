use manifix_diagnostic::report::{Problem, locate};
use manifix_diagnostic::{Diagnostic, Severity};
use serde::{Deserialize, Serialize};

/// More would slow the page down, and nobody gets to them before the next check.
const MAX_PROBLEMS: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// There is no such rule, or nothing to say of that place.
    Nothing,
    Checked(Findings),
    Fixed(Repair),
    Rule(RuleText),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    /// The gravest first, and not all if there are very many.
    pub problems: Vec<Problem>,
    pub errors: usize,
    pub warnings: usize,
    pub unchecked: usize,
}

impl Findings {
    pub fn new(text: &str, mut diagnostics: Vec<Diagnostic>) -> Self {
        let [errors, warnings, unchecked] = [Severity::Error, Severity::Warning, Severity::Info]
            .map(|severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count());
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        diagnostics.truncate(MAX_PROBLEMS);
        Self { problems: locate(text, &diagnostics), errors, warnings, unchecked }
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
    /// Paragraphs, with names between backticks.
    pub explanation: String,
    pub bad: String,
    pub good: String,
}

#[cfg(test)]
mod tests {
    use manifix_diagnostic::Span;

    use super::*;

    #[test]
    fn an_error_is_never_crowded_out_and_all_are_counted() {
        let found = |severity| Diagnostic::new(severity, "code", Span::default(), String::new());
        let mut diagnostics = vec![found(Severity::Info); MAX_PROBLEMS];
        diagnostics.push(found(Severity::Error));
        let findings = Findings::new("", diagnostics);
        assert_eq!((findings.problems.len(), findings.total()), (MAX_PROBLEMS, MAX_PROBLEMS + 1));
        assert_eq!(findings.problems[0].severity, Severity::Error);
    }
}
