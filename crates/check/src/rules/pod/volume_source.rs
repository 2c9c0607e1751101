use super::VOLUME;
use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidVolumeSource,
    severity: Severity::Error,
    explanation: "A setting of a volume's source is outside what its driver takes: a path, a partition, a size or an \
        address.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: shared
    nfs:
      server: files.example.com
      path: exports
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
  - name: shared
    nfs:
      server: files.example.com
      path: /exports
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("EmptyDirVolumeSource.sizeLimit", |cx, size| cx.not_negative(size)),
    on("HostPathVolumeSource.path", |cx, path| {
        _ = cx.format(path, formats::without_backsteps)
    }),
    on("GitRepoVolumeSource.directory", |cx, path| {
        _ = cx.format(path, formats::descending_path)
    }),
    on("NFSVolumeSource.path", |cx, path| {
        cx.format(path, |path| {
            formats::demand(path.starts_with('/'), "must start with `/`")
        });
    }),
    on(
        "GCEPersistentDiskVolumeSource.partition AWSElasticBlockStoreVolumeSource.partition ISCSIVolumeSource.lun \
        ISCSIPersistentVolumeSource.lun",
        |cx, number| cx.range(number, 0..=255),
    ),
    on("ISCSIVolumeSource ISCSIPersistentVolumeSource", iscsi),
    on("FCVolumeSource", |cx, source| {
        cx.exactly_one(source, &["targetWWNs", "wwids"]);
        if non_zero_at(source, "targetWWNs").is_some() {
            let lun = cx.require(source, "lun", &[]);
            cx.range(lun, 0..=255);
        }
    }),
    on("FlockerVolumeSource", |cx, source| {
        cx.exactly_one(source, &["datasetName", "datasetUUID"]);
        cx.format(source.get("datasetName"), |name| {
            formats::demand(!name.contains('/'), "must not hold `/`")
        });
    }),
    on("QuobyteVolumeSource", |cx, source| {
        cx.format(source.get("tenant"), |tenant| formats::at_most(tenant, 64));
        cx.format(non_zero_at(source, "registry"), |registry| {
            formats::demand(
                registry.split(',').all(has_port),
                "must be `host:port` pairs, separated by commas",
            )
        });
    }),
    on(
        "FlexVolumeSource.options FlexPersistentVolumeSource.options",
        |cx, options| {
            options
                .entries()
                .for_each(|option| _ = cx.format(option.key, unreserved));
        },
    ),
    on("AzureDiskVolumeSource.diskURI", |cx, uri| {
        let start = if string_at(cx.owner(), "kind") == "Managed" {
            "/subscriptions/"
        } else {
            "https://"
        };
        if uri.as_str().is_some_and(|uri| !uri.starts_with(start)) && cx.is_error_free(cx.owner()) {
            cx.refuse(uri, &format!("must start with `{start}` for a disk of this `kind`"));
        }
    }),
    on("ScaleIOVolumeSource ScaleIOPersistentVolumeSource", |cx, source| {
        _ = cx.require(source, "volumeName", &[])
    }),
    on("StorageOSVolumeSource StorageOSPersistentVolumeSource", |cx, source| {
        for name in [
            cx.require(source, "volumeName", &[]),
            non_zero_at(source, "volumeNamespace"),
        ] {
            cx.format(name, formats::dns_label);
        }
    }),
    on("CSIVolumeSource.driver", |cx, driver| {
        _ = cx.format(driver, formats::csi_driver_name)
    }),
    on("ImageVolumeSource", |cx, source| {
        if is_pod(cx) {
            cx.require(source, "reference", &[]);
        }
    }),
];

fn iscsi<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    cx.format(non_zero_at(source, "iqn"), iscsi_name);
    cx.format(source.get("initiatorName"), iscsi_name);
    if is_true(source, "chapAuthDiscovery") || is_true(source, "chapAuthSession") {
        cx.require(source, "secretRef", &[]);
    }
    let volume = cx
        .enclosing("Volume")
        .map_or(string_at(cx.root, "metadata.name"), |volume| string_at(volume, "name"));
    if volume.len() + string_at(source, "targetPortal").len() > 63 {
        cx.forbid_interim(
            source.get("initiatorName"),
            "needs the volume's name and `targetPortal` to fit in 63 characters",
        );
    }
}

fn iscsi_name(name: &str) -> formats::Verdict {
    let is_id = |length| {
        name.get(4..)
            .is_some_and(|id| id.len() == length && id.bytes().all(|b| b.is_ascii_alphanumeric()))
    };
    let is_qualified = || {
        let (date, rest) = name.strip_prefix("iqn.")?.split_once('.')?;
        let ((year, month), (domain, label)) = (date.split_once('-')?, rest.split_once(':')?);
        let is_date = (year.len(), month.len()) == (4, 2) && formats::is_digits(year) && formats::is_digits(month);
        formats::made_of(domain, |c| c.is_ascii_alphanumeric() || "-.".contains(c), "").ok()?;
        formats::made_of(label, |c| !",;*&$|".contains(c) && !c.is_ascii_whitespace(), "").ok()?;
        is_date.then_some(())
    };
    let is_valid =
        is_qualified().is_some() || (name.starts_with("eui") && is_id(16)) || (name.starts_with("naa") && is_id(32));
    formats::demand(
        is_valid,
        "must be an iSCSI name such as `iqn.2001-04.com.example:disk1`",
    )
}

fn has_port(address: &str) -> bool {
    address
        .rsplit_once(':')
        .is_some_and(|(host, _)| !host.contains(':') || (host.starts_with('[') && host.ends_with(']')))
}

fn unreserved(key: &str) -> formats::Verdict {
    let domain = format!(".{}", key.split('/').next().unwrap_or(key).to_lowercase());
    formats::demand(
        !domain.ends_with(".kubernetes.io") && !domain.ends_with(".k8s.io"),
        "is in a reserved domain",
    )
}

pub(super) static CASES: &[Case] = &[
    bad(VOLUME, "emptyDir: {sizeLimit: -1Gi}"),
    bad(VOLUME, "hostPath: {path: /var/../etc}"),
    bad(VOLUME, "gcePersistentDisk: {pdName: d, partition: 256}"),
    good(VOLUME, "iscsi: {targetPortal: t, iqn: 'iqn.2001-04.com.example:a.b'}"),
    bad(VOLUME, "iscsi: {targetPortal: t, iqn: iqn.2001-04.com.example}"),
    lacks(
        VOLUME,
        "iscsi: {targetPortal: t, iqn: eui.0123456789ABCDEF, chapAuthSession: true}",
    ),
    lacks(VOLUME, "fc: {targetWWNs: [a]}"),
    bad(VOLUME, "flocker: {}"),
    bad(VOLUME, "quobyte: {registry: 'a:1,b', volume: v}"),
    bad(VOLUME, "flexVolume: {driver: d, options: {K8s.io/a: b}}"),
    bad(VOLUME, "azureDisk: {diskName: d, diskURI: /subscriptions/a}"),
    good(
        VOLUME,
        "azureDisk: {diskName: d, diskURI: /subscriptions/a, kind: Managed}",
    ),
    good(VOLUME, "csi: {driver: Disk.example.com}"),
    bad(VOLUME, "csi: {driver: example.com/disk}"),
];
