use super::MOUNT;
use super::spec::containers;
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::STATEFUL_SET;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::UnknownVolume,
    severity: Severity::Error,
    explanation: "A container mounts a volume that its Pod does not have. In a StatefulSet, each of \
        `volumeClaimTemplates` is a volume too.",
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
  volumes:
  - name: cache
    emptyDir: {}
",
};

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", check_volume_references)];

/// Bounds the work for each unknown name in a Pod with very many volumes. Later volumes are not offered as fixes.
const MAX_SUGGESTED_VOLUMES: usize = 64;

fn check_volume_references<'a>(cx: &mut Context<'a>, pod: Node<'a>) {
    let Some(declared) = declared_volumes(cx, pod) else {
        return;
    };
    let mut sorted = declared.clone();
    sorted.sort();
    for container in containers(pod) {
        for reference in volume_references(cx, container) {
            let Some(name) = reference.as_str() else { continue };
            if sorted.binary_search(&name).is_err() {
                let suggestions = declared.iter().copied().take(MAX_SUGGESTED_VOLUMES);
                cx.reference(reference, suggestions, "volume");
            }
        }
    }
}

/// The names of the Pod's volumes, and of the claim templates that a StatefulSet adds to them.
///
/// `None` if one of the names is absent or has an error, because that volume may be the one that a container means.
fn declared_volumes<'a>(cx: &Context<'a>, pod: Node<'a>) -> Option<Vec<&'a str>> {
    let mut names = Vec::new();
    if let Some(volumes) = pod.get("volumes") {
        names = valid_names(cx, volumes, "name")?;
    }
    if let Some(stateful_set) = cx.enclosing("StatefulSetSpec")
        && let Some(templates) = stateful_set.get("volumeClaimTemplates")
    {
        names.append(&mut valid_names(cx, templates, "metadata.name")?);
    }
    Some(names)
}

/// The string at `path` in each of the `items`. `None` unless they are a list, and each has a name without an error.
fn valid_names<'a>(cx: &Context<'a>, items: Node<'a>, path: &str) -> Option<Vec<&'a str>> {
    if items.value() != Value::List {
        return None;
    }
    let mut names = Vec::new();
    for item in items.items() {
        let name = item.at(path)?;
        if name.is_empty() || !cx.is_error_free(name) {
            return None;
        }
        names.extend(name.as_str());
    }
    Some(names)
}

/// The values with which a container names volumes.
fn volume_references<'a>(cx: &Context, container: Node<'a>) -> Vec<Node<'a>> {
    let mounts_and_devices = items_at(container, "volumeMounts").chain(items_at(container, "volumeDevices"));
    let mut references: Vec<Node> = mounts_and_devices.filter_map(|item| item.get("name")).collect();
    if cx.since(35) {
        let variables = items_at(container, "env");
        references.extend(variables.filter_map(|variable| variable.at("valueFrom.fileKeyRef.volumeName")));
    }
    references
}

pub(super) static CASES: &[Case] = &[
    bad(MOUNT, "name: w"),
    bad(MOUNT.at("/spec"), "volumes: {name: v}").reported_as(RuleCode::WrongType),
    lacks(MOUNT.at("/spec"), "volumes: [{emptyDir: {}}]"),
    good(
        STATEFUL_SET,
        "template: {spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}]}}, \
        volumeClaimTemplates: [{metadata: {name: v}, \
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]",
    ),
];
