use manifix_diagnostic::{Rule, RuleCode, Severity};

use super::Wording;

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

pub(crate) fn malformed() -> Wording {
    Wording::new(
        &RULE,
        "A separator is three dashes, alone and at the start of their line.",
        "Write it as `---`",
    )
}

pub(crate) fn missing() -> Wording {
    Wording::new(
        &RULE,
        "Another object starts here, with no `---` before it.",
        "Put `---` before it",
    )
}
