use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::bad_whitespace;
use crate::wording::{Message, titles};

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

/// What is wrong with the punctuation of one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mistake {
    /// A non-breaking or zero-width space, or a control character. It is reported as `bad-whitespace`.
    InvisibleCharacter,
    /// `– a` or `* a`
    LookAlikeDash,
    /// `-name: a`
    NoSpaceAfterDash,
    /// `name:a`
    NoSpaceAfterColon,
    /// `name; a` or `name:: a`
    LookAlikeColon,
    /// `name=a`
    EqualsForColon,
    /// `name a`
    NoColon,
    /// `"a` or `[a`
    Unclosed,
    /// `"a""`
    DoubledQuote,
    /// `[“a”]` or `["a" "b"]`
    BadQuotesOrCommas,
    /// `verb: *`
    NeedsQuotes,
    /// `"\d"`
    BadEscape,
    /// `ports: []` with items below it
    EmptyBrackets,
}

pub(crate) fn message(mistake: Mistake, key: Option<&str>) -> Message {
    let key = key.map_or("the key".into(), backticked);
    let (message, title) = match mistake {
        Mistake::InvisibleCharacter => return bad_whitespace::within_line(),
        Mistake::LookAlikeDash => (
            "A list item starts with `-`, and this only looks like one.".into(),
            "Use a plain dash",
        ),
        Mistake::NoSpaceAfterDash => ("A list item needs a space after its dash.".into(), "Add the space"),
        Mistake::NoSpaceAfterColon => (
            format!("The colon after {key} needs a space after it."),
            "Add the space",
        ),
        Mistake::LookAlikeColon => (
            format!("What follows {key} must be one plain colon and a space."),
            "Use a plain colon",
        ),
        Mistake::EqualsForColon => (format!("YAML has a colon after {key}, not `=`."), "Use a colon"),
        Mistake::NoColon => (format!("A colon is missing after {key}."), "Add the colon"),
        Mistake::Unclosed => (
            "A quote or bracket on this line is not closed by its like.".into(),
            "Close it",
        ),
        Mistake::DoubledQuote => ("This value has a quote too many.".into(), "Remove the extra quote"),
        Mistake::BadQuotesOrCommas => (
            "Between brackets, items take plain quotes and plain commas.".into(),
            "Mend the punctuation",
        ),
        Mistake::NeedsQuotes => (
            "YAML reads part of this value as syntax unless it is quoted.".into(),
            titles::QUOTE,
        ),
        Mistake::EmptyBrackets => (
            format!("The brackets say that {key} is empty, but lines follow under it."),
            "Remove the brackets",
        ),
        Mistake::BadEscape => (
            "Between double quotes, a backslash starts an escape, and YAML does not know this one.".into(),
            "Use single quotes",
        ),
    };
    Message::new(&RULE, message, title)
}
