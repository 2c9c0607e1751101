use super::missing_separator::joins_objects;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DuplicateKey,
    severity: Severity::Warning,
    explanation: "A map has the same key twice. kubectl keeps the last value and silently drops the others, even \
        under strict validation.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: fast
data:
  retries: \"3\"
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  mode: fast
  retries: \"3\"
",
};

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, |cx, root| {
    let is_joined = joins_objects(root);
    for (lost, kept) in root.document().overwritten() {
        if is_joined && kept.key.parent() == Some(root) {
            continue;
        }
        let message = format!(
            "{} is written twice here, and only the last one counts.",
            backticked(kept.name())
        );
        let finding = Finding::on_span(RULE.id(), kept.key.span(), message).label(lost.key.span(), "silently dropped");
        cx.push(finding.with_cause(Cause::DuplicateKey { lost, kept }));
    }
})];

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {on: a, 'true': b}}",
    ),
    bad(
        FILE,
        "{apiVersion: v1, kind: Secret, kind: ConfigMap, metadata: {name: a}}",
    ),
    bad(
        FILE,
        "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: a, name: b}}]}",
    ),
    good(
        FILE,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: &l {a: b}}, data: {<<: *l, a: c}}",
    ),
];
