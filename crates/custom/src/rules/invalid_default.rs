use manifix_check::{Finding, Subject, Violation};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::Version;

use super::nodes::{self, SchemaNode};
use crate::error::FieldError;
use crate::validator::Validator;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidDefault,
    severity: Severity::Error,
    explanation: "A `default` in a CRD does not pass the schema that it stands in. It is judged as written, without \
        the defaults of the fields inside it.",
    bad: crd!(
        "
            properties:
              workers: {type: integer, minimum: 1, default: 0}
"
    ),
    good: crd!(
        "
            properties:
              workers: {type: integer, minimum: 1, default: 1}
"
    ),
};

#[derive(Hash)]
struct Fault(FieldError);

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        self.0.message_under("default")
    }
}

pub(super) fn check<'a>(schema: SchemaNode, release: Version) -> Option<Finding<'a>> {
    let default = schema.props.default.as_ref()?;
    let default_node = schema.node.get("default")?;
    let errors = Validator::new(schema.props, release).validate_value(default);
    let error = errors.into_iter().find(FieldError::is_refusal)?;
    let (node, _) = nodes::follow(default_node, &error.path);
    Some(Finding::on_span(RULE.id(), node.primary_span(), Fault(error)))
}
