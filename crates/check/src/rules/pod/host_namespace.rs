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

#[derive(Hash)]
enum Fault {
    WithHostPid,
    WithOwnUserNamespace,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::WithHostPid => format!("{subject} cannot be used together with `hostPID`."),
            Self::WithOwnUserNamespace => format!("{subject} cannot be used together with `hostUsers: false`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.shareProcessNamespace", check_shared_processes),
    on("PodSpec.hostUsers", check_host_users),
];

fn check_shared_processes<'a>(cx: &mut Context<'a>, shared: Node<'a>) {
    if shared.as_bool() == Some(true) && is_true(cx.owner(), "hostPID") {
        cx.exclude(shared, Fault::WithHostPid);
    }
}

fn check_host_users<'a>(cx: &mut Context<'a>, host_users: Node<'a>) {
    if host_users.as_bool() == Some(true) {
        return;
    }
    let pod = cx.owner();
    for field in ["hostNetwork", "hostPID", "hostIPC"] {
        cx.exclude(non_zero_at(pod, field), Fault::WithOwnUserNamespace);
    }
    if cx.since(34) {
        for container in containers(pod) {
            cx.exclude(non_zero_at(container, "volumeDevices"), Fault::WithOwnUserNamespace);
        }
    }
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "hostUsers: false, hostIPC: true").since(33),
    good(
        POD,
        "hostUsers: true, hostIPC: true, hostPID: true, shareProcessNamespace: false",
    )
    .since(33),
];
