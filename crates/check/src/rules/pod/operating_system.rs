use super::spec::enclosing_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::WrongOs,
    severity: Severity::Error,
    explanation: "The field has no meaning on the operating system that the Pod names in `os`.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  os: {name: windows}
  securityContext:
    runAsUser: 1000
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
  os: {name: windows}
  securityContext:
    windowsOptions: {runAsUserName: ContainerUser}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct UnsupportedOn {
    os: &'static str,
}

impl Violation for UnsupportedOn {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} cannot be set in a Pod whose `os` is `{}`.", self.os)
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "PodSpec.hostUsers PodSpec.shareProcessNamespace PodSpec.resources PodSecurityContext.appArmorProfile \
        PodSecurityContext.seLinuxOptions PodSecurityContext.seLinuxChangePolicy PodSecurityContext.seccompProfile \
        PodSecurityContext.fsGroup PodSecurityContext.fsGroupChangePolicy PodSecurityContext.runAsUser \
        PodSecurityContext.runAsGroup PodSecurityContext.supplementalGroups \
        PodSecurityContext.supplementalGroupsPolicy SecurityContext.appArmorProfile SecurityContext.seLinuxOptions \
        SecurityContext.seccompProfile SecurityContext.capabilities SecurityContext.readOnlyRootFilesystem \
        SecurityContext.privileged SecurityContext.allowPrivilegeEscalation SecurityContext.procMount \
        SecurityContext.runAsUser SecurityContext.runAsGroup",
        check_linux_only,
    ),
    on(
        "PodSpec.hostPID PodSpec.hostIPC PodSecurityContext.sysctls",
        check_linux_only_unless_zero,
    ),
    on(
        "PodSecurityContext.windowsOptions SecurityContext.windowsOptions",
        check_windows_only,
    ),
];

fn check_linux_only<'a>(cx: &mut Context<'a>, value: Node<'a>) {
    exclude_on(cx, value, "windows");
}

/// For the fields in which the server cannot tell `false` or `[]` from no value.
fn check_linux_only_unless_zero<'a>(cx: &mut Context<'a>, value: Node<'a>) {
    let is_zero = value.as_bool() == Some(false) || value.is_empty();
    if !is_zero {
        check_linux_only(cx, value);
    }
}

fn check_windows_only<'a>(cx: &mut Context<'a>, value: Node<'a>) {
    exclude_on(cx, value, "linux");
}

fn exclude_on<'a>(cx: &mut Context<'a>, value: Node<'a>, os: &'static str) {
    if cx.since(24) && string_at(enclosing_pod(cx), "os.name") == os {
        cx.exclude(value, UnsupportedOn { os });
    }
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "os: {name: linux}, securityContext: {windowsOptions: {}}").since(24),
    bad(POD, "os: {name: windows}, hostPID: true").since(24),
    good(
        POD,
        "os: {name: windows}, hostPID: false, securityContext: {runAsNonRoot: true}",
    )
    .since(24),
];
