//! What changes when an object moves from a removed API version to its successor.
//!
//! The facts are the old servers' own. Each kind was created in both versions on kube-apiserver 1.15, 1.21, 1.24 or
//! 1.29, and the two stored objects were compared.

use manifix_yaml::{Node, Value};
use serde_json::{Value as Json, json};

use crate::lookup::{entries_at, items_at, string_at};

/// The groups whose removed beta versions were compared. Nothing is known of the others, or of most alpha versions.
const COMPARED_GROUPS: &[&str] = &[
    "apiextensions.k8s.io",
    "apiregistration.k8s.io",
    "apps",
    "autoscaling",
    "batch",
    "coordination.k8s.io",
    "discovery.k8s.io",
    "extensions",
    "flowcontrol.apiserver.k8s.io",
    "node.k8s.io",
    "policy",
    "rbac.authorization.k8s.io",
    "scheduling.k8s.io",
];
/// The kinds that were compared in the other groups.
const COMPARED_KINDS: &[&str] = &[
    "CSIDriver",
    "Ingress",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "StorageClass",
    "ValidatingWebhookConfiguration",
];

const KEEP_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";

/// A field that an object leaves out, and that the two versions fill in differently.
pub struct ChangedDefault<'a> {
    /// The map below which `path` starts.
    pub holder: Node<'a>,
    pub path: &'static [&'static str],
    pub old: Json,
    /// What taking the new default means, as a clause.
    pub change: &'static str,
}

/// The defaults that `object` took in `old_version`, and does not spell out. It may be in either version's shape.
pub fn changed_defaults<'a>(old_version: &str, object: Node<'a>) -> Vec<ChangedDefault<'a>> {
    let mut defaults = Vec::new();
    let mut note = |holder: Node<'a>, path: &'static [&'static str], old: Json, change| {
        let written = path.iter().try_fold(holder, |map, key| map.get(key));
        if written.is_none() {
            defaults.push(ChangedDefault {
                holder,
                path,
                old,
                change,
            });
        }
    };
    let kind = string_at(object, "kind");
    match (kind, old_version) {
        ("Deployment", "extensions/v1beta1") => {
            if string_at(object, "spec.strategy.type") != "Recreate" {
                let surge = "`maxSurge` goes from 1 to 25%";
                note(
                    object,
                    &["spec", "strategy", "rollingUpdate", "maxSurge"],
                    json!(1),
                    surge,
                );
                let unavailable = "`maxUnavailable` goes from 1 to 25%";
                note(
                    object,
                    &["spec", "strategy", "rollingUpdate", "maxUnavailable"],
                    json!(1),
                    unavailable,
                );
            }
            note(
                object,
                &["spec", "progressDeadlineSeconds"],
                json!(i32::MAX),
                "a rollout fails after 600 seconds",
            );
            note(
                object,
                &["spec", "revisionHistoryLimit"],
                json!(i32::MAX),
                "only 10 revisions are kept",
            );
        }
        ("Deployment", "apps/v1beta1") => {
            note(
                object,
                &["spec", "revisionHistoryLimit"],
                json!(2),
                "10 revisions are kept, not 2",
            );
        }
        ("DaemonSet", "extensions/v1beta1") | ("StatefulSet", "apps/v1beta1") => {
            let change = "`updateStrategy` goes from `OnDelete` to `RollingUpdate`";
            note(object, &["spec", "updateStrategy", "type"], json!("OnDelete"), change);
        }
        ("MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration", _) => {
            for webhook in items_at(object, "webhooks") {
                note(
                    webhook,
                    &["failurePolicy"],
                    json!("Ignore"),
                    "`failurePolicy` goes from `Ignore` to `Fail`",
                );
                note(
                    webhook,
                    &["matchPolicy"],
                    json!("Exact"),
                    "`matchPolicy` goes from `Exact` to `Equivalent`",
                );
                note(
                    webhook,
                    &["timeoutSeconds"],
                    json!(30),
                    "`timeoutSeconds` goes from 30 to 10",
                );
            }
        }
        ("CustomResourceDefinition", _) if !prunes(object) => {
            for schema in object_schemas(object) {
                note(
                    schema,
                    &[KEEP_UNKNOWN_FIELDS],
                    json!(true),
                    "fields that the schema lacks are dropped",
                );
            }
        }
        _ => {}
    }
    let takes_template_labels = matches!(old_version, "extensions/v1beta1" | "apps/v1beta1");
    if takes_template_labels && let Some(labels) = template_labels(object.get("spec")) {
        note(
            object,
            &["metadata", "labels"],
            labels,
            "it no longer gets its template's labels",
        );
    }
    defaults
}

/// A change of behaviour that no field of the new version can undo, as a clause.
pub fn unavoidable_change(old_version: &str, object: Node) -> Option<&'static str> {
    let kind = string_at(object, "kind");
    let (group, version) = old_version.split_once('/').unwrap_or_default();
    let was_compared = version.contains("beta") && (COMPARED_GROUPS.contains(&group) || COMPARED_KINDS.contains(&kind));
    let has_no_shares = |field| object.at("spec.limited").and_then(|it| it.get(field)?.as_int()) == Some(0);
    let has_topology = |endpoint: Node| {
        endpoint
            .get("topology")
            .or(endpoint.get("deprecatedTopology"))
            .is_some()
    };
    match kind {
        _ if !was_compared => Some("its defaults may differ"),
        "PodDisruptionBudget" if object.at("spec.selector").is_some_and(is_empty_selector) => {
            Some("its empty selector picks every Pod, not none")
        }
        "PriorityLevelConfiguration"
            if has_no_shares("assuredConcurrencyShares") || has_no_shares("nominalConcurrencyShares") =>
        {
            Some("0 shares no longer means 30")
        }
        "EndpointSlice" if items_at(object, "endpoints").any(has_topology) => Some("the server ignores `topology`"),
        _ => None,
    }
}

/// The labels of the Pod template in a workload's `spec`, each as a string.
pub fn template_labels(spec: Option<Node>) -> Option<Json> {
    let labels = spec?
        .at("template.metadata.labels")
        .filter(|it| it.value() == Value::Map && !it.is_empty())?;
    let as_text = |value: Node| Json::from(value.as_str().unwrap_or(value.source()));
    Some(
        labels
            .entries()
            .map(|entry| (entry.name(), as_text(entry.value)))
            .collect(),
    )
}

fn is_empty_selector(selector: Node) -> bool {
    selector.entries().all(|entry| entry.value.is_empty())
}

fn prunes(crd: Node) -> bool {
    crd.at("spec.preserveUnknownFields").and_then(Node::as_bool) == Some(false)
}

/// Each schema of a CRD that lists an object's fields. Pruning starts again at every one of them.
fn object_schemas(crd: Node<'_>) -> Vec<Node<'_>> {
    let roots = items_at(crd, "spec.versions").filter_map(|version| version.at("schema.openAPIV3Schema"));
    let roots: Vec<_> = roots.chain(crd.at("spec.validation.openAPIV3Schema")).collect();
    let mut pending = roots.clone();
    let mut objects = Vec::new();
    while let Some(schema) = pending.pop() {
        let is_root = roots.contains(&schema);
        let is_map = schema.get("additionalProperties").is_some();
        if is_root || (string_at(schema, "type") == "object" && !is_map) {
            objects.push(schema);
        }
        // The server has its own schema for the `metadata` of a resource.
        let fields = entries_at(schema, "properties").filter(|field| !(is_root && field.name() == "metadata"));
        pending.extend(fields.map(|field| field.value));
        pending.extend(
            ["items", "additionalProperties"]
                .into_iter()
                .filter_map(|keyword| schema.get(keyword)),
        );
    }
    objects
}
