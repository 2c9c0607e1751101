use super::spec::{check_access_modes, check_class_names};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPersistentVolume,
    severity: Severity::Error,
    explanation: "A PersistentVolume needs an access mode, a `capacity` of `storage` and nothing else, and exactly one \
        source. A `local` source also needs `nodeAffinity`.",
    bad: "\
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
",
    good: "\
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 10Gi}
  hostPath: {path: /srv/data}
",
};

#[derive(Hash)]
enum Fault {
    NoSource,
    CapacityOtherThanStorage,
    AttributesClassWithoutCsi,
    RecyclesHostRoot,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NoSource => format!("{subject} needs a source, such as `csi`, `nfs`, `local` or `hostPath`."),
            Self::CapacityOtherThanStorage => {
                format!("{subject} is no capacity of a volume, which has only `storage`.")
            }
            Self::AttributesClassWithoutCsi => format!("{subject} needs a `csi` source."),
            Self::RecyclesHostRoot => format!("{subject} cannot be `Recycle` for the host's `/`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PersistentVolume", |cx, volume| _ = cx.require(volume, "spec", &[])),
    on("PersistentVolume.spec", check_spec),
    on("VolumeNodeAffinity", |cx, affinity| {
        _ = cx.require(affinity, "required", &[])
    }),
    on("LocalVolumeSource.path", |cx, path| {
        _ = cx.format(path, formats::without_backsteps)
    }),
    on("CSIPersistentVolumeSource.driver", |cx, driver| {
        _ = cx.format(driver, formats::csi_driver_name)
    }),
    on(
        "CSIPersistentVolumeSource.controllerPublishSecretRef CSIPersistentVolumeSource.controllerExpandSecretRef \
        CSIPersistentVolumeSource.nodePublishSecretRef CSIPersistentVolumeSource.nodeExpandSecretRef",
        check_csi_secret_reference,
    ),
    on(
        "CinderPersistentVolumeSource.secretRef StorageOSPersistentVolumeSource.secretRef",
        check_secret_reference,
    ),
    on("GlusterfsPersistentVolumeSource.endpointsNamespace", |cx, name| {
        _ = cx.format(name, formats::dns_label)
    }),
    on(
        "AzureFilePersistentVolumeSource.secretNamespace",
        check_azure_secret_namespace,
    ),
];

/// Every other field of the spec that is a map is a source.
const NON_SOURCE_MAPS: &[&str] = &["capacity", "claimRef", "nodeAffinity"];

/// The sources that the server validates before `flexVolume`. It fails to refuse a `flexVolume` beside one of them.
const SOURCES_BEFORE_FLEX: &[&str] = &[
    "awsElasticBlockStore",
    "cephfs",
    "cinder",
    "fc",
    "flocker",
    "gcePersistentDisk",
    "glusterfs",
    "hostPath",
    "iscsi",
    "nfs",
    "quobyte",
    "rbd",
];

fn check_spec<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    check_source(cx, spec);
    check_access_modes(cx, spec);
    check_class_names(cx, spec);
    check_capacity(cx, spec);
    check_attributes_class(cx, spec);
    check_reclaim_policy(cx, spec);
}

fn check_source<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let mut sources = Vec::new();
    for entry in spec.entries() {
        let is_source = entry.value.value() == Value::Map && !NON_SOURCE_MAPS.contains(&entry.name());
        if is_source && cx.is_error_free(entry.key) {
            sources.push(entry.name());
        }
    }
    if sources.iter().any(|source| SOURCES_BEFORE_FLEX.contains(source)) {
        sources.retain(|&source| source != "flexVolume");
    }

    let source = cx.at_most_one(spec, &sources);
    // A field with an error may be a typo of a source.
    if source.is_none() && spec.entries().all(|entry| cx.is_error_free(entry.key)) {
        cx.report(spec, Fault::NoSource);
    }
    if sources == ["local"] {
        cx.require(spec, "nodeAffinity", &[]);
    }
}

fn check_capacity<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let Some(size) = cx.require(spec, "capacity.storage", &[]) else {
        return;
    };
    cx.positive(size);
    for entry in entries_at(spec, "capacity") {
        if entry.name() != "storage" {
            cx.forbid(entry.value, Fault::CapacityOtherThanStorage);
        }
    }
}

fn check_attributes_class<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if cx.since(34)
        && let Some(class) = spec.get("volumeAttributesClassName")
    {
        // Unlike a claim, a volume may not have the empty name.
        cx.format(class, formats::dns_subdomain);
        if spec.get("csi").is_none() {
            cx.forbid(class, Fault::AttributesClassWithoutCsi);
        }
    }
}

fn check_reclaim_policy<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    if let Some(policy) = spec.get("persistentVolumeReclaimPolicy")
        && policy.as_str() == Some("Recycle")
        && is_root_path(string_at(spec, "hostPath.path"))
    {
        cx.report(policy, Fault::RecyclesHostRoot);
    }
}

fn is_root_path(path: &str) -> bool {
    path.starts_with('/') && path.split('/').all(|segment| matches!(segment, "" | "."))
}

fn check_csi_secret_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    let name = cx.require(reference, "name", &[]);
    let namespace = cx.require(reference, "namespace", &[]);
    let name_format = if cx.since(27) {
        formats::dns_subdomain
    } else {
        formats::dns_label
    };
    cx.format(name, name_format);
    cx.format(namespace, formats::dns_label);
}

fn check_secret_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.require(reference, "name", &[]);
    cx.require(reference, "namespace", &[]);
}

/// The field is optional, but it must not be empty if it is written.
fn check_azure_secret_namespace<'a>(cx: &mut Context<'a>, _namespace: Node<'a>) {
    cx.require(cx.owner(), "secretNamespace", &[]);
}

const VOLUME: Fixture = Fixture(
    "{apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, \
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}}",
    "/spec",
);

pub(super) static CASES: &[Case] = &[
    lacks(VOLUME, "capacity: null"),
    bad(VOLUME, "capacity: {storage: 0}"),
    bad(VOLUME, "capacity: {cpu: 1}"),
    bad(VOLUME, "nfs: {server: s, path: /a}"),
    lacks(VOLUME, "hostPath: null, local: {path: /a}"),
    good(VOLUME, "flexVolume: {driver: d}"),
    lacks(VOLUME, "nodeAffinity: {}"),
    bad(VOLUME, "hostPath: {path: /}, persistentVolumeReclaimPolicy: Recycle"),
    bad(VOLUME, "volumeAttributesClassName: fast").since(34),
    lacks(
        VOLUME,
        "hostPath: null, csi: {driver: d, volumeHandle: h, nodePublishSecretRef: {name: s}}",
    ),
    good(
        VOLUME,
        "hostPath: null, csi: {driver: d, volumeHandle: h, nodeStageSecretRef: {name: s}}",
    ),
];
