use super::spec::containers;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::HostNamespaceConflict,
    severity: Severity::Error,
    explanation: "A Pod cannot both share a namespace with the node and have one of its own.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostPID: true
  shareProcessNamespace: true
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
  shareProcessNamespace: true
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.shareProcessNamespace", |cx, shared| {
        if shared.as_bool() == Some(true) && is_true(cx.owner(), "hostPID") {
            cx.exclude_interim(shared, "cannot be used together with `hostPID`");
        }
    }),
    on("PodSpec.hostUsers", |cx, host_users| {
        if host_users.as_bool() == Some(true) {
            return;
        }
        let pod = cx.owner();
        let devices = containers(pod)
            .map(|container| non_zero_at(container, "volumeDevices"))
            .filter(|_| cx.since(34));
        let shared = ["hostNetwork", "hostPID", "hostIPC"].map(|field| non_zero_at(pod, field));
        for field in shared.into_iter().chain(devices).collect::<Vec<_>>() {
            cx.exclude_interim(field, "cannot be used together with `hostUsers: false`");
        }
    }),
];

pub(super) static CASES: &[Case] = &[
    bad(POD, "hostUsers: false, hostIPC: true").since(33),
    good(
        POD,
        "hostUsers: true, hostIPC: true, hostPID: true, shareProcessNamespace: false",
    )
    .since(33),
];
