use super::MOUNT;
use super::spec::{claim_templates, containers};
use crate::rules::prelude::*;
use crate::rules::workload::frames::STATEFUL_SET;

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

pub(super) static HOOKS: &[Hook] = &[on("PodSpec", |cx, pod| {
    let claims = claim_templates(cx).map(|claim| claim.at("metadata.name"));
    let declared = items_at(pod, "volumes").map(|volume| volume.get("name")).chain(claims);
    let lists = [
        pod.get("volumes"),
        cx.enclosing("StatefulSetSpec")
            .and_then(|set| set.get("volumeClaimTemplates")),
    ];
    // A volume whose name is absent or at fault may well be the one that is meant.
    if lists.iter().flatten().any(|list| list.value() != Value::List)
        || declared
            .clone()
            .any(|name| name.is_none_or(|name| name.is_empty() || !cx.is_error_free(name)))
    {
        return;
    }
    let names: Vec<_> = declared.flatten().filter_map(Node::as_str).collect();
    let mut sorted = names.clone();
    sorted.sort_by_key(|&name| name);
    for container in containers(pod) {
        let uses = items_at(container, "volumeMounts").chain(items_at(container, "volumeDevices"));
        let files = items_at(container, "env").filter(|_| cx.since(35));
        let files: Vec<_> = files
            .filter_map(|variable| variable.at("valueFrom.fileKeyRef.volumeName"))
            .collect();
        for name in uses.filter_map(|mount| mount.get("name")).chain(files) {
            if name.as_str().is_some_and(|name| sorted.binary_search(&name).is_err()) {
                cx.reference(name, names.iter().copied().take(64), "volume");
            }
        }
    }
})];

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
