use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::Message;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::BadWhitespace,
    severity: Severity::Error,
    explanation: "YAML is indented with plain spaces only. Editors put in tabs, and web pages leave non-breaking and \
        zero-width spaces.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
\tname: settings
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

/// `character` is the first one in the indentation that is not a space.
pub(crate) fn indentation(character: char, lines: usize) -> Message {
    let name = match character {
        '\t' => "tabs".into(),
        '\u{a0}' => "non-breaking spaces".into(),
        other => format!("the invisible character U+{:04X}", u32::from(other)),
    };
    let subject = if lines == 1 {
        "This line is".into()
    } else {
        format!("{lines} lines are")
    };
    Message::new(
        &RULE,
        format!("{subject} indented with {name}, but YAML takes only plain spaces."),
        "Indent with spaces",
    )
}

pub(super) fn within_line() -> Message {
    Message::new(
        &RULE,
        "This line has an invisible character that YAML does not take for a space.",
        "Clean the line",
    )
}

pub(crate) fn bare_carriage_return() -> Message {
    let message = "This line ends in a bare carriage return, which most tools do not take for a line's end.";
    Message::new(&RULE, message, "End the lines with line feeds")
}
