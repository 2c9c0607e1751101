use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, Rule, RuleCode, Severity, Span};

use crate::wording::Message;

pub(crate) static RULE: Rule = Rule {
    code: RuleCode::BadLineBreak,
    severity: Severity::Error,
    explanation: "A line break was lost, so that two entries share a line or one is part of a comment. Or a long \
        base64 value was wrapped over several lines, as the `base64` command does unless it is given `-w0`.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings namespace: shop
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
",
};

pub(crate) const RESTORE_TITLE: &str = "Put the line break back";

pub(crate) fn lost() -> Message {
    Message::new(
        &RULE,
        "This line holds two entries, or a value that needs quotes.",
        RESTORE_TITLE,
    )
}

pub(crate) fn lost_after_comment(key: &str, span: Span) -> Diagnostic {
    RULE.diagnostic(
        span,
        format!(
            "{} is missing, because it has become part of this comment.",
            backticked(key)
        ),
    )
}

pub(crate) fn wrapped_base64() -> Message {
    Message::new(
        &RULE,
        "This base64 value is wrapped over several lines, and must be on one.",
        "Join the lines",
    )
}
