use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::Wording;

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

pub(crate) fn indentation(culprit: char, lines: usize) -> Wording {
    let name = match culprit {
        '\t' => "tabs".into(),
        '\u{a0}' => "non-breaking spaces".into(),
        other => format!("the invisible character U+{:04X}", u32::from(other)),
    };
    let subject = if lines == 1 {
        "This line is".into()
    } else {
        format!("{lines} lines are")
    };
    Wording::new(
        &RULE,
        format!("{subject} indented with {name}, but YAML takes only plain spaces."),
        "Indent with spaces",
    )
}

pub(super) fn within_line() -> Wording {
    Wording::new(
        &RULE,
        "This line has an invisible character that YAML does not take for a space.",
        "Clean the line",
    )
}

pub(crate) fn bare_return() -> Wording {
    let message = "This line ends in a bare carriage return, which most tools do not take for a line's end.";
    Wording::new(&RULE, message, "End the lines with line feeds")
}
