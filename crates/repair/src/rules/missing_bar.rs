use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::Wording;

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

pub(crate) fn wording(key: &str) -> Wording {
    let message = format!(
        "{} must be a string, but without a `|` these lines are read as YAML.",
        backticked(key)
    );
    Wording::new(&RULE, message, format!("Add `|` after {}", backticked(key))).labelling_parent("the `|` goes here")
}
