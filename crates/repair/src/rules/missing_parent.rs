use manifix_check::Rule;
use manifix_check::wording::code;
use manifix_diagnostic::Severity;

use super::{Lines, Wording};

pub(crate) static RULE: Rule = Rule {
    code: "missing-parent",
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
    let message = format!("{} under {}, which is missing.", lines.belong(), code(parent));
    Wording::new(&RULE, message, format!("Put {} under {}", lines.pronoun(), code(parent)))
}
