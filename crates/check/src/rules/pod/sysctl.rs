use super::spec::pod;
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

pub(super) static HOOKS: &[Hook] = &[
    on("PodSecurityContext.sysctls", |cx, all| {
        cx.unique_in(all, "name", "sysctl")
    }),
    on("Sysctl.name", |cx, node| {
        cx.format(node, kernel_name);
        let name = node.as_str().unwrap_or_default().replace('/', ".");
        let shared = match name.strip_prefix("kernel.") {
            Some("sem" | "shmall" | "shmmax" | "shmmni" | "shm_rmid_forced" | "msgmax" | "msgmnb" | "msgmni") => {
                "hostIPC"
            }
            _ if name.starts_with("fs.mqueue.") => "hostIPC",
            _ if name.starts_with("net.") => "hostNetwork",
            _ => return,
        };
        if cx.since(29) && is_true(pod(cx), shared) {
            cx.say(
                node,
                format!(
                    "{} would change the node, because the Pod has `{shared}`.",
                    backticked(&name)
                ),
            );
        }
    }),
];

fn kernel_name(name: &str) -> formats::Verdict {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '.' | '/');
    formats::made_of(name, is_allowed, "lower-case letters, digits, `-`, `_`, `.` and `/`")?;
    let is_tidy = name
        .split(['.', '/'])
        .all(|part| part.starts_with(is_plain) && part.ends_with(is_plain));
    formats::demand(is_tidy, "must have a letter or digit at both ends of each part")?;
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
