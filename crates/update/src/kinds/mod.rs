//! The server's rules for updates, kind by kind. A kind that is not named here has none.
//!
//! Each file has the `CASES` of its kinds, which `./dev conformance` sends to a real server.

pub(crate) mod data;
pub(crate) mod job;
pub(crate) mod pod;
pub(crate) mod service;
pub(crate) mod storage;

use std::collections::HashSet;

use manifix_diagnostic::Span;
use manifix_schema::Kind;
use manifix_yaml::Node;

use crate::cases::{Case, Fixture, accepted, refused};
use crate::path::Path;
use crate::transition::{Limit, Transition, items};

pub(crate) fn check(kind: &Kind, update: &mut Transition) {
    check_metadata(update);
    match kind.name.as_str() {
        "Deployment" | "ReplicaSet" | "DaemonSet" => update.freeze("spec.selector"),
        "StatefulSet" => check_stateful_set(update),
        "ControllerRevision" => update.freeze("data"),
        "Job" => job::check(update),
        "Pod" => pod::check(update),

        "ConfigMap" => data::check_config_map(update),
        "Secret" => data::check_secret(update),

        "Service" => service::check(update),
        "EndpointSlice" => update.freeze("addressType"),
        "IngressClass" => update.freeze("spec.controller"),
        "IPAddress" => update.freeze("spec.parentRef"),
        "ServiceCIDR" => check_service_cidr(update),

        "PersistentVolumeClaim" => storage::check_claim(update),
        "PersistentVolume" => storage::check_volume(update),
        "CSIDriver" => storage::check_driver(update),
        "CSINode" => storage::check_node(update),
        "StorageClass" => storage::check_storage_class(update),
        "VolumeAttributesClass" => update.freeze("driverName parameters"),
        "CSIStorageCapacity" => update.freeze("nodeTopology storageClassName"),

        "RoleBinding" | "ClusterRoleBinding" => update.freeze("roleRef"),
        "ClusterTrustBundle" => update.freeze("spec.signerName"),
        "PriorityClass" => update.freeze("value preemptionPolicy"),
        "RuntimeClass" => update.freeze("handler"),
        "ResourceQuota" => check_quota(update),
        "Node" => check_node(update),
        "ResourceSlice" => update.freeze("spec.driver spec.nodeName spec.pool.name"),
        "ResourceClaim" | "ResourceClaimTemplate" | "VolumeAttachment" => update.freeze("spec"),
        "PodCertificateRequest" | "StorageVersionMigration" => update.freeze("spec"),
        "Event" if kind.api_version == "events.k8s.io/v1" => update.freeze(
            "action deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp deprecatedSource eventTime note \
             reason regarding related reportingController reportingInstance type",
        ),
        _ => {}
    }
}

/// An object that is being deleted takes no further finalizers.
fn check_metadata(update: &mut Transition) {
    let is_being_deleted = update.is_live && !update.before("metadata.deletionTimestamp").is_null();
    let stored = items(update.before("metadata.finalizers"));
    let has_new = items(update.after("metadata.finalizers"))
        .iter()
        .any(|finalizer| !stored.contains(finalizer));
    if is_being_deleted && has_new {
        update.refuse("metadata.finalizers", Limit::OnlyRemovals);
    }
}

fn check_stateful_set(update: &mut Transition) {
    update.freeze("spec.selector spec.serviceName spec.podManagementPolicy spec.volumeClaimTemplates");
    if !update.since(33) {
        update.freeze("spec.revisionHistoryLimit");
    }
}

/// A range of the other IP family may be added.
fn check_service_cidr(update: &mut Transition) {
    if !items(update.after("spec.cidrs")).starts_with(items(update.before("spec.cidrs"))) {
        update.refuse_at(Path::of("spec.cidrs"), Limit::OnlyAdditions);
    }
}

fn check_quota(update: &mut Transition) {
    let before: HashSet<_> = items(update.before("spec.scopes")).iter().collect();
    let after: HashSet<_> = items(update.after("spec.scopes")).iter().collect();
    if before != after {
        update.freeze("spec.scopes");
    }
}

fn check_node(update: &mut Transition) {
    if update.before("spec.podCIDR") == update.after("spec.podCIDR") {
        update.freeze_once_set("spec.podCIDRs");
    } else {
        update.freeze_once_set("spec.podCIDR");
    }
    update.freeze_once_set("spec.providerID");
    update.freeze("spec.externalID");
}

pub(crate) const DEPLOYMENT: Fixture = Fixture(
    "{apiVersion: apps/v1, kind: Deployment, spec: {selector: {matchLabels: {app: a}}, \
     template: {metadata: {labels: {app: a, tier: b}}, spec: {containers: [{name: c, image: i}]}}}}",
);
pub(crate) const STATEFUL_SET: Fixture = Fixture(
    "{apiVersion: apps/v1, kind: StatefulSet, spec: {serviceName: a, selector: {matchLabels: {app: a}}, \
     template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: i}]}}, \
     volumeClaimTemplates: [{metadata: {name: d}, \
       spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}",
);
const BINDING: Fixture = Fixture(
    "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, \
     roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: view}}",
);
const QUOTA: Fixture = Fixture("{apiVersion: v1, kind: ResourceQuota, spec: {scopes: [Terminating, NotBestEffort]}}");
const DEVICE_CLAIM: Fixture = Fixture(
    "{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, \
     spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c}}]}}}",
);
const PRIORITY: Fixture = Fixture("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 10}");
const NODE: Fixture = Fixture("{apiVersion: v1, kind: Node, spec: {}}");

pub(crate) static CASES: &[Case] = &[
    refused(DEPLOYMENT, "", "spec: {selector: {matchLabels: {tier: b}}}"),
    refused(DEPLOYMENT, "spec: {selector: {matchLabels: {tier: b}}}", ""),
    accepted(DEPLOYMENT, "", "spec: {replicas: 3, selector: {matchExpressions: []}}"),
    refused(STATEFUL_SET, "", "spec: {serviceName: b}"),
    refused(STATEFUL_SET, "spec: {podManagementPolicy: Parallel}", ""),
    accepted(
        STATEFUL_SET,
        "",
        "spec: {podManagementPolicy: OrderedReady, revisionHistoryLimit: 10}",
    ),
    refused(STATEFUL_SET, "", "spec: {revisionHistoryLimit: 3}").until(32),
    accepted(STATEFUL_SET, "", "spec: {revisionHistoryLimit: 3}").since(33),
    refused(
        STATEFUL_SET,
        "",
        "spec: {volumeClaimTemplates: [{metadata: {name: d}, \
         spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}",
    ),
    accepted(
        STATEFUL_SET,
        "",
        "spec: {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d, labels: {}}, \
         spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}}]}",
    ),
    refused(BINDING, "", "roleRef: {kind: ClusterRole}"),
    accepted(
        BINDING,
        "",
        "roleRef: {apiGroup: ''}, subjects: [{kind: User, name: u}]",
    ),
    refused(QUOTA, "", "spec: {scopes: [Terminating]}"),
    accepted(QUOTA, "", "spec: {scopes: [NotBestEffort, Terminating]}"),
    refused(
        DEVICE_CLAIM,
        "spec: {devices: {requests: [{name: r, exactly: {deviceClassName: c, tolerations: [{operator: Exists}]}}]}}",
        "",
    )
    .since(34)
    .until(34),
    refused(PRIORITY, "", "value: 11"),
    accepted(PRIORITY, "", "preemptionPolicy: PreemptLowerPriority"),
    accepted(NODE, "", "spec: {podCIDR: 10.1.0.0/24, providerID: a}"),
    refused(NODE, "spec: {podCIDR: 10.1.0.0/24}", "spec: {podCIDR: 10.2.0.0/24}"),
];

/// The value of `object` that the server does not validate again in an update.
pub(crate) fn checked_only_on_create(kind: &Kind, object: Node) -> Option<Span> {
    if kind.name != "Ingress" || kind.custom {
        return None;
    }
    // An Ingress that exists may name one class here, and another in its `spec`.
    let class = object.at("metadata.annotations")?.get("kubernetes.io/ingress.class")?;
    class.as_str().is_some().then(|| class.span())
}
