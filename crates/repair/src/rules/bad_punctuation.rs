use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::{Wording, bad_whitespace};
use crate::layout::Damage;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::BadPunctuation,
    severity: Severity::Error,
    explanation: "A colon, dash, quote or bracket is missing, lacks its space, or is a look-alike; or a value has a \
        character that YAML reads as syntax unless it is quoted.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name:settings
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

pub(crate) fn wording(damage: Damage, key: Option<&str>) -> Wording {
    let key = key.map_or("the key".into(), backticked);
    let (message, title) = match damage {
        Damage::InvisibleCharacter => return bad_whitespace::within_line(),
        Damage::OddDash => (
            "A list item starts with `-`, and this only looks like one.".into(),
            "Use a plain dash",
        ),
        Damage::NoSpaceAfterDash => ("A list item needs a space after its dash.".into(), "Add the space"),
        Damage::NoSpaceAfterColon => (
            format!("The colon after {key} needs a space after it."),
            "Add the space",
        ),
        Damage::OddColon => (
            format!("What follows {key} must be one plain colon and a space."),
            "Use a plain colon",
        ),
        Damage::EqualsForColon => (format!("YAML has a colon after {key}, not `=`."), "Use a colon"),
        Damage::NoColon => (format!("A colon is missing after {key}."), "Add the colon"),
        Damage::Unclosed => (
            "A quote or bracket on this line is not closed by its like.".into(),
            "Close it",
        ),
        Damage::DoubledQuote => ("This value has a quote too many.".into(), "Remove the extra quote"),
        Damage::OddPunctuation => (
            "Between brackets, items take plain quotes and plain commas.".into(),
            "Mend the punctuation",
        ),
        Damage::NeedsQuotes => (
            "YAML reads part of this value as syntax unless it is quoted.".into(),
            "Put it in quotes",
        ),
        Damage::EmptyBrackets => (
            format!("The brackets say that {key} is empty, but lines follow under it."),
            "Remove the brackets",
        ),
        Damage::BadEscape => (
            "Between double quotes, a backslash starts an escape, and YAML does not know this one.".into(),
            "Use single quotes",
        ),
    };
    Wording::new(&RULE, message, title)
}
