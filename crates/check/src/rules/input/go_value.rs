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

#[derive(Hash)]
struct Fault;

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        "This is a Go map that a template printed as it is. The template needs `toYaml` here.".into()
    }
}

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, explain_wrong_types)];

fn explain_wrong_types<'a>(cx: &mut Context<'a>, _root: Node<'a>) {
    for finding in &mut cx.findings {
        if let Cause::WrongType { node, .. } = finding.cause
            && node.as_str().is_some_and(is_printed_map)
        {
            finding.replace_violation(RULE.id(), node.primary_span(), Fault);
        }
    }
}

fn is_printed_map(text: &str) -> bool {
    text.starts_with("map[") && text.ends_with(']')
}

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "resources: 'map[limits:map[cpu:1]]'"),
    good(CONTAINER, "args: ['map[a:b]']"),
];
