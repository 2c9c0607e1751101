use manifix_check::{Cause, Finding, Subject, Violation};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

use crate::error::BrokenRule;
use crate::wording;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::CelRule,
    severity: Severity::Error,
    explanation: "A custom resource breaks one of its CRD's `x-kubernetes-validations`. The message is the rule's \
        own. A rule that compares with `oldSelf` applies only to an [update](updates.md).",
    bad: crd!(
        "
            properties: {min: {type: integer}, max: {type: integer}}
            x-kubernetes-validations:
            - {rule: self.min <= self.max, message: min must not exceed max}
",
        "
  min: 5
  max: 2
"
    ),
    good: crd!(
        "
            properties: {min: {type: integer}, max: {type: integer}}
            x-kubernetes-validations:
            - {rule: self.min <= self.max, message: min must not exceed max}
",
        "
  min: 2
  max: 5
"
    ),
};

#[derive(Hash)]
struct Fault(BrokenRule);

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        wording::broken_rule(&self.0)
    }
}

pub(super) fn finding<'a>(node: Node, rule: BrokenRule) -> Finding<'a> {
    Finding::on_span(RULE.id(), node.primary_span(), Fault(rule)).with_cause(Cause::ValidationRule)
}
