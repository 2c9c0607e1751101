use manifix_check::{Finding, Subject, Violation};
use manifix_diagnostic::{Rule, RuleCode, Severity};
use manifix_yaml::Node;

use crate::pattern::{self, MAX_REPEATS, PatternError};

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

#[derive(Hash)]
struct Fault(PatternError);

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        message(&self.0)
    }
}

pub(crate) fn message(error: &PatternError) -> String {
    let reason = match error {
        PatternError::TrailingBackslash => "it ends in a backslash".into(),
        PatternError::UnknownEscape(letter) => format!(r"Go has no escape `\{letter}`"),
        PatternError::UnclosedClass => "a `[` is never closed".into(),
        PatternError::TooManyRepeats => format!("Go repeats nothing more than {MAX_REPEATS} times"),
        PatternError::Syntax(reason) => reason.clone(),
    };
    format!("This is not a pattern that Go can read: {reason}.")
}

pub(super) fn check<'a>(schema: Node) -> Option<Finding<'a>> {
    let node = schema.get("pattern")?;
    let error = pattern::translate(node.as_str()?).err()?;
    Some(Finding::on_span(RULE.id(), node.primary_span(), Fault(error)))
}
