use manifix_yaml::Entry;

use super::missing_separator::has_joined_objects;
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

#[derive(Hash)]
struct Fault<'a> {
    key: &'a str,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "{} is written twice here, and only the last one counts.",
            backticked(self.key)
        )
    }
}

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    let lacks_separator = has_joined_objects(root);
    for (lost, kept) in root.document().overwritten() {
        // `missing-separator` explains every duplicate at the top level.
        if lacks_separator && kept.key.parent() == Some(root) {
            continue;
        }
        cx.push(finding(lost, kept));
    }
}

/// Each duplicate key in the document of `root` as an error, which it is to Kustomize.
pub(crate) fn errors(root: Node) -> impl Iterator<Item = Finding> {
    root.document().overwritten().map(|(lost, kept)| {
        let mut error = finding(lost, kept);
        error.rule.severity = Severity::Error;
        error
    })
}

fn finding<'a>(lost: Entry<'a>, kept: Entry<'a>) -> Finding<'a> {
    Finding::on_span(RULE.id(), kept.key.span(), Fault { key: kept.name() })
        .label(lost.key.span(), "silently dropped")
        .with_cause(Cause::DuplicateKey { lost, kept })
}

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
