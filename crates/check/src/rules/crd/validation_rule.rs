use super::FIELD;
use super::examples::with_properties;
use super::field_path::{self, PathError};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidValidationRule,
    severity: Severity::Error,
    explanation: "The `message` of a validation rule is one line, and a rule of several lines needs one. Its \
        `fieldPath` leads to a field below the place of the rule.",
    bad: with_properties!(
        "
          size: {type: integer}
        x-kubernetes-validations:
        - rule: self.size > 0
          fieldPath: .spec.size
"
    ),
    good: with_properties!(
        "
          size: {type: integer}
        x-kubernetes-validations:
        - rule: self.size > 0
          fieldPath: .size
"
    ),
};

#[derive(Hash)]
enum Fault<'a> {
    OptionalOldSelfUnused,
    BadFieldPath { path: &'a str, error: PathError<'a> },
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::OptionalOldSelfUnused => format!("{subject} needs a rule that uses `oldSelf`."),
            Self::BadFieldPath { path, error } => format!("{subject} cannot be {}: it {error}.", backticked(path)),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ValidationRule", check_rule)];

fn check_rule<'a>(cx: &mut Context<'a>, rule: Node<'a>) {
    cx.format(non_zero_at(rule, "rule"), formats::not_blank);
    cx.format(non_zero_at(rule, "messageExpression"), formats::not_blank);
    cx.format(non_zero_at(rule, "message"), formats::one_line_message);

    let expression = string_at(rule, "rule");
    // The default message quotes the expression, and a message must be one line.
    if expression.trim().contains(['\n', '\r']) {
        cx.require(rule, "message", &[]);
    }
    if cx.since(30) && !expression.contains("oldSelf") {
        cx.forbid(rule.get("optionalOldSelf"), Fault::OptionalOldSelfUnused);
    }
    if let Some(node) = non_zero_at(rule, "fieldPath")
        && let Some(path) = node.as_str()
        && let Err(error) = field_path::follow(cx.owner(), path)
    {
        cx.report(node, Fault::BadFieldPath { path, error });
    }
}

pub(super) static CASES: &[Case] = &[
    bad(
        FIELD,
        "x-kubernetes-validations: [{rule: 'true', optionalOldSelf: true}]",
    )
    .since(30),
    lacks(FIELD, "x-kubernetes-validations: [{rule: \"true ||\\nfalse\"}]").since(25),
    bad(FIELD, "x-kubernetes-validations: [{rule: 'true', message: \"a\\nb\"}]").since(25),
    good(
        FIELD,
        "x-kubernetes-validations: [{rule: \"true\\n\", message: \"a\\n\"}]",
    )
    .since(25),
    good(
        FIELD,
        "additionalProperties: {type: string}, x-kubernetes-validations: [{rule: 'true', fieldPath: \"['a.b']\"}]",
    )
    .since(28),
];
