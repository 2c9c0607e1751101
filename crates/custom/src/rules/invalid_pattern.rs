use manifix_check::Finding;
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

use crate::pattern;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPattern,
    severity: Severity::Error,
    explanation: "A CRD's `pattern` is not a regular expression as Go reads them. Go has no look-ahead, look-behind \
        or back-references.",
    bad: crd!(
        "
            properties:
              topic: {type: string, pattern: '^(?!-)[-a-z]+$'}
"
    ),
    good: crd!(
        "
            properties:
              topic: {type: string, pattern: '^[a-z][-a-z]*$'}
"
    ),
};

pub(super) fn check<'a>(schema: Node) -> Option<Finding<'a>> {
    let node = schema.get("pattern")?;
    let flaw = pattern::translate(node.as_str()?).err()?;
    Some(super::finding(
        &RULE,
        node.headline(),
        format!("This is not a pattern that Go can read: {flaw}."),
    ))
}
