use std::hash::{Hash, Hasher};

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
struct Fault<'a>(&'a Problem);

impl Hash for Fault<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // `Problem` is not `Hash`, but its text shows all of its data.
        self.0.to_string().hash(hasher);
    }
}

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
