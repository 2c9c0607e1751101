use super::MOUNT;
use super::spec::{names, pod};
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

pub(super) static HOOKS: &[Hook] = &[
    on("Container", |cx, container| {
        let (mounts, devices) = (
            items_at(container, "volumeMounts"),
            items_at(container, "volumeDevices"),
        );
        let paths = mounts.clone().filter_map(|mount| mount.get("mountPath"));
        cx.unique(
            paths.chain(devices.clone().filter_map(|device| device.get("devicePath"))),
            "path",
        );
        cx.unique(devices.clone().filter_map(|device| device.get("name")), "device");
        for name in devices.filter_map(|device| non_zero_at(device, "name")) {
            if names(mounts.clone()).any(|mounted| Some(mounted) == name.as_str()) {
                cx.say(name, "A volume cannot be both mounted and a block device.");
            }
        }
    }),
    on("VolumeMount", |cx, mount| {
        _ = cx.at_most_one(mount, &["subPath", "subPathExpr"])
    }),
    on("VolumeMount.subPath VolumeMount.subPathExpr", |cx, path| {
        _ = cx.format(path, formats::descending_path)
    }),
    on("VolumeMount.mountPropagation", |cx, mode| {
        let is_privileged = cx
            .enclosing("Container")
            .is_none_or(|container| is_true(container, "securityContext.privileged"));
        if mode.as_str() == Some("Bidirectional") && !is_privileged {
            cx.refuse(mode, "can be `Bidirectional` only in a privileged container");
        }
    }),
    on("VolumeMount.recursiveReadOnly", |cx, mode| {
        let is_plain =
            is_true(cx.owner(), "readOnly") && matches!(string_at(cx.owner(), "mountPropagation"), "" | "None");
        if mode.as_str() != Some("Disabled") && !is_plain {
            cx.refuse(mode, "needs `readOnly: true`, and no `mountPropagation`");
        }
    }),
    on("VolumeDevice.devicePath", |cx, path| {
        _ = cx.format(path, formats::without_backsteps)
    }),
    on("VolumeDevice.name", |cx, name| {
        needs_source(cx, name, &["persistentVolumeClaim", "ephemeral"])
    }),
    on("FileKeySelector.volumeName", |cx, name| {
        if volume(cx, name).is_some_and(|volume| volume.entries().len() > 1) {
            needs_source(cx, name, &["emptyDir"]);
        }
    }),
];

fn volume<'a>(cx: &Context<'a>, name: Node) -> Option<Node<'a>> {
    items_at(pod(cx), "volumes").find(|&volume| Some(string_at(volume, "name")) == name.as_str())
}

fn needs_source<'a>(cx: &mut Context<'a>, name: Node<'a>, sources: &[&str]) {
    if volume(cx, name).is_some_and(|volume| sources.iter().all(|source| volume.get(source).is_none())) {
        cx.refuse(
            name,
            &format!(
                "must name a volume of type {} here",
                list(sources.iter().copied(), "or")
            ),
        );
    }
}

const MOUNTING: Fixture = MOUNT.at("/spec/containers/0");

pub(super) static CASES: &[Case] = &[
    good(
        MOUNTING,
        "volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /a/}]",
    ),
    bad(
        MOUNTING,
        "volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /a}]",
    ),
    bad(
        MOUNTING,
        "volumeMounts: null, volumeDevices: [{name: v, devicePath: /dev/a}]",
    ),
    bad(MOUNT, "subPath: a/../b"),
    bad(MOUNT, "subPath: a, subPathExpr: b"),
    bad(MOUNT, "mountPropagation: Bidirectional"),
    bad(MOUNT, "recursiveReadOnly: Enabled").since(31),
    good(MOUNT, "recursiveReadOnly: Enabled, readOnly: true").since(31),
];
