use super::examples::with_properties;
use super::{FIELD, field_path};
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

pub(super) static HOOKS: &[Hook] = &[on("ValidationRule", |cx, rule| {
    cx.format(non_zero_at(rule, "rule"), formats::not_blank);
    cx.format(non_zero_at(rule, "messageExpression"), formats::not_blank);
    cx.format(non_zero_at(rule, "message"), formats::one_line_message);
    if string_at(rule, "rule").trim().contains(['\n', '\r']) {
        cx.require(rule, "message", &[]);
    }
    if cx.since(30) && !string_at(rule, "rule").contains("oldSelf") {
        cx.forbid_interim(rule.get("optionalOldSelf"), "needs a rule that uses `oldSelf`");
    }
    if let Some(path) = non_zero_at(rule, "fieldPath")
        && let Err(flaw) = field_path::follow(cx.owner(), string_at(rule, "fieldPath"))
    {
        cx.refuse(
            path,
            &format!("cannot be {}: it {flaw}", backticked(string_at(rule, "fieldPath"))),
        );
    }
})];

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
