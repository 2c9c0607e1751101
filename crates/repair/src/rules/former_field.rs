use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity};
use manifix_yaml::Entry;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::FormerField,
    severity: Severity::Error,
    explanation: "The field is from an older API version. This version keeps the same fact in another place.",
    bad: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  backend:
    service: {name: web, port: {number: 80}}
",
    good: "\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  defaultBackend:
    service: {name: web, port: {number: 80}}
",
};

pub(crate) fn diagnostic(entry: Entry, new_path: &str) -> Diagnostic {
    let message = format!(
        "{} is from an older API version. This one has {} instead.",
        backticked(entry.name()),
        backticked(new_path)
    );
    RULE.diagnostic(entry.key.span(), message)
}

pub(crate) fn fix_title(new_path: &str) -> String {
    format!("Rewrite it as {}", backticked(new_path))
}
