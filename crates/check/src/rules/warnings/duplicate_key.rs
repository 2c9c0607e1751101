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

/// Only this many duplicates of one document are reported one by one. A million would take gigabytes.
const MAX_REPORTED: usize = 10_000;

#[derive(Hash)]
struct Fault<'a> {
    key: &'a str,
    /// How many further duplicates are not reported.
    unreported: usize,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        let key = backticked(self.key);
        let mut message = format!("{key} is written twice here, and only the last one counts.");
        if self.unreported > 0 {
            message += &format!(" Further duplicates that are not shown: {}.", self.unreported);
        }
        message
    }
}

pub(super) static HOOKS: &[Hook] = &[on(DOCUMENT, check_document)];

fn check_document<'a>(cx: &mut Context<'a>, root: Node<'a>) {
    let lacks_separator = has_joined_objects(root);
    for (lost, kept, unreported) in duplicates(root) {
        // `missing-separator` explains every duplicate at the top level.
        if lacks_separator && kept.key.parent() == Some(root) {
            continue;
        }
        cx.push(finding(lost, kept, unreported));
    }
}

/// Each duplicate key in the document of `root` as an error, which it is to Kustomize.
pub(crate) fn errors(root: Node) -> impl Iterator<Item = Finding> {
    duplicates(root).map(|(lost, kept, unreported)| {
        let mut error = finding(lost, kept, unreported);
        error.rule.severity = Severity::Error;
        error
    })
}

/// The lost and the kept entry of each duplicate that is reported. The last has the number of those that are not.
fn duplicates(root: Node) -> impl Iterator<Item = (Entry, Entry, usize)> {
    let all = root.document().overwritten();
    let unreported = all.len().saturating_sub(MAX_REPORTED);
    let numbered = all.zip(1..=MAX_REPORTED);
    numbered.map(move |((lost, kept), number)| (lost, kept, if number == MAX_REPORTED { unreported } else { 0 }))
}

fn finding<'a>(lost: Entry<'a>, kept: Entry<'a>, unreported: usize) -> Finding<'a> {
    let key = kept.name();
    Finding::on_span(RULE.id(), kept.key.span(), Fault { key, unreported })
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
