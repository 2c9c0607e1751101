use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidRevision,
    severity: Severity::Error,
    explanation: "A ControllerRevision's `data` is a snapshot of an object, so it must be a map.",
    bad: "\
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  name: web
revision: 1
data: [a]
",
    good: "\
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  name: web
revision: 1
data: {spec: {}}
",
};

#[derive(Hash)]
struct DataIsNotMap;

impl Violation for DataIsNotMap {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must be a map.")
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ControllerRevision", check_revision)];

fn check_revision<'a>(cx: &mut Context<'a>, revision: Node<'a>) {
    let Some(data) = revision.get("data") else {
        cx.require(revision, "data", &[]);
        return;
    };
    // The server checks this since 1.34, and kubectl did before 1.25.
    let is_checked = cx.since(34) || !cx.since(25);
    if is_checked && data.value() != Value::Map {
        cx.report(data, DataIsNotMap);
    }
}

pub(super) static CASES: &[Case] = &[lacks(
    POD.at(""),
    "apiVersion: apps/v1, kind: ControllerRevision, spec: null",
)];
