use super::no_effect::ignores_external_ips;
use super::{OBJECT, SERVICE, VOLUME};
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::CRON_JOB;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DeprecatedField,
    severity: Severity::Warning,
    explanation: "Kubernetes has deprecated this field or this value. The server still takes a volume of a type \
        whose driver has been removed, but no node can mount it.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: data
    glusterfs: {endpoints: gluster, path: data}
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: data}
  containers:
  - name: web
    image: nginx:1.27
",
};

/// A type of volume whose driver has left Kubernetes.
#[derive(Clone, Copy, Hash)]
struct RemovedVolume {
    field: &'static str,
    removed_in: u8,
    warned_in_pods_since: u8,
}

impl Violation for RemovedVolume {
    fn message(&self, subject: Subject) -> String {
        let minor = self.removed_in;
        format!("{subject} volumes cannot be mounted from Kubernetes 1.{minor} on. Use a CSI driver.")
    }
}

const fn removed(field: &'static str, removed_in: u8, warned_in_pods_since: u8) -> RemovedVolume {
    RemovedVolume {
        field,
        removed_in,
        warned_in_pods_since,
    }
}

const REMOVED_VOLUMES: &[RemovedVolume] = &[
    removed("photonPersistentDisk", 16, 22),
    removed("scaleIO", 22, 22),
    removed("flocker", 25, 22),
    removed("quobyte", 25, 22),
    removed("storageos", 25, 22),
    removed("glusterfs", 26, 25),
    removed("cephfs", 31, 28),
    removed("rbd", 31, 28),
];

pub(super) static HOOKS: &[Hook] = &[
    on("Volume PersistentVolumeSpec", check_volume_type),
    on("Volume.gitRepo", |cx, source| {
        cx.warn_of_field(
            Some(source),
            22,
            "volumes are switched off from Kubernetes 1.33 on. Clone into an `emptyDir` in an init container.",
        );
    }),
    on("NodeSpec.externalID", |cx, id| {
        cx.warn_of_field(Some(id), 27, "is deprecated, and nothing reads it.")
    }),
    on("PersistentVolumeSpec.persistentVolumeReclaimPolicy", |cx, policy| {
        if policy.as_str() == Some("Recycle") {
            cx.warn_of_value(policy, 30, "is deprecated. Provision volumes through a StorageClass.");
        }
    }),
    on("EndpointSlice.addressType", |cx, address_type| {
        if address_type.as_str() == Some("FQDN") {
            cx.warn_of_value(
                address_type,
                27,
                "endpoints are deprecated. Use a Service of the type `ExternalName`.",
            );
        }
    }),
    on("ServiceSpec.trafficDistribution", |cx, distribution| {
        if distribution.as_str() == Some("PreferClose") {
            cx.warn_of_value(
                distribution,
                35,
                "is deprecated. Use `PreferSameZone`, which means the same.",
            );
        }
    }),
    on("ServiceSpec.externalIPs", |cx, addresses| {
        if !addresses.is_empty() && !ignores_external_ips(cx.owner()) {
            cx.warn_of_field(
                Some(addresses),
                36,
                "is deprecated, and a cluster may ignore it. Use a load balancer.",
            );
        }
    }),
    // From 1.29 on, this is an error.
    on("CronJobSpec.schedule", |cx, schedule| {
        if schedule.as_str().is_some_and(|written| written.contains("TZ")) {
            cx.warn_of_field(Some(schedule), 23, "names a time zone, which Kubernetes 1.29 refuses.");
        }
    }),
];

fn check_volume_type<'a>(cx: &mut Context<'a>, volume: Node<'a>) {
    for entry in volume.entries() {
        let Some(&removed) = REMOVED_VOLUMES.iter().find(|removed| removed.field == entry.name()) else {
            continue;
        };
        let since = match (cx.kind_name(), removed.field) {
            // The server overlooks these two.
            ("PersistentVolume", "flocker" | "quobyte") => continue,
            ("PersistentVolume", _) => 28,
            _ => removed.warned_in_pods_since,
        };
        if !entry.value.is_null() && cx.warns_of(entry.value, since) {
            cx.forbid(entry.value, removed);
        }
    }
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "volumes: [{name: v, gitRepo: {repository: r}}]").since(22),
    good(POD, "volumes: [{name: v, rbd: {monitors: [m], image: i}}]").until(27),
    bad(POD, "volumes: [{name: v, rbd: {monitors: [m], image: i}}]").since(28),
    good(POD, "volumes: [{name: v, rbd: null}]"),
    bad(VOLUME, "nfs: null, cephfs: {monitors: [m]}").since(28),
    bad(VOLUME, "persistentVolumeReclaimPolicy: Recycle").since(30),
    bad(OBJECT, "kind: Node, spec: {externalID: a}").since(27),
    bad(
        OBJECT,
        "apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: FQDN, endpoints: []",
    )
    .since(27),
    good(SERVICE, "trafficDistribution: PreferClose").since(31).until(34),
    bad(SERVICE, "trafficDistribution: PreferClose").since(35),
    good(SERVICE, "externalIPs: [192.0.2.1]").until(35),
    bad(SERVICE, "externalIPs: [192.0.2.1]").since(36),
    bad(CRON_JOB, "schedule: 'CRON_TZ=UTC 0 0 * * *'").since(23).until(28),
];
