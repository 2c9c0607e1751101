//! The defaults of Kubernetes' Go types.
//!
//! Only those are here that an update can trip over: in a field that cannot be changed, or beside one that excludes them.

use base64::prelude::{BASE64_STANDARD, Engine};
use manifix_schema::Version;
use serde_json::{Value as Json, json};

use super::fields::{edit, fill, items_mut, remove, set};

/// Fills in `object`, whose fields have been decoded. `type_name` is that of its Go type.
pub(super) fn apply(type_name: &str, object: &mut Json, version: Version) {
    if let Json::Object(constants) = constants(type_name) {
        for (key, value) in constants {
            fill(object, &key, value);
        }
    }
    match type_name {
        "Container" | "EphemeralContainer" => {
            let policy = pull_policy(&object["image"]);
            fill(object, "imagePullPolicy", policy);
        }
        "ImageVolumeSource" => {
            let policy = pull_policy(&object["reference"]);
            fill(object, "pullPolicy", policy);
        }
        "Volume" if object.as_object().is_some_and(|fields| fields.len() == 1) => set(object, "emptyDir", json!({})),
        "PodSpec" => pod_spec(object, version),
        "Pod" => edit(object, "spec", bare_pod_spec),
        "Job" => edit(object, "spec", |spec| job_spec(spec, version)),
        "StatefulSetSpec" => stateful_set_spec(object),
        "DaemonSetSpec" => edit(object, "updateStrategy", |strategy| {
            rolling_update(strategy, json!({"maxUnavailable": 1}));
        }),
        "DeploymentSpec" => edit(object, "strategy", |strategy| {
            rolling_update(strategy, json!({"maxUnavailable": "25%", "maxSurge": "25%"}));
        }),
        "ReplicationControllerSpec" => {
            let labels = object["template"]["metadata"]["labels"].clone();
            fill(object, "selector", labels);
        }
        "ServiceSpec" if object["sessionAffinity"] == "None" => _ = remove(object, "sessionAffinityConfig"),
        "PersistentVolume" => edit(object, "spec", |spec| fill(spec, "volumeMode", "Filesystem")),
        "Secret" => move_string_data(object),
        "NodeSpec" => pod_cidrs(object),
        "ExactDeviceRequest" | "DeviceSubRequest" if object["allocationMode"] == "ExactCount" => {
            fill(object, "count", 1);
        }
        _ => {}
    }
}

/// The defaults that depend on no other field.
fn constants(type_name: &str) -> Json {
    match type_name {
        "PodSpec" => json!({
            "dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler",
            "securityContext": {}, "terminationGracePeriodSeconds": 30,
        }),
        "Container" | "EphemeralContainer" => {
            json!({"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"})
        }
        "ContainerPort" | "ServicePort" => json!({"protocol": "TCP"}),
        "Probe" => json!({"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}),
        "HTTPGetAction" => json!({"path": "/", "scheme": "HTTP"}),
        "GRPCAction" => json!({"service": ""}),
        "ObjectFieldSelector" => json!({"apiVersion": "v1"}),
        "FileKeySelector" => json!({"optional": false}),

        "SecretVolumeSource" | "ConfigMapVolumeSource" | "DownwardAPIVolumeSource" | "ProjectedVolumeSource" => {
            json!({"defaultMode": 0o644})
        }
        "ServiceAccountTokenProjection" => json!({"expirationSeconds": 3600}),
        "HostPathVolumeSource" => json!({"type": ""}),
        "ISCSIVolumeSource" | "ISCSIPersistentVolumeSource" => json!({"iscsiInterface": "default"}),
        "RBDVolumeSource" | "RBDPersistentVolumeSource" => {
            json!({"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"})
        }
        "ScaleIOVolumeSource" | "ScaleIOPersistentVolumeSource" => {
            json!({"storageMode": "ThinProvisioned", "fsType": "xfs"})
        }
        "AzureDiskVolumeSource" => {
            json!({"cachingMode": "ReadWrite", "fsType": "ext4", "readOnly": false, "kind": "Shared"})
        }

        "PersistentVolumeClaimSpec" => json!({"volumeMode": "Filesystem"}),
        "PersistentVolumeClaimStatus" => json!({"phase": "Pending"}),
        "StorageClass" => json!({"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}),
        "CSIDriverSpec" => json!({
            "attachRequired": true, "podInfoOnMount": false, "storageCapacity": false,
            "fsGroupPolicy": "ReadWriteOnceWithFSType", "volumeLifecycleModes": ["Persistent"],
        }),

        "StatefulSetSpec" => json!({"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10}),
        "PodFailurePolicyOnPodConditionsPattern" => json!({"status": "True"}),
        "ServiceSpec" => json!({"type": "ClusterIP", "sessionAffinity": "None"}),
        "Secret" => json!({"type": "Opaque"}),
        "RoleRef" => json!({"apiGroup": "rbac.authorization.k8s.io"}),
        "PriorityClass" => json!({"preemptionPolicy": "PreemptLowerPriority"}),
        "ExactDeviceRequest" | "DeviceSubRequest" => json!({"allocationMode": "ExactCount"}),
        "DeviceToleration" => json!({"operator": "Equal"}),
        _ => Json::Null,
    }
}

/// `Always` for an image whose tag is `latest`, as it is if there is neither a tag nor a digest.
fn pull_policy(image: &Json) -> &'static str {
    let image = image.as_str().unwrap_or_default();
    let before_digest = image.split('@').next().unwrap_or_default();
    let last_part = before_digest.rsplit('/').next().unwrap_or_default();
    let (repository, is_latest) = match last_part.split_once(':') {
        Some((repository, tag)) => (repository, tag == "latest"),
        None => (last_part, before_digest == image),
    };
    // The server finds no tag in a name that it cannot parse.
    let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_well_formed = repository.starts_with(is_letter)
        && repository.ends_with(is_letter)
        && repository.chars().all(|c| is_letter(c) || "._-".contains(c));
    if is_latest && is_well_formed {
        "Always"
    } else {
        "IfNotPresent"
    }
}

fn pod_spec(spec: &mut Json, version: Version) {
    // The two are one field, and the older name counts only if the newer is absent.
    let old_name = remove(spec, "serviceAccount");
    fill(spec, "serviceAccountName", old_name);
    let account = spec["serviceAccountName"].clone();
    set(spec, "serviceAccount", account);
    if version.minor() < 28 {
        host_ports(spec);
    }
    // Until then only a sidecar has a restart policy of its own, and any other is dropped.
    if version.minor() < 35 {
        for container in items_mut(spec, "containers") {
            remove(container, "restartPolicy");
        }
        for container in items_mut(spec, "initContainers").filter(|container| container["restartPolicy"] != "Always") {
            remove(container, "restartPolicy");
        }
    }
}

/// What a Pod gets, and a template does not.
fn bare_pod_spec(spec: &mut Json) {
    fill(spec, "enableServiceLinks", true);
    if spec["terminationGracePeriodSeconds"].as_i64() < Some(0) {
        set(spec, "terminationGracePeriodSeconds", 1);
    }
    host_ports(spec);
    for_each_container(spec, |container| {
        let Json::Object(limits) = container["resources"]["limits"].clone() else {
            return;
        };
        edit(&mut container["resources"], "requests", |requests| {
            for (resource, limit) in limits {
                fill(requests, &resource, limit);
            }
        });
    });
}

fn host_ports(spec: &mut Json) {
    if spec["hostNetwork"] != true {
        return;
    }
    for_each_container(spec, |container| {
        for port in items_mut(container, "ports") {
            let number = port["containerPort"].clone();
            fill(port, "hostPort", number);
        }
    });
}

fn for_each_container(spec: &mut Json, change: impl Fn(&mut Json)) {
    for list in ["initContainers", "containers"] {
        items_mut(spec, list).for_each(&change);
    }
}

fn job_spec(spec: &mut Json, version: Version) {
    if spec["parallelism"].is_null() {
        fill(spec, "completions", 1);
        fill(spec, "parallelism", 1);
    }
    if version.minor() >= 22 {
        fill(spec, "completionMode", "NonIndexed");
    }
}

fn stateful_set_spec(spec: &mut Json) {
    edit(spec, "updateStrategy", |strategy| {
        if strategy["type"].is_null() {
            rolling_update(strategy, json!({"partition": 0}));
        }
    });
    for claim in items_mut(spec, "volumeClaimTemplates") {
        remove(claim, "apiVersion");
        remove(claim, "kind");
    }
}

fn rolling_update(strategy: &mut Json, settings: Json) {
    fill(strategy, "type", "RollingUpdate");
    if let Json::Object(settings) = settings
        && strategy["type"] == "RollingUpdate"
    {
        edit(strategy, "rollingUpdate", |rolling_update| {
            for (key, value) in settings {
                fill(rolling_update, &key, value);
            }
        });
    }
}

/// `stringData` is only a way to write `data`, and is not stored.
fn move_string_data(secret: &mut Json) {
    let Json::Object(entries) = remove(secret, "stringData") else {
        return;
    };
    edit(secret, "data", |data| {
        for (key, text) in entries {
            set(data, &key, BASE64_STANDARD.encode(text.as_str().unwrap_or_default()));
        }
    });
}

/// `podCIDR` is the first of `podCIDRs`, and wins if they disagree.
fn pod_cidrs(spec: &mut Json) {
    let first = spec["podCIDRs"][0].clone();
    fill(spec, "podCIDR", first.clone());
    if spec["podCIDR"] != first {
        let only = json!([spec["podCIDR"]]);
        set(spec, "podCIDRs", only);
    }
}
