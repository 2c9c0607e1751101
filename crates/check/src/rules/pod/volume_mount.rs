use super::MOUNT;
use super::spec::{enclosing_pod, names};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidMount,
    severity: Severity::Error,
    explanation: "A container's mounts clash, or one of them asks for something it cannot have. Each path is mounted \
        once, a `subPath` is relative, and only a claim can be a block device.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    volumeMounts:
    - name: cache
      mountPath: /cache
      subPath: /web
  volumes:
  - name: cache
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    volumeMounts:
    - name: cache
      mountPath: /cache
      subPath: web
  volumes:
  - name: cache
",
};

#[derive(Hash)]
enum Fault {
    BothMountAndDevice,
    BidirectionalWithoutPrivilege,
    RecursiveReadOnlyConflict,
    WrongVolumeType { sources: &'static [&'static str] },
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::BothMountAndDevice => "A volume cannot be both mounted and a block device.".into(),
            Self::BidirectionalWithoutPrivilege => {
                format!("{subject} can be `Bidirectional` only in a privileged container.")
            }
            Self::RecursiveReadOnlyConflict => format!("{subject} needs `readOnly: true`, and no `mountPropagation`."),
            Self::WrongVolumeType { sources } => {
                format!(
                    "{subject} must name a volume of type {} here.",
                    list(sources.iter().copied(), "or")
                )
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Container", check_clashes),
    on("VolumeMount", |cx, mount| {
        _ = cx.at_most_one(mount, &["subPath", "subPathExpr"])
    }),
    on("VolumeMount.subPath VolumeMount.subPathExpr", |cx, path| {
        _ = cx.format(path, formats::descending_path)
    }),
    on("VolumeMount.mountPropagation", check_propagation),
    on("VolumeMount.recursiveReadOnly", check_recursive_read_only),
    on("VolumeDevice.devicePath", |cx, path| {
        _ = cx.format(path, formats::without_backsteps)
    }),
    on("VolumeDevice.name", check_device_volume),
    on("FileKeySelector.volumeName", check_env_file_volume),
];

fn check_clashes<'a>(cx: &mut Context<'a>, container: Node<'a>) {
    let mounts = items_at(container, "volumeMounts");
    let devices = items_at(container, "volumeDevices");

    let mount_paths = mounts.clone().filter_map(|mount| mount.get("mountPath"));
    let device_paths = devices.clone().filter_map(|device| device.get("devicePath"));
    cx.unique(mount_paths.chain(device_paths), "path");

    let device_names = devices.filter_map(|device| non_zero_at(device, "name"));
    cx.unique(device_names.clone(), "device");
    for name in device_names {
        if names(mounts.clone()).any(|mounted| Some(mounted) == name.as_str()) {
            cx.report(name, Fault::BothMountAndDevice);
        }
    }
}

fn check_propagation<'a>(cx: &mut Context<'a>, mode: Node<'a>) {
    if mode.as_str() == Some("Bidirectional")
        && let Some(container) = cx.enclosing("Container")
        && !is_true(container, "securityContext.privileged")
    {
        cx.report(mode, Fault::BidirectionalWithoutPrivilege);
    }
}

fn check_recursive_read_only<'a>(cx: &mut Context<'a>, mode: Node<'a>) {
    if mode.as_str() == Some("Disabled") {
        return;
    }
    let mount = cx.owner();
    let propagates = !matches!(string_at(mount, "mountPropagation"), "" | "None");
    if propagates || !is_true(mount, "readOnly") {
        cx.report(mode, Fault::RecursiveReadOnlyConflict);
    }
}

fn check_device_volume<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    if let Some(volume) = find_volume(cx, name) {
        check_volume_type(cx, name, volume, &["persistentVolumeClaim", "ephemeral"]);
    }
}

fn check_env_file_volume<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    // A volume with nothing but a name is an `emptyDir` by default.
    if let Some(volume) = find_volume(cx, name)
        && volume.entries().len() > 1
    {
        check_volume_type(cx, name, volume, &["emptyDir"]);
    }
}

fn find_volume<'a>(cx: &Context<'a>, name: Node) -> Option<Node<'a>> {
    let name = name.as_str()?;
    items_at(enclosing_pod(cx), "volumes").find(|&volume| string_at(volume, "name") == name)
}

/// The `volume` that `name` refers to must have one of `sources`.
fn check_volume_type<'a>(cx: &mut Context<'a>, name: Node<'a>, volume: Node, sources: &'static [&'static str]) {
    if sources.iter().all(|source| volume.get(source).is_none()) {
        cx.report(name, Fault::WrongVolumeType { sources });
    }
}

const CONTAINER_WITH_MOUNT: Fixture = MOUNT.at("/spec/containers/0");

pub(super) static CASES: &[Case] = &[
    good(
        CONTAINER_WITH_MOUNT,
        "volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /a/}]",
    ),
    bad(
        CONTAINER_WITH_MOUNT,
        "volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /a}]",
    ),
    bad(
        CONTAINER_WITH_MOUNT,
        "volumeMounts: null, volumeDevices: [{name: v, devicePath: /dev/a}]",
    ),
    bad(MOUNT, "subPath: a/../b"),
    bad(MOUNT, "subPath: a, subPathExpr: b"),
    bad(MOUNT, "mountPropagation: Bidirectional"),
    bad(MOUNT, "recursiveReadOnly: Enabled").since(31),
    good(MOUNT, "recursiveReadOnly: Enabled, readOnly: true").since(31),
];
