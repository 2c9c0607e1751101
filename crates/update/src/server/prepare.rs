//! What the server and its default admission plugins add to an object when it is created or updated.

use serde_json::{Value as Json, json};

use super::fields::{edit, fill, remove, set};
use super::{Server, service};

/// Stands for a UID, which only a live object tells.
const UNKNOWN_UID: &str = "uid";

pub(super) fn for_creation(server: Server, object: &mut Json) {
    let name = object["metadata"]["name"].clone();
    let Some(spec) = object.get_mut("spec") else { return };
    match server.kind.name.as_str() {
        "Job" if spec["manualSelector"] != true => generate_selector(server, spec, &name),
        "Pod" => admit_new_pod(spec),
        "PersistentVolumeClaim" => {
            drop_unknown_data_source(spec);
            mirror_data_source(server, spec);
        }
        "Service" => service::prepare_for_creation(spec),
        _ => {}
    }
}

pub(super) fn for_update(server: Server, object: &mut Json, stored: &Json) {
    set(object, "status", stored["status"].clone());
    let stored_spec = &stored["spec"];
    let Some(spec) = object.get_mut("spec") else { return };
    match server.kind.name.as_str() {
        "Pod" => {
            add_default_tolerations(spec);
            fill(spec, "priority", stored_spec["priority"].clone());
            fill(spec, "preemptionPolicy", stored_spec["preemptionPolicy"].clone());
        }
        "PersistentVolumeClaim" => {
            if stored_spec["dataSource"].is_null() && stored_spec["dataSourceRef"].is_null() {
                drop_unknown_data_source(spec);
            }
            mirror_data_source(server, spec);
        }
        "Service" => service::prepare_for_update(spec, stored_spec),
        _ => {}
    }
}

fn generate_selector(server: Server, job_spec: &mut Json, job_name: &Json) {
    let prefix = if server.since(27) { "batch.kubernetes.io/" } else { "" };
    let add_labels = |labels: &mut Json| {
        for prefix in ["", prefix] {
            fill(labels, &format!("{prefix}job-name"), job_name.clone());
            fill(labels, &format!("{prefix}controller-uid"), UNKNOWN_UID);
        }
    };
    edit(job_spec, "template", |template| {
        edit(template, "metadata", |metadata| edit(metadata, "labels", add_labels));
    });
    edit(job_spec, "selector", |selector| {
        edit(selector, "matchLabels", |labels| {
            fill(labels, &format!("{prefix}controller-uid"), UNKNOWN_UID);
        });
    });
}

fn admit_new_pod(spec: &mut Json) {
    add_default_tolerations(spec);
    fill(spec, "serviceAccountName", "default");
    fill(spec, "serviceAccount", "default");
    if spec["priorityClassName"].is_null() {
        fill(spec, "priority", 0);
        fill(spec, "preemptionPolicy", "PreemptLowerPriority");
    }
}

fn add_default_tolerations(spec: &mut Json) {
    let mut tolerations = spec["tolerations"].as_array().cloned().unwrap_or_default();
    for key in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] {
        let covers = |toleration: &Json, field, wanted| toleration[field].is_null() || toleration[field] == wanted;
        let mut written = tolerations.iter();
        if !written.any(|toleration| covers(toleration, "key", key) && covers(toleration, "effect", "NoExecute")) {
            tolerations
                .push(json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}));
        }
    }
    set(spec, "tolerations", tolerations);
}

/// By itself, `dataSource` may name only a claim or a snapshot.
fn drop_unknown_data_source(spec: &mut Json) {
    let group = spec["dataSource"]["apiGroup"].as_str().unwrap_or_default();
    let kind = spec["dataSource"]["kind"].as_str().unwrap_or_default();
    let is_known = matches!(
        (group, kind),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if !is_known && spec["dataSourceRef"].is_null() {
        remove(spec, "dataSource");
    }
}

/// Each of `dataSource` and `dataSourceRef` is filled in from the other.
fn mirror_data_source(server: Server, spec: &mut Json) {
    if server.since(24) {
        let source = spec["dataSource"].clone();
        let reference = spec["dataSourceRef"].clone();
        fill(spec, "dataSourceRef", source);
        fill(spec, "dataSource", reference);
    }
}
