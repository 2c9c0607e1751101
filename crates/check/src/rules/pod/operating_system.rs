use super::spec::pod;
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
        |cx, field| not_on(cx, field, "windows"),
    ),
    on(
        "PodSpec.hostPID PodSpec.hostIPC PodSecurityContext.sysctls",
        |cx, field| {
            if field.as_bool().unwrap_or(!field.is_empty()) {
                not_on(cx, field, "windows");
            }
        },
    ),
    on(
        "PodSecurityContext.windowsOptions SecurityContext.windowsOptions",
        |cx, field| not_on(cx, field, "linux"),
    ),
];

fn not_on<'a>(cx: &mut Context<'a>, field: Node<'a>, system: &str) {
    if cx.since(24) && string_at(pod(cx), "os.name") == system {
        cx.exclude_interim(field, &format!("cannot be set in a Pod whose `os` is `{system}`"));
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
