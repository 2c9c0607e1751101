use manifix_check::Finding;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_schema::Version;
use manifix_yaml::Node;
use serde_json::Value as Json;

use crate::{Props, Validator, Violation};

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

pub(super) fn check<'a>(schema: Node, json: &Json, version: Version) -> Option<Finding<'a>> {
    let (written, default) = (schema.get("default")?, Props(json).default()?);
    let violation = Validator::new(Props(json), version)
        .value(default)
        .into_iter()
        .find(Violation::is_refusal)?;
    let (node, _) = super::follow(written, &violation.path);
    Some(super::finding(&RULE, node.headline(), violation.sentence("default")))
}
