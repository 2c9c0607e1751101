use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::SyntaxError;

use crate::{Cause, Finding};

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

pub(crate) fn finding<'a>(error: &SyntaxError) -> Finding<'a> {
    let cause = if error.problem.is_limit() {
        Cause::Other
    } else {
        Cause::Syntax
    };
    Finding::on_span(RULE.id(), error.span, error.problem.to_string()).with_cause(cause)
}
