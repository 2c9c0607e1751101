use crate::hooks::disabled_before;
use crate::rules::prelude::*;
use crate::wording::subject;

pub(super) static RULE: Rule = Rule {
    code: "disabled-field",
    severity: Severity::Warning,
    explanation: "The chosen Kubernetes version knows this field, but its feature gate is off by default, so the \
        server silently drops it.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostnameOverride: web.example.com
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
  hostname: web
  containers:
  - name: web
    image: nginx:1.27
",
};

/// No supported release has the gate on by default.
const NEVER: u8 = u8::MAX;

pub(super) static HOOKS: &[Hook] = &[
    gate::<22>(
        "JobSpec.completionMode JobSpec.suspend PodAffinityTerm.namespaceSelector RollingUpdateDaemonSet.maxSurge",
    ),
    gate::<23>("PodSpec.ephemeralContainers StatefulSetSpec.minReadySeconds"),
    gate::<24>("PodSpec.os Probe.grpc"),
    gate::<25>("CronJobSpec.timeZone Probe.terminationGracePeriodSeconds"),
    gate::<26>(
        "JobSpec.podFailurePolicy TopologySpreadConstraint.nodeAffinityPolicy TopologySpreadConstraint.nodeTaintsPolicy",
    ),
    gate::<27>(
        "PodSpec.schedulingGates StatefulSetSpec.ordinals StatefulSetSpec.persistentVolumeClaimRetentionPolicy \
        TopologySpreadConstraint.matchLabelKeys TopologySpreadConstraint.minDomains",
    ),
    gate::<29>(
        "Container.restartPolicy JobSpec.backoffLimitPerIndex JobSpec.maxFailedIndexes JobSpec.podReplacementPolicy",
    ),
    gate::<30>("LifecycleHandler.sleep"),
    gate::<31>(
        "JobSpec.successPolicy PodAffinityTerm.matchLabelKeys PodAffinityTerm.mismatchLabelKeys \
        VolumeMount.recursiveReadOnly",
    ),
    gate::<32>("JobSpec.managedBy"),
    gate::<33>(
        "Container.resizePolicy PodSecurityContext.seLinuxChangePolicy PodSecurityContext.supplementalGroupsPolicy \
        PodSpec.hostUsers SecurityContext.procMount",
    ),
    gate::<34>("PodSpec.resourceClaims PodSpec.resources ResourceRequirements.claims"),
    gate::<35>("Container.restartPolicyRules EnvVarSource.fileKeyRef PodSpec.hostnameOverride Volume.image"),
    gate::<37>(
        "RollingUpdateStatefulSetStrategy.maxUnavailable VolumeProjection.clusterTrustBundle \
        VolumeProjection.podCertificate",
    ),
    gate::<NEVER>(
        "EmptyDirVolumeSource.mode GRPCAction.mode HTTPGetAction.protocol JobSpec.scheduling Lifecycle.stopSignal \
        PodSpec.evictionResponders PodSpec.schedulingGroup PodSpec.workloadRef VolumeMount.bindMountOptions",
    ),
];

/// Fields whose gate is on by default from 1.`MINOR`.
const fn gate<const MINOR: u8>(fields: &'static str) -> Hook {
    disabled_before(MINOR, fields, |cx, value| warn(cx, value, MINOR))
}

pub(crate) fn warn<'a>(cx: &mut Context<'a>, value: Node<'a>, minor: u8) {
    // Nothing is lost with a value that asks for what happens anyway.
    if value.is_empty() || value.as_str() == Some("Default") || !cx.is_sound(value) {
        return;
    }
    let later = if minor == NEVER { String::new() } else { format!(". It is on by default from 1.{minor}") };
    let (field, version) = (subject(value), cx.schema.version);
    let message = format!("{field} is dropped by Kubernetes {version}, unless its feature gate is on{later}.");
    cx.report(RULE.finding(value.key().unwrap_or(value).span(), message));
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "hostUsers: false, hostPID: true").since(25).until(32),
    good(POD, "hostUsers: false").since(33),
    bad(POD, "volumes: [{name: v, image: {pullPolicy: sometimes}}]").since(31).until(34),
    good(CONTAINER, "securityContext: {procMount: Default}").until(32),
];
