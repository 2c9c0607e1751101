use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::PrintedGoValue,
    severity: Severity::Error,
    explanation: "A template printed a map as Go prints it, `map[key:value]`, which YAML reads as one string. In the \
        template, pass the value through `toYaml`.",
    bad: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: map[team:payments]
",
    good: "\
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    team: payments
",
};

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, _| {
    for finding in &mut cx.findings {
        let Cause::WrongType { node, .. } = finding.cause else {
            continue;
        };
        if node
            .as_str()
            .is_some_and(|value| value.starts_with("map[") && value.ends_with(']'))
        {
            let message = "This is a Go map that a template printed as it is. The template needs `toYaml` here.";
            finding.replace_violation(RULE.id(), node.headline(), message);
        }
    }
})];

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "resources: 'map[limits:map[cpu:1]]'"),
    good(CONTAINER, "args: ['map[a:b]']"),
];
