use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::Message;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MissingBar,
    severity: Severity::Error,
    explanation: "The value must be a string, but without a `|` the lines below its key are read as YAML.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  app.yaml:
    mode: fast
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  app.yaml: |
    mode: fast
",
};

pub(crate) fn message(key: &str) -> Message {
    let message = format!(
        "{} must be a string, but without a `|` these lines are read as YAML.",
        backticked(key)
    );
    Message::new(&RULE, message, format!("Add `|` after {}", backticked(key))).with_parent_label("the `|` goes here")
}
