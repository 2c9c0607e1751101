use rustc_hash::FxHashSet;

use super::{METADATA, is_stored};
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::JOB;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidOwner,
    severity: Severity::Error,
    explanation: "An object may have one controlling owner at most. An owner needs a version, and cannot be an \
        Event.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  ownerReferences:
  - {apiVersion: v1, kind: Pod, name: a, uid: a1, controller: true}
  - {apiVersion: v1, kind: Pod, name: b, uid: b2, controller: true}
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  ownerReferences:
  - {apiVersion: v1, kind: Pod, name: a, uid: a1, controller: true}
  - {apiVersion: v1, kind: Pod, name: b, uid: b2}
",
};

#[derive(Hash)]
enum Fault {
    OwnedByEvent,
    SeveralControllers,
}

impl Violation for Fault {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::OwnedByEvent => "An Event cannot own anything.".into(),
            Self::SeveralControllers => "Only one owner can be the `controller`.".into(),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("*", check_owners)];

fn check_owners<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    if !is_stored(cx) {
        return;
    }
    for owner in items_at(object, "metadata.ownerReferences") {
        check_owner(cx, owner);
    }
    check_single_controller(cx, object);
}

fn check_owner<'a>(cx: &mut Context<'a>, owner: Node<'a>) {
    for field in ["apiVersion", "kind", "name", "uid"] {
        cx.require(owner, field, &[]);
    }
    cx.format(non_zero_at(owner, "apiVersion"), api_version);
    if string_at(owner, "apiVersion") == "v1" && string_at(owner, "kind") == "Event" {
        cx.report(owner, Fault::OwnedByEvent);
    }
}

fn check_single_controller<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    let mut seen = FxHashSet::default();
    let mut first_flag: Option<Node> = None;
    for owner in items_at(object, "metadata.ownerReferences") {
        let Some(flag) = non_zero_at(owner, "controller") else {
            continue;
        };
        // The server drops an exact copy of a reference.
        let is_copy = !seen.insert(owner.to_json().to_string());
        if is_copy {
            continue;
        }
        match first_flag {
            None => first_flag = Some(flag),
            Some(first) => {
                let finding = cx.finding(flag, Fault::SeveralControllers);
                cx.push(finding.label(first.primary_span(), "first used here"));
            }
        }
    }
}

fn api_version(text: &str) -> formats::FormatResult {
    let version = text.split_once('/').map_or(text, |(_group, version)| version);
    formats::demand(
        !version.is_empty() && !version.contains('/'),
        "must be a `version` or a `group/version`",
    )
}

pub(super) static CASES: &[Case] = &[
    bad(
        METADATA,
        "ownerReferences: [{apiVersion: apps/, kind: Deployment, name: a, uid: u}]",
    ),
    bad(
        METADATA,
        "ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: u}]",
    ),
    lacks(METADATA, "ownerReferences: [{apiVersion: v1, kind: Pod, name: a}]"),
    bad(
        METADATA,
        "ownerReferences: [&o {apiVersion: v1, kind: Pod, name: a, uid: u, controller: true}, *o]",
    )
    .reported_as(RuleCode::DuplicateItem),
    good(JOB, "template: {metadata: {ownerReferences: [{name: a}]}}").since(25),
];
