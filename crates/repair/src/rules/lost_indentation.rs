use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::Message;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::LostIndentation,
    severity: Severity::Error,
    explanation: "Every line starts in the same column, as web pages and chat tools leave pasted text. The nesting is \
        rebuilt from the schema; the indentation inside a block of text cannot be.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
name: web
spec:
containers:
- name: web
image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(crate) fn message() -> Message {
    Message::new(
        &RULE,
        "This document has lost its indentation.",
        "Rebuild the indentation from the schema",
    )
}

pub(crate) fn lost_line_breaks() -> Message {
    Message::new(
        &RULE,
        "This document has lost its line breaks.",
        "Put the line breaks back",
    )
}
