//! What changes when an object moves from a removed API version to its successor.
//!
//! The facts come from real servers. Each kind was created in both versions on kube-apiserver 1.15, 1.21, 1.24 or
//! 1.29, and the two stored objects were compared.

use manifix_yaml::{Node, Value};
use serde_json::Value as Json;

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

/// A default of an old API version that its successor does not have.
struct OldDefault {
    path: &'static [&'static str],
    value: OldValue,
    /// As in [`ChangedDefault`].
    change: &'static str,
}

enum OldValue {
    Bool(bool),
    Int(i32),
    Str(&'static str),
}

/// Of a Deployment in `extensions/v1beta1`, unless its strategy is `Recreate`.
const EXTENSIONS_ROLLING_UPDATE: &[OldDefault] = &[
    OldDefault {
        path: &["spec", "strategy", "rollingUpdate", "maxSurge"],
        value: OldValue::Int(1),
        change: "`maxSurge` goes from 1 to 25%",
    },
    OldDefault {
        path: &["spec", "strategy", "rollingUpdate", "maxUnavailable"],
        value: OldValue::Int(1),
        change: "`maxUnavailable` goes from 1 to 25%",
    },
];

/// Of a Deployment in `extensions/v1beta1`.
const EXTENSIONS_DEPLOYMENT: &[OldDefault] = &[
    OldDefault {
        path: &["spec", "progressDeadlineSeconds"],
        value: OldValue::Int(i32::MAX),
        change: "a rollout fails after 600 seconds",
    },
    OldDefault {
        path: &["spec", "revisionHistoryLimit"],
        value: OldValue::Int(i32::MAX),
        change: "only 10 revisions are kept",
    },
];

/// Of a Deployment in `apps/v1beta1`.
const APPS_DEPLOYMENT: &[OldDefault] = &[OldDefault {
    path: &["spec", "revisionHistoryLimit"],
    value: OldValue::Int(2),
    change: "10 revisions are kept, not 2",
}];

/// Of a DaemonSet in `extensions/v1beta1`, and a StatefulSet in `apps/v1beta1`.
const UPDATE_STRATEGY: &[OldDefault] = &[OldDefault {
    path: &["spec", "updateStrategy", "type"],
    value: OldValue::Str("OnDelete"),
    change: "`updateStrategy` goes from `OnDelete` to `RollingUpdate`",
}];

/// Of each webhook in a configuration.
const WEBHOOK: &[OldDefault] = &[
    OldDefault {
        path: &["failurePolicy"],
        value: OldValue::Str("Ignore"),
        change: "`failurePolicy` goes from `Ignore` to `Fail`",
    },
    OldDefault {
        path: &["matchPolicy"],
        value: OldValue::Str("Exact"),
        change: "`matchPolicy` goes from `Exact` to `Equivalent`",
    },
    OldDefault {
        path: &["timeoutSeconds"],
        value: OldValue::Int(30),
        change: "`timeoutSeconds` goes from 30 to 10",
    },
];

/// Of each object's schema in a CRD that did not ask for pruning.
const UNPRUNED_SCHEMA: &[OldDefault] = &[OldDefault {
    path: &["x-kubernetes-preserve-unknown-fields"],
    value: OldValue::Bool(true),
    change: "fields that the schema lacks are dropped",
}];

/// A field that an object leaves out, and that the two versions fill in differently.
pub struct ChangedDefault<'a> {
    /// The map below which `path` starts.
    pub holder: Node<'a>,
    pub path: &'static [&'static str],
    /// The value that the old version filled in.
    pub old: Json,
    /// What taking the new default means, as a clause.
    pub change: &'static str,
}

impl ChangedDefault<'_> {
    fn is_written(&self) -> bool {
        let value = self.path.iter().try_fold(self.holder, |map, key| map.get(key));
        value.is_some()
    }
}

/// The defaults that `object` took in `old_version`, and does not spell out. It may be in either version's shape.
pub fn changed_defaults<'a>(old_version: &str, object: Node<'a>) -> Vec<ChangedDefault<'a>> {
    let mut defaults = Vec::new();
    match (string_at(object, "kind"), old_version) {
        ("Deployment", "extensions/v1beta1") => {
            if string_at(object, "spec.strategy.type") != "Recreate" {
                add_defaults(&mut defaults, object, EXTENSIONS_ROLLING_UPDATE);
            }
            add_defaults(&mut defaults, object, EXTENSIONS_DEPLOYMENT);
        }
        ("Deployment", "apps/v1beta1") => add_defaults(&mut defaults, object, APPS_DEPLOYMENT),
        ("DaemonSet", "extensions/v1beta1") | ("StatefulSet", "apps/v1beta1") => {
            add_defaults(&mut defaults, object, UPDATE_STRATEGY);
        }
        ("MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration", _) => {
            for webhook in items_at(object, "webhooks") {
                add_defaults(&mut defaults, webhook, WEBHOOK);
            }
        }
        ("CustomResourceDefinition", _) if !asks_for_pruning(object) => {
            for schema in object_schemas(object) {
                add_defaults(&mut defaults, schema, UNPRUNED_SCHEMA);
            }
        }
        _ => {}
    }
    let inherits_template_labels = matches!(old_version, "extensions/v1beta1" | "apps/v1beta1");
    if inherits_template_labels && let Some(labels) = template_labels(object.get("spec")) {
        defaults.push(ChangedDefault {
            holder: object,
            path: &["metadata", "labels"],
            old: labels,
            change: "it no longer gets its template's labels",
        });
    }
    defaults.retain(|default| !default.is_written());
    defaults
}

fn add_defaults<'a>(defaults: &mut Vec<ChangedDefault<'a>>, holder: Node<'a>, table: &[OldDefault]) {
    for default in table {
        let old = match default.value {
            OldValue::Bool(flag) => Json::from(flag),
            OldValue::Int(number) => Json::from(number),
            OldValue::Str(text) => Json::from(text),
        };
        defaults.push(ChangedDefault {
            holder,
            path: default.path,
            old,
            change: default.change,
        });
    }
}

/// A change of behaviour that no field of the new version can undo, as a clause.
pub fn unavoidable_change(old_version: &str, object: Node) -> Option<&'static str> {
    let kind = string_at(object, "kind");
    if !was_compared(old_version, kind) {
        return Some("its defaults may differ");
    }
    match kind {
        "PodDisruptionBudget" if object.at("spec.selector").is_some_and(is_empty_selector) => {
            Some("its empty selector picks every Pod, not none")
        }
        "PriorityLevelConfiguration" if has_zero_shares(object) => Some("0 shares no longer means 30"),
        "EndpointSlice" if items_at(object, "endpoints").any(has_topology) => Some("the server ignores `topology`"),
        _ => None,
    }
}

fn was_compared(old_version: &str, kind: &str) -> bool {
    let (group, version) = old_version.split_once('/').unwrap_or_default();
    version.contains("beta") && (COMPARED_GROUPS.contains(&group) || COMPARED_KINDS.contains(&kind))
}

fn is_empty_selector(selector: Node) -> bool {
    selector.entries().all(|entry| entry.value.is_empty())
}

fn has_zero_shares(priority_level: Node) -> bool {
    let is_zero = |path| priority_level.at(path).and_then(Node::as_int) == Some(0);
    is_zero("spec.limited.assuredConcurrencyShares") || is_zero("spec.limited.nominalConcurrencyShares")
}

fn has_topology(endpoint: Node) -> bool {
    endpoint.get("topology").is_some() || endpoint.get("deprecatedTopology").is_some()
}

/// The labels of the Pod template in a workload's `spec`, each as a string.
pub fn template_labels(spec: Option<Node>) -> Option<Json> {
    let labels = spec?.at("template.metadata.labels")?;
    if labels.value() != Value::Map || labels.is_empty() {
        return None;
    }
    let mut strings = serde_json::Map::new();
    for entry in labels.entries() {
        let text = entry.value.as_str().unwrap_or(entry.value.source());
        strings.insert(entry.name().to_owned(), Json::from(text));
    }
    Some(Json::Object(strings))
}

fn asks_for_pruning(crd: Node) -> bool {
    crd.at("spec.preserveUnknownFields").and_then(Node::as_bool) == Some(false)
}

/// Each schema of a CRD that lists an object's fields. Pruning starts again at every one of them.
fn object_schemas(crd: Node<'_>) -> Vec<Node<'_>> {
    let mut roots: Vec<Node> = items_at(crd, "spec.versions")
        .filter_map(|version| version.at("schema.openAPIV3Schema"))
        .collect();
    roots.extend(crd.at("spec.validation.openAPIV3Schema"));

    let mut pending = roots.clone();
    let mut objects = Vec::new();
    while let Some(schema) = pending.pop() {
        let is_root = roots.contains(&schema);
        let map_values = schema.get("additionalProperties");
        if is_root || (string_at(schema, "type") == "object" && map_values.is_none()) {
            objects.push(schema);
        }
        for property in entries_at(schema, "properties") {
            // The server has its own schema for the `metadata` of a resource.
            let is_object_meta = is_root && property.name() == "metadata";
            if !is_object_meta {
                pending.push(property.value);
            }
        }
        pending.extend(schema.get("items"));
        pending.extend(map_values);
    }
    objects
}
