use super::VOLUME;
use super::spec::is_pod;
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::DEPLOYMENT;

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

#[derive(Hash)]
enum Fault {
    WrongDiskUri { prefix: &'static str },
    IscsiInterfaceNameTooLong,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::WrongDiskUri { prefix } => format!("{subject} must start with `{prefix}` for a disk of this `kind`."),
            Self::IscsiInterfaceNameTooLong => {
                format!("{subject} needs the volume's name and `targetPortal` to fit in 63 characters.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("EmptyDirVolumeSource.sizeLimit", |cx, size| cx.not_negative(size)),
    on("HostPathVolumeSource.path", |cx, path| {
        _ = cx.format(path, formats::without_backsteps)
    }),
    on("GitRepoVolumeSource.directory", |cx, path| {
        _ = cx.format(path, formats::descending_path)
    }),
    on("NFSVolumeSource.path", |cx, path| _ = cx.format(path, absolute_path)),
    on(
        "GCEPersistentDiskVolumeSource.partition AWSElasticBlockStoreVolumeSource.partition ISCSIVolumeSource.lun \
        ISCSIPersistentVolumeSource.lun",
        |cx, number| cx.range(number, 0..=255),
    ),
    on("ISCSIVolumeSource ISCSIPersistentVolumeSource", check_iscsi),
    on("FCVolumeSource", check_fibre_channel),
    on("FlockerVolumeSource", check_flocker),
    on("QuobyteVolumeSource", check_quobyte),
    on(
        "FlexVolumeSource.options FlexPersistentVolumeSource.options",
        check_flex_options,
    ),
    on("AzureDiskVolumeSource.diskURI", check_azure_disk_uri),
    on("ScaleIOVolumeSource ScaleIOPersistentVolumeSource", |cx, source| {
        _ = cx.require(source, "volumeName", &[])
    }),
    on(
        "StorageOSVolumeSource StorageOSPersistentVolumeSource",
        check_storage_os,
    ),
    on("CSIVolumeSource.driver", |cx, driver| {
        _ = cx.format(driver, formats::csi_driver_name)
    }),
    on("ImageVolumeSource", check_image),
];

fn check_iscsi<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    let initiator_name = source.get("initiatorName");
    cx.format(non_zero_at(source, "iqn"), iscsi_name);
    cx.format(initiator_name, iscsi_name);
    if is_true(source, "chapAuthDiscovery") || is_true(source, "chapAuthSession") {
        cx.require(source, "secretRef", &[]);
    }

    // With an `initiatorName`, the node makes an iSCSI interface that is named after the portal and the volume.
    let volume_name = match cx.enclosing("Volume") {
        Some(volume) => string_at(volume, "name"),
        // The source is that of a PersistentVolume.
        None => string_at(cx.root, "metadata.name"),
    };
    if volume_name.len() + string_at(source, "targetPortal").len() > 63 {
        cx.forbid(initiator_name, Fault::IscsiInterfaceNameTooLong);
    }
}

fn check_fibre_channel<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    cx.exactly_one(source, &["targetWWNs", "wwids"]);
    if non_zero_at(source, "targetWWNs").is_some() {
        let lun = cx.require(source, "lun", &[]);
        cx.range(lun, 0..=255);
    }
}

fn check_flocker<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    cx.exactly_one(source, &["datasetName", "datasetUUID"]);
    cx.format(source.get("datasetName"), flocker_dataset_name);
}

fn check_quobyte<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    cx.format(source.get("tenant"), |tenant| formats::at_most(tenant, 64));
    cx.format(non_zero_at(source, "registry"), host_port_pairs);
}

fn check_flex_options<'a>(cx: &mut Context<'a>, options: Node<'a>) {
    for option in options.entries() {
        cx.format(option.key, unreserved_key);
    }
}

fn check_azure_disk_uri<'a>(cx: &mut Context<'a>, uri: Node<'a>) {
    let Some(written) = uri.as_str() else { return };
    let source = cx.owner();
    let prefix = match string_at(source, "kind") {
        "Managed" => "/subscriptions/",
        _ => "https://",
    };
    if !written.starts_with(prefix) && cx.is_error_free(source) {
        cx.report(uri, Fault::WrongDiskUri { prefix });
    }
}

fn check_storage_os<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    let name = cx.require(source, "volumeName", &[]);
    cx.format(name, formats::dns_label);
    cx.format(non_zero_at(source, "volumeNamespace"), formats::dns_label);
}

fn check_image<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    if is_pod(cx) || cx.since(37) {
        cx.require(source, "reference", &[]);
    }
}

fn absolute_path(path: &str) -> formats::FormatResult {
    formats::demand(path.starts_with('/'), "must start with `/`")
}

fn flocker_dataset_name(name: &str) -> formats::FormatResult {
    formats::demand(!name.contains('/'), "must not hold `/`")
}

fn iscsi_name(name: &str) -> formats::FormatResult {
    let is_valid = match name.get(..3) {
        Some("iqn") => is_iscsi_qualified_name(name),
        Some("eui") => has_iscsi_identifier(name, 16),
        Some("naa") => has_iscsi_identifier(name, 32),
        _ => false,
    };
    formats::demand(
        is_valid,
        "must be an iSCSI name such as `iqn.2001-04.com.example:disk1`",
    )
}

/// Whether it has the form `iqn.YYYY-MM.domain:label`.
fn is_iscsi_qualified_name(name: &str) -> bool {
    if let Some(rest) = name.strip_prefix("iqn.")
        && let Some((date, rest)) = rest.split_once('.')
        && let Some((year, month)) = date.split_once('-')
        && let Some((domain, label)) = rest.split_once(':')
    {
        let is_date = year.len() == 4 && month.len() == 2 && formats::is_digits(year) && formats::is_digits(month);
        let is_domain = !domain.is_empty() && domain.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        let is_label = !label.is_empty() && label.chars().all(|c| !",;*&$|".contains(c) && !c.is_ascii_whitespace());
        is_date && is_domain && is_label
    } else {
        false
    }
}

/// Whether just `length` letters and digits follow `eui.` or `naa.`. Any character passes in place of the dot.
fn has_iscsi_identifier(name: &str, length: usize) -> bool {
    let identifier = name.get(4..).unwrap_or_default();
    identifier.len() == length && identifier.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn host_port_pairs(text: &str) -> formats::FormatResult {
    formats::demand(
        text.split(',').all(has_port),
        "must be `host:port` pairs, separated by commas",
    )
}

fn has_port(address: &str) -> bool {
    let Some((host, _port)) = address.rsplit_once(':') else {
        return false;
    };
    // An IPv6 address has colons of its own, so it needs brackets.
    let is_bracketed = host.starts_with('[') && host.ends_with(']');
    is_bracketed || !host.contains(':')
}

fn unreserved_key(key: &str) -> formats::FormatResult {
    let domain = key.split('/').next().unwrap_or(key);
    // The leading dot lets one test match a domain and all of its subdomains.
    let dotted = format!(".{}", domain.to_lowercase());
    let is_reserved = dotted.ends_with(".kubernetes.io") || dotted.ends_with(".k8s.io");
    formats::demand(!is_reserved, "is in a reserved domain")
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
    good(DEPLOYMENT.at("/spec/template/spec"), "volumes: [{name: v, image: {}}]")
        .since(35)
        .until(36),
    lacks(DEPLOYMENT.at("/spec/template/spec"), "volumes: [{name: v, image: {}}]").since(37),
];
