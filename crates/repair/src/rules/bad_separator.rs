use manifix_diagnostic::{Rule, RuleCode, Severity};

use crate::wording::{Message, titles};

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::BadSeparator,
    severity: Severity::Error,
    explanation: "Documents are separated by exactly three dashes, alone and at the start of their line.",
    bad: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
----
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
",
};

pub(crate) fn malformed() -> Message {
    Message::new(
        &RULE,
        "A separator is three dashes, alone and at the start of their line.",
        "Write it as `---`",
    )
}

pub(crate) fn missing() -> Message {
    Message::new(
        &RULE,
        "Another object starts here, with no `---` before it.",
        titles::ADD_SEPARATOR,
    )
}
