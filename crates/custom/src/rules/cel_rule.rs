use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::CelRule,
    severity: Severity::Error,
    explanation: "A custom resource breaks one of its CRD's `x-kubernetes-validations`. The message is the rule's \
        own. A rule that compares with `oldSelf` does not apply to a new object.",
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

pub(super) fn finding<'a>(node: Node, message: String) -> Finding<'a> {
    Finding::on_span(RULE.id(), node.headline(), message).with_cause(Cause::ValidationRule)
}
