use manifix_diagnostic::wording::{backticked, capitalized, list};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

use crate::wording::subject;
use crate::{Cause, Finding};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::InvalidEnum,
    severity: Severity::Error,
    explanation: "The field takes one of a fixed set of values, and this is none of them. Case matters.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
    protocol: tcp
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
    protocol: TCP
",
};

pub(crate) fn check<'a>(node: Node<'a>, choices: &[String]) -> Option<Finding<'a>> {
    let written = node
        .as_str()
        .filter(|written| !choices.iter().any(|choice| choice == written))?;
    let allowed = list(
        choices.iter().map(String::as_str).filter(|choice| !choice.is_empty()),
        "or",
    );
    let message = format!(
        "{} must be {allowed}, not {}.",
        capitalized(&subject(node)),
        backticked(written)
    );
    Some(
        Finding::on_span(RULE.id(), node.headline(), message).with_cause(Cause::NotAmong {
            node,
            choices: choices.to_vec(),
        }),
    )
}
