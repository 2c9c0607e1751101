use crate::rules::prelude::*;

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

#[derive(Hash)]
struct Fault<'a> {
    written: &'a str,
    allowed: Vec<String>,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        let allowed = list(self.allowed.iter().map(String::as_str), "or");
        format!("{subject} must be {allowed}, not {}.", backticked(self.written))
    }
}

/// The finding for a string that is none of `choices`.
pub(crate) fn check<'a>(node: Node<'a>, choices: &[String]) -> Option<Finding<'a>> {
    let written = node.as_str()?;
    if choices.iter().any(|choice| choice == written) {
        return None;
    }
    // Some enums allow the empty string, which is not worth suggesting.
    let allowed = choices.iter().filter(|choice| !choice.is_empty()).cloned().collect();
    let cause = Cause::NotAmong {
        node,
        choices: choices.to_vec(),
    };
    Some(Finding::new(RULE.id(), node, Fault { written, allowed }).with_cause(cause))
}
