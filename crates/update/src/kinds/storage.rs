//! Claims, volumes and CSI drivers.

use serde_json::Value as Json;

use crate::cases::{Case, Fixture, accepted, refused, unknown};
use crate::difference::Difference;
use crate::path::Path;
use crate::server::amount_of;
use crate::transition::{Doubt, Limit, Transition};

const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const CLASS: &str = "spec.storageClassName";
const ATTRIBUTES_CLASS: &str = "spec.volumeAttributesClassName";
const SIZE: &str = "spec.resources.requests.storage";

pub(super) fn check_claim(update: &mut Transition) {
    check_size(update);
    check_class(update);
    if is_unbound(update) {
        update.refuse(ATTRIBUTES_CLASS, Limit::UntilBound);
    } else if update.after(ATTRIBUTES_CLASS).is_null() {
        // It may be taken back for as long as it has not been applied to the volume.
        if !update.is_live {
            update.refuse(ATTRIBUTES_CLASS, Limit::Unknown(Doubt::AppliedToVolume));
        } else if !update.before("status.currentVolumeAttributesClassName").is_null() {
            update.refuse(ATTRIBUTES_CLASS, Limit::CannotBeRemoved);
        }
    }
    update.freeze_once_set("spec.volumeName");
    update.allow(
        "spec",
        "resources.requests.storage storageClassName volumeAttributesClassName volumeName",
    );
    update.freeze("spec");
}

/// Only a live object tells. A claim that was applied earlier has most likely been bound since.
fn is_unbound(update: &Transition) -> bool {
    update.is_live && *update.before("status.phase") != "Bound"
}

fn check_size(update: &mut Transition) {
    let before = amount_of(update.before(SIZE));
    let after = amount_of(update.after(SIZE));
    if is_unbound(update) {
        update.refuse(SIZE, Limit::UntilBound);
    } else if after < before {
        // An expansion that has failed may be taken back in part.
        let capacity = amount_of(update.before("status.capacity.storage")).or(before);
        if !update.since(32) || after <= capacity {
            update.refuse(SIZE, Limit::CannotShrink);
        }
    } else if has_no_class(update) {
        update.refuse(SIZE, Limit::OnlyWithClass);
    } else {
        update.refuse(SIZE, Limit::Unknown(Doubt::Expansion));
    }
}

fn has_no_class(update: &Transition) -> bool {
    let annotation = &update.before("metadata.annotations")[CLASS_ANNOTATION];
    let class = annotation.as_str().or(update.before(CLASS).as_str());
    // A claim that names none gets the cluster's default class.
    class.map_or(update.is_live, str::is_empty)
}

fn check_class(update: &mut Transition) {
    let annotated_before = &update.before("metadata.annotations")[CLASS_ANNOTATION];
    let annotated_after = &update.after("metadata.annotations")[CLASS_ANNOTATION];
    let had_field = !update.before(CLASS).is_null();
    let moves_to_field = !had_field
        && !annotated_before.is_null()
        && update.after(CLASS) == annotated_before
        && (annotated_after.is_null() || annotated_after == annotated_before);
    if moves_to_field {
        return;
    }
    if had_field || !annotated_before.is_null() || (update.is_live && !update.since(26)) {
        update.freeze(CLASS);
    } else if !update.is_live {
        update.refuse(CLASS, Limit::Unknown(Doubt::AssignedValue));
    }
    update.refuse_at(Path::of("metadata.annotations").key(CLASS_ANNOTATION), Limit::Immutable);
}

pub(super) fn check_volume(update: &mut Transition) {
    if update.after(ATTRIBUTES_CLASS).is_null() {
        update.refuse(ATTRIBUTES_CLASS, Limit::CannotBeRemoved);
    }
    if !update.before("spec.nodeAffinity").is_null() {
        let affinity = Path::of("spec.nodeAffinity");
        let mut differences = update.differences_at(&affinity);
        differences.retain(|difference| !(update.since(27) && renames_beta_label(difference)));
        update.refuse_these(affinity, Limit::OnceSet, differences);
    }
    if update.before("spec.csi.controllerExpandSecretRef").is_null() {
        update.allow("spec.csi", "controllerExpandSecretRef");
    }
    update.allow("spec", "accessModes capacity claimRef mountOptions nodeAffinity");
    update.allow(
        "spec",
        "persistentVolumeReclaimPolicy storageClassName volumeAttributesClassName",
    );
    update.freeze("spec");
}

/// Whether a node label gets the name under which it left beta.
fn renames_beta_label(difference: &Difference) -> bool {
    const RENAMED: [(&str, &str); 5] = [
        ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
        (
            "failure-domain.beta.kubernetes.io/region",
            "topology.kubernetes.io/region",
        ),
        ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
        ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
        ("beta.kubernetes.io/os", "kubernetes.io/os"),
    ];
    RENAMED
        .iter()
        .any(|&(old, new)| difference.old == old && difference.new == new)
}

pub(super) fn check_storage_class(update: &mut Transition) {
    update.freeze("provisioner parameters reclaimPolicy volumeBindingMode");
    let written = &update.manifest["parameters"];
    if update.before("parameters").is_null() && written.as_object().is_some_and(|map| map.is_empty()) {
        let path = Path::of("parameters");
        let added = Difference {
            path: path.clone(),
            old: Json::Null,
            new: written.clone(),
        };
        update.refuse_these(path, Limit::CannotBeEmpty, vec![added]);
    }
}

pub(super) fn check_driver(update: &mut Transition) {
    update.freeze("spec.attachRequired spec.volumeLifecycleModes");
    if !update.since(29) {
        update.freeze("spec.fsGroupPolicy spec.podInfoOnMount");
    }
    if !update.since(23) {
        update.freeze("spec.storageCapacity");
    }
}

/// A node's drivers may come and go, but not change.
pub(super) fn check_node(update: &mut Transition) {
    if update.since(35) {
        update.allow("spec.drivers", "*.allocatable");
    }
    let drivers = Path::of("spec.drivers");
    let mut differences = update.differences_at(&drivers);
    let is_in_a_driver = |difference: &Difference| difference.path.0.len() > drivers.0.len() + 1;
    differences.retain(is_in_a_driver);
    update.refuse_these(drivers, Limit::OnceSet, differences);
}

const CLAIM: Fixture = Fixture(
    "{apiVersion: v1, kind: PersistentVolumeClaim, \
     spec: {accessModes: [ReadWriteOnce], storageClassName: a, resources: {requests: {storage: 2Gi}}}}",
);
const VOLUME: Fixture = Fixture(
    "{apiVersion: v1, kind: PersistentVolume, \
     spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}",
);
const STORAGE_CLASS: Fixture = Fixture("{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a}");
const DRIVER: Fixture = Fixture("{apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}");

pub(crate) static CASES: &[Case] = &[
    refused(CLAIM, "", "spec: {resources: {requests: {storage: 1Gi}}}"),
    unknown(CLAIM, "", "spec: {resources: {requests: {storage: 3Gi}}}"),
    accepted(
        CLAIM,
        "",
        "spec: {volumeName: a, volumeMode: Filesystem, resources: {requests: {storage: 2048Mi}}}",
    ),
    refused(CLAIM, "", "spec: {storageClassName: b}"),
    refused(CLAIM, "", "spec: {storageClassName: null}"),
    unknown(CLAIM, "spec: {storageClassName: null}", ""),
    accepted(
        CLAIM,
        "metadata: {annotations: {volume.beta.kubernetes.io/storage-class: a}}, spec: {storageClassName: null}",
        "",
    ),
    refused(CLAIM, "", "spec: {accessModes: [ReadWriteMany]}"),
    refused(VOLUME, "", "spec: {hostPath: {path: /b}}"),
    accepted(
        VOLUME,
        "",
        "spec: {capacity: {storage: 2Gi}, storageClassName: b, hostPath: {type: ''}}",
    ),
    refused(STORAGE_CLASS, "", "parameters: {type: gp3}"),
    refused(STORAGE_CLASS, "", "parameters: {}"),
    refused(STORAGE_CLASS, "reclaimPolicy: Retain", ""),
    accepted(
        STORAGE_CLASS,
        "",
        "allowVolumeExpansion: true, volumeBindingMode: Immediate",
    ),
    refused(DRIVER, "", "spec: {attachRequired: false}"),
    refused(DRIVER, "", "spec: {podInfoOnMount: true}").until(28),
    accepted(DRIVER, "", "spec: {podInfoOnMount: true}").since(29),
];
