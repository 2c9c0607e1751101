use super::spec::enclosing_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSecurityContext,
    severity: Severity::Error,
    explanation: "A security context contradicts itself, or has a user or group ID outside 0 to 2147483647.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    securityContext:
      privileged: true
      allowPrivilegeEscalation: false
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
    securityContext:
      allowPrivilegeEscalation: false
",
};

#[derive(Hash)]
enum Fault {
    NoEscalationButPrivileged,
    UnmaskedWithHostUsers,
    MountOptionDisabled,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::NoEscalationButPrivileged => {
                format!("{subject} cannot be `false` with `privileged: true` or `CAP_SYS_ADMIN`.")
            }
            Self::UnmaskedWithHostUsers => {
                format!("{subject} can be `Unmasked` only in a Pod with `hostUsers: false`.")
            }
            Self::MountOptionDisabled => {
                format!("{subject} can be `MountOption` only from Kubernetes 1.37, or with the gate `SELinuxMount`.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "SecurityContext.runAsUser SecurityContext.runAsGroup PodSecurityContext.runAsUser \
        PodSecurityContext.runAsGroup PodSecurityContext.fsGroup PodSecurityContext.supplementalGroups[]",
        |cx, id| cx.range(id, 0..=i32::MAX.into()),
    ),
    on("SecurityContext.allowPrivilegeEscalation", check_privilege_escalation),
    on("SecurityContext.procMount", check_proc_mount),
    on("PodSecurityContext.seLinuxChangePolicy", check_se_linux_change_policy),
];

fn check_privilege_escalation<'a>(cx: &mut Context<'a>, allowed: Node<'a>) {
    if allowed.as_bool() != Some(false) {
        return;
    }
    let security_context = cx.owner();
    let privileged = non_zero_at(security_context, "privileged");
    let mut capabilities = items_at(security_context, "capabilities.add");
    let sys_admin = capabilities.find(|capability| capability.as_str() == Some("CAP_SYS_ADMIN"));
    if let Some(grant) = privileged.or(sys_admin) {
        let finding = cx.finding(allowed, Fault::NoEscalationButPrivileged);
        cx.push(finding.label(grant.primary_span(), "this grants every privilege"));
    }
}

fn check_proc_mount<'a>(cx: &mut Context<'a>, proc_mount: Node<'a>) {
    let host_users = enclosing_pod(cx).get("hostUsers").and_then(Node::as_bool);
    if proc_mount.as_str() == Some("Unmasked") && host_users != Some(false) {
        cx.report(proc_mount, Fault::UnmaskedWithHostUsers);
    }
}

fn check_se_linux_change_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    if policy.as_str() == Some("MountOption") && !cx.since(37) {
        cx.report(policy, Fault::MountOptionDisabled);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "securityContext: {supplementalGroups: [0, -1]}"),
    bad(CONTAINER, "securityContext: {runAsUser: 2147483648}"),
    bad(
        CONTAINER,
        "securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}",
    ),
    good(
        CONTAINER,
        "securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [SYS_ADMIN]}}",
    ),
    bad(CONTAINER, "securityContext: {procMount: Unmasked}").since(33),
    bad(POD, "securityContext: {seLinuxChangePolicy: MountOption}")
        .since(33)
        .until(36),
];
