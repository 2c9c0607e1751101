use super::check_access_and_class;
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

/// The server forgets to refuse a `flexVolume` beside a source that it has looked at before.
const BEFORE_FLEX: &str =
    "awsElasticBlockStore cephfs cinder fc flocker gcePersistentDisk glusterfs hostPath iscsi nfs quobyte rbd";
const NOT_SOURCES: &[&str] = &["capacity", "claimRef", "nodeAffinity"];

pub(super) static HOOKS: &[Hook] = &[
    on("PersistentVolume", |cx, volume| _ = cx.require(volume, "spec", &[])),
    on("PersistentVolume.spec", |cx, spec| {
        check_source(cx, spec);
        check_access_and_class(cx, spec);
        let size = cx.require(spec, "capacity.storage", &[]);
        cx.positive(size);
        for other in entries_at(spec, "capacity").filter(|entry| entry.name() != "storage" && size.is_some()) {
            cx.forbid_interim(other.value, "is no capacity of a volume, which has only `storage`");
        }
        if let Some(class) = spec.get("volumeAttributesClassName").filter(|_| cx.since(34)) {
            cx.format(class, formats::dns_subdomain);
            cx.forbid_interim(
                Some(class).filter(|_| spec.get("csi").is_none()),
                "needs a `csi` source",
            );
        }
        let is_root = |path: &str| path.starts_with('/') && path.split('/').all(|step| matches!(step, "" | "."));
        if let Some(policy) = spec
            .get("persistentVolumeReclaimPolicy")
            .filter(|it| it.as_str() == Some("Recycle"))
            && is_root(string_at(spec, "hostPath.path"))
        {
            cx.refuse(policy, "cannot be `Recycle` for the host's `/`");
        }
    }),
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
        |cx, secret| {
            let (name, namespace) = (cx.require(secret, "name", &[]), cx.require(secret, "namespace", &[]));
            cx.format(
                name,
                if cx.since(27) {
                    formats::dns_subdomain
                } else {
                    formats::dns_label
                },
            );
            cx.format(namespace, formats::dns_label);
        },
    ),
    on(
        "CinderPersistentVolumeSource.secretRef StorageOSPersistentVolumeSource.secretRef",
        |cx, secret| {
            cx.require(secret, "name", &[]);
            cx.require(secret, "namespace", &[]);
        },
    ),
    on("GlusterfsPersistentVolumeSource.endpointsNamespace", |cx, name| {
        _ = cx.format(name, formats::dns_label)
    }),
    on("AzureFilePersistentVolumeSource.secretNamespace", |cx, _| {
        _ = cx.require(cx.owner(), "secretNamespace", &[])
    }),
];

fn check_source<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let maps = spec
        .entries()
        .filter(|entry| entry.value.value() == Value::Map && !NOT_SOURCES.contains(&entry.name()));
    let mut sources: Vec<_> = maps
        .filter(|entry| cx.is_error_free(entry.key))
        .map(|entry| entry.name())
        .collect();
    if sources
        .iter()
        .any(|source| BEFORE_FLEX.split_whitespace().any(|earlier| earlier == *source))
    {
        sources.retain(|&source| source != "flexVolume");
    }
    if cx.at_most_one(spec, &sources).is_none() && spec.entries().all(|entry| cx.is_error_free(entry.key)) {
        cx.refuse(spec, "needs a source, such as `csi`, `nfs`, `local` or `hostPath`");
    }
    if sources == ["local"] {
        cx.require(spec, "nodeAffinity", &[]);
    }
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
