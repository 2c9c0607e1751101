//! Pods that no workload owns.

use std::collections::HashSet;

use serde_json::Value as Json;

use crate::cases::{Case, Fixture, accepted, refused};
use crate::difference::Difference;
use crate::path::Path;
use crate::transition::{Limit, Transition, items};

const REQUIRED_TERMS: &str =
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";

pub(super) fn check(update: &mut Transition) {
    check_annotations(update);
    check_deadline(update);
    check_tolerations(update);
    check_gates(update);
    if !update.before("spec.schedulingGates").is_null() {
        check_gated_placement(update);
    }
    update.allow("spec", "containers.*.image initContainers.*.image");
    update.allow("spec", "activeDeadlineSeconds tolerations schedulingGates");
    // It is only a copy of `serviceAccountName`.
    update.allow("spec", "serviceAccount");
    update.freeze("spec");
}

fn check_annotations(update: &mut Transition) {
    let annotations = Path::of("metadata.annotations");
    let mut keys = Vec::new();
    for side in [
        update.before("metadata.annotations"),
        update.after("metadata.annotations"),
    ] {
        keys.extend(side.as_object().into_iter().flat_map(|all| all.keys().cloned()));
    }
    keys.retain(|key| {
        key.starts_with("container.apparmor.security.beta.kubernetes.io/") || key == "kubernetes.io/config.mirror"
    });
    keys.sort();
    keys.dedup();
    for key in keys {
        update.refuse_at(annotations.key(&key), Limit::Immutable);
    }
}

fn check_deadline(update: &mut Transition) {
    const DEADLINE: &str = "spec.activeDeadlineSeconds";
    match (update.before(DEADLINE).as_i64(), update.after(DEADLINE).as_i64()) {
        (Some(_), None) => update.refuse(DEADLINE, Limit::CannotBeRemoved),
        (Some(before), Some(after)) if after > before => update.refuse(DEADLINE, Limit::CannotGrow),
        _ => {}
    }
}

/// Each toleration must stay, though its `tolerationSeconds` may change.
fn check_tolerations(update: &mut Transition) {
    update.allow("spec.tolerations", "*.tolerationSeconds");
    let field = Path::of("spec.tolerations");
    let removed = items_lacking_in(update.after("spec.tolerations"), update.before("spec.tolerations"));
    let differences = removed.into_iter().map(|(index, toleration)| Difference {
        path: field.item(index, toleration),
        old: toleration.clone(),
        new: Json::Null,
    });
    let differences = differences.collect();
    update.refuse_these(field, Limit::OnlyAdditions, differences);
}

fn check_gates(update: &mut Transition) {
    let added = items_lacking_in(
        update.before("spec.schedulingGates"),
        update.after("spec.schedulingGates"),
    );
    if !added.is_empty() {
        update.refuse("spec.schedulingGates", Limit::OnlyRemovals);
    }
}

/// The items of `list` that `other` lacks, with their indexes.
fn items_lacking_in<'a>(other: &Json, list: &'a Json) -> Vec<(usize, &'a Json)> {
    let others: HashSet<&Json> = items(other).iter().collect();
    let indexed = items(list).iter().enumerate();
    indexed.filter(|(_, item)| !others.contains(item)).collect()
}

/// A Pod that waits at a gate may be confined to fewer nodes.
fn check_gated_placement(update: &mut Transition) {
    let selector = Path::of("spec.nodeSelector");
    let mut differences = update.differences_at(&selector);
    differences.retain(|difference| !difference.old.is_null());
    update.refuse_these(selector, Limit::OnlyAdditions, differences);

    let before = items(update.before(REQUIRED_TERMS));
    let after = items(update.after(REQUIRED_TERMS));
    let is_narrowed = before.len() == after.len() && before.iter().zip(after).all(|(old, new)| extends(new, old));
    if !before.is_empty() && !is_narrowed {
        update.refuse(REQUIRED_TERMS, Limit::OnlyAdditions);
    }
    update.allow("spec", "nodeSelector affinity.nodeAffinity");
}

fn extends(term: &Json, old_term: &Json) -> bool {
    let mut lists = ["matchExpressions", "matchFields"].into_iter();
    lists.all(|list| items(&term[list]).starts_with(items(&old_term[list])))
}

const POD: Fixture = Fixture("{apiVersion: v1, kind: Pod, spec: {containers: [{name: c, image: 'i:1'}]}}");

pub(crate) static CASES: &[Case] = &[
    accepted(POD, "", "spec: {containers: [{name: c, image: 'i:latest'}]}"),
    refused(
        POD,
        "",
        "spec: {containers: [{name: c, image: 'i:1', env: [{name: A}]}]}",
    ),
    refused(
        POD,
        "spec: {containers: [{name: c, image: i, env: [{name: A}, {name: B}]}]}",
        "spec: {containers: [{name: c, image: i, env: [{name: B}, {name: A}]}]}",
    ),
    accepted(
        POD,
        "spec: {containers: [{name: c, image: i, resources: {limits: {memory: 1Gi}}}]}",
        "spec: {containers: [{name: c, image: i, resources: {limits: {memory: 1Gi}, requests: {memory: 1Gi}}}]}",
    ),
    accepted(
        POD,
        "",
        "spec: {tolerations: [{key: a, operator: Exists}], activeDeadlineSeconds: 9}",
    ),
    refused(POD, "spec: {tolerations: [{key: a, operator: Exists}]}", ""),
    refused(
        POD,
        "spec: {activeDeadlineSeconds: 9}",
        "spec: {activeDeadlineSeconds: 10}",
    ),
    accepted(
        POD,
        "spec: {schedulingGates: [{name: a}]}",
        "spec: {nodeSelector: {a: b}}",
    )
    .since(27),
    refused(POD, "", "spec: {schedulingGates: [{name: a}]}").since(27),
];
