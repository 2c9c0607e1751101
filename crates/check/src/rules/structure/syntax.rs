use manifix_yaml::{Problem, SyntaxError};

use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::Syntax,
    severity: Severity::Error,
    explanation: "The document is not YAML that kubectl can read. The file's other documents are still checked.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  <<: defaults
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  <<: {mode: fast}
",
};

/// The `yaml` crate words each problem.
#[derive(Hash)]
struct Fault<'a>(&'a Problem);

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        self.0.to_string()
    }
}

pub(crate) fn finding(error: &SyntaxError) -> Finding<'_> {
    // A document that is only too large has no mistake for `repair` to look for.
    let cause = if error.problem.is_limit() {
        Cause::Other
    } else {
        Cause::Syntax
    };
    Finding::on_span(RULE.id(), error.span, Fault(&error.problem)).with_cause(cause)
}
