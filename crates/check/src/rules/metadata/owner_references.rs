use std::collections::HashSet;

use super::{METADATA, is_stored};
use crate::rules::prelude::*;
use crate::rules::workload::frames::JOB;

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

pub(super) static HOOKS: &[Hook] = &[on("*", |cx, object| {
    if !is_stored(cx) {
        return;
    }
    let owners = items_at(object, "metadata.ownerReferences");
    for owner in owners.clone() {
        for field in ["apiVersion", "kind", "name", "uid"] {
            cx.require(owner, field, &[]);
        }
        cx.format(non_zero_at(owner, "apiVersion"), |api_version| {
            let version = api_version.split_once('/').map_or(api_version, |(_, version)| version);
            formats::demand(
                !version.is_empty() && !version.contains('/'),
                "must be a `version` or a `group/version`",
            )
        });
        if (string_at(owner, "apiVersion"), string_at(owner, "kind")) == ("v1", "Event") {
            cx.say(owner, "An Event cannot own anything.");
        }
    }
    // The server drops an exact copy of a reference.
    let mut seen = HashSet::new();
    let distinct = owners.filter(|owner| seen.insert(owner.to_json().to_string()));
    let controllers = distinct
        .filter_map(|owner| non_zero_at(owner, "controller"))
        .map(|flag| ((), flag));
    cx.unique_by(controllers, |()| "Only one owner can be the `controller`.".to_owned());
})];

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
    good(
        METADATA,
        "ownerReferences: [&o {apiVersion: v1, kind: Pod, name: a, uid: u, controller: true}, *o]",
    ),
    good(JOB, "template: {metadata: {ownerReferences: [{name: a}]}}").since(25),
];
