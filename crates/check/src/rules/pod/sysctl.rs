use super::spec::enclosing_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSysctl,
    severity: Severity::Error,
    explanation: "Each sysctl is set once, by its kernel name, and not in a namespace that the Pod shares with the \
        node.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostNetwork: true
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: \"1024\"}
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
  securityContext:
    sysctls:
    - {name: net.core.somaxconn, value: \"1024\"}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct ChangesNode {
    sysctl: String,
    host_field: &'static str,
}

impl Violation for ChangesNode {
    fn message(&self, _subject: Subject) -> String {
        let Self { sysctl, host_field } = self;
        format!(
            "{} would change the node, because the Pod has `{host_field}`.",
            backticked(sysctl)
        )
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodSecurityContext.sysctls", |cx, sysctls| {
        cx.unique_in(sysctls, "name", "sysctl")
    }),
    on("Sysctl.name", check_name),
];

fn check_name<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    cx.format(name, sysctl_name);
    let sysctl = name.as_str().unwrap_or_default().replace('/', ".");
    if cx.since(29)
        && let Some(host_field) = host_namespace_field(&sysctl)
        && is_true(enclosing_pod(cx), host_field)
    {
        cx.report(name, ChangesNode { sysctl, host_field });
    }
}

/// The field with which a Pod shares the kernel namespace of this sysctl with the node.
fn host_namespace_field(sysctl: &str) -> Option<&'static str> {
    let is_system_v_ipc = matches!(
        sysctl.strip_prefix("kernel."),
        Some("sem" | "shmall" | "shmmax" | "shmmni" | "shm_rmid_forced" | "msgmax" | "msgmnb" | "msgmni")
    );
    if is_system_v_ipc || sysctl.starts_with("fs.mqueue.") {
        Some("hostIPC")
    } else if sysctl.starts_with("net.") {
        Some("hostNetwork")
    } else {
        None
    }
}

fn sysctl_name(name: &str) -> formats::FormatResult {
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.' | '/');
    formats::made_of(name, is_allowed, "lower-case letters, digits, `-`, `_`, `.` and `/`")?;
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    for part in name.split(['.', '/']) {
        formats::demand(
            part.starts_with(is_alphanumeric) && part.ends_with(is_alphanumeric),
            "must have a letter or digit at both ends of each part",
        )?;
    }
    formats::at_most(name, 253)
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "securityContext: {sysctls: [{name: net.core.somaxconn=1024}]}"),
    bad(POD, "securityContext: {sysctls: [{name: a.b}, {name: a.b}]}"),
    bad(
        POD,
        "hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax}]}",
    )
    .since(29),
    good(
        POD,
        "hostNetwork: true, securityContext: {sysctls: [{name: kernel.shmmax}]}",
    ),
];
