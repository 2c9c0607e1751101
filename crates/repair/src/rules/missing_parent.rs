use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, Subject};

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

pub(crate) fn message(subject: &Subject, parent: &str) -> Message {
    let message = format!("{} under {}, which is missing.", subject.belong(), backticked(parent));
    Message::new(
        &RULE,
        message,
        format!("Put {} under {}", subject.pronoun(), backticked(parent)),
    )
}
