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

pub(super) static HOOKS: &[Hook] = &[on("ControllerRevision", |cx, revision| match revision.get("data") {
    // Before 1.25 it is kubectl that refuses it.
    Some(data) if data.value() != Value::Map && (cx.since(34) || !cx.since(25)) => cx.refuse(data, "must be a map"),
    Some(_) => {}
    None => _ = cx.require(revision, "data", &[]),
})];

pub(super) static CASES: &[Case] = &[lacks(
    POD.at(""),
    "apiVersion: apps/v1, kind: ControllerRevision, spec: null",
)];
