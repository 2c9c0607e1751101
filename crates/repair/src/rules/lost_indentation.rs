use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::Wording;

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

pub(crate) fn wording() -> Wording {
    Wording::new(
        &RULE,
        "This document has lost its indentation.",
        "Rebuild the indentation from the schema",
    )
}

pub(crate) fn with_line_breaks() -> Wording {
    Wording::new(
        &RULE,
        "This document has lost its line breaks.",
        "Put the line breaks back",
    )
}
