use super::spec::pod;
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

pub(super) static HOOKS: &[Hook] = &[
    on(
        "SecurityContext.runAsUser SecurityContext.runAsGroup PodSecurityContext.runAsUser \
        PodSecurityContext.runAsGroup PodSecurityContext.fsGroup PodSecurityContext.supplementalGroups[]",
        |cx, id| cx.range(id, 0..=i32::MAX.into()),
    ),
    on("SecurityContext.allowPrivilegeEscalation", |cx, allowed| {
        let context = cx.owner();
        let admin =
            items_at(context, "capabilities.add").find(|capability| capability.as_str() == Some("CAP_SYS_ADMIN"));
        if let Some(power) = non_zero_at(context, "privileged")
            .or(admin)
            .filter(|_| allowed.as_bool() == Some(false))
        {
            let finding = cx.fault(allowed, "cannot be `false` with `privileged: true` or `CAP_SYS_ADMIN`");
            cx.push(finding.label(power.headline(), "this grants every privilege"));
        }
    }),
    on("SecurityContext.procMount", |cx, mount| {
        if mount.as_str() == Some("Unmasked") && pod(cx).get("hostUsers").and_then(Node::as_bool) != Some(false) {
            cx.refuse(mount, "can be `Unmasked` only in a Pod with `hostUsers: false`");
        }
    }),
    on("PodSecurityContext.seLinuxChangePolicy", |cx, policy| {
        if policy.as_str() == Some("MountOption") && !cx.since(37) {
            cx.refuse(
                policy,
                "can be `MountOption` only from Kubernetes 1.37, or with the gate `SELinuxMount`",
            );
        }
    }),
];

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
