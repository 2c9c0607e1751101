use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::{Lines, Wording};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::MissingParent,
    severity: Severity::Error,
    explanation: "A level is missing: the lines belong under a key that is not there.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector:
    app: web
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  podSelector:
    matchLabels:
      app: web
",
};

pub(crate) fn wording(lines: &Lines, parent: &str) -> Wording {
    let message = format!("{} under {}, which is missing.", lines.belong(), backticked(parent));
    Wording::new(
        &RULE,
        message,
        format!("Put {} under {}", lines.pronoun(), backticked(parent)),
    )
}
