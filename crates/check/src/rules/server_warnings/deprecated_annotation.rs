use super::{CLAIM, OBJECT, SERVICE, VOLUME};
use crate::rules::network::INGRESS;
use crate::rules::pod::annotation::{APP_ARMOR_PREFIX, SECCOMP_PREFIX};
use crate::rules::pod::spec::{containers, is_pod};
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::DEPLOYMENT;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::DeprecatedAnnotation,
    severity: Severity::Warning,
    explanation: "Kubernetes has deprecated this annotation, or has stopped reading it. Most have become \
        fields.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    scheduler.alpha.kubernetes.io/critical-pod: \"\"
spec:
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
  priorityClassName: system-cluster-critical
  containers:
  - name: web
    image: nginx:1.27
",
};

struct Annotation {
    /// The kind on which it is deprecated. `Pod` stands for Pod templates too.
    kind: &'static str,
    key: &'static str,
    warned_since: u8,
    predicate: &'static str,
    /// A field whose presence shows that the annotation is only kept for older readers.
    excused_by: Option<&'static str>,
}

const fn annotation(kind: &'static str, key: &'static str, warned_since: u8, predicate: &'static str) -> Annotation {
    Annotation {
        kind,
        key,
        warned_since,
        predicate,
        excused_by: None,
    }
}

const USE_SYSCTLS: &str = "does nothing. Use `securityContext.sysctls`.";
const USE_SECCOMP: &str = "does nothing from Kubernetes 1.27 on. Use `securityContext.seccompProfile`.";
const USE_APP_ARMOR: &str = "is deprecated. Use `securityContext.appArmorProfile`.";
const USE_STORAGE_CLASS: &str = "is deprecated. Use `spec.storageClassName`.";
const STORAGE_CLASS: &str = "volume.beta.kubernetes.io/storage-class";

const ANNOTATIONS: &[Annotation] = &[
    annotation(
        "Pod",
        "scheduler.alpha.kubernetes.io/critical-pod",
        22,
        "does nothing. Use `priorityClassName`.",
    ),
    annotation("Pod", "security.alpha.kubernetes.io/sysctls", 22, USE_SYSCTLS),
    annotation("Pod", "security.alpha.kubernetes.io/unsafe-sysctls", 22, USE_SYSCTLS),
    annotation("PersistentVolumeClaim", STORAGE_CLASS, 28, USE_STORAGE_CLASS),
    annotation("PersistentVolume", STORAGE_CLASS, 28, USE_STORAGE_CLASS),
    annotation(
        "PersistentVolume",
        "volume.beta.kubernetes.io/mount-options",
        31,
        "is deprecated. Use `spec.mountOptions`.",
    ),
    annotation(
        "Service",
        "service.kubernetes.io/topology-aware-hints",
        27,
        "is deprecated. Use `service.kubernetes.io/topology-mode`.",
    ),
    annotation(
        "ServiceAccount",
        "kubernetes.io/enforce-mountable-secrets",
        32,
        "is deprecated. Keep the Secrets in a namespace of their own.",
    ),
    Annotation {
        excused_by: Some("spec.ingressClassName"),
        ..annotation(
            "Ingress",
            "kubernetes.io/ingress.class",
            27,
            "is deprecated. Use `spec.ingressClassName`.",
        )
    },
];

pub(super) static HOOKS: &[Hook] = &[
    on("*", |cx, object| check_listed(cx, object, cx.kind_name())),
    on("PodTemplateSpec", |cx, template| check_listed(cx, template, "Pod")),
    on("Pod PodTemplateSpec", check_profiles),
];

fn check_listed<'a>(cx: &mut Context<'a>, object: Node<'a>, kind: &str) {
    let Some(annotations) = object.at("metadata.annotations") else {
        return;
    };
    // An error there may be about just these annotations.
    if !cx.is_error_free(annotations) {
        return;
    }
    for listed in ANNOTATIONS.iter().filter(|listed| listed.kind == kind) {
        if listed.excused_by.and_then(|field| object.at(field)).is_none() {
            let value = annotations.entry(listed.key).map(|entry| entry.value);
            cx.warn_of_field(value, listed.warned_since, listed.predicate);
        }
    }
}

/// The annotations for seccomp and AppArmor pass beside the fields that have replaced them.
fn check_profiles<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    const SECCOMP: &str = "securityContext.seccompProfile";
    const APP_ARMOR: &str = "securityContext.appArmorProfile";
    let Some(pod) = object.get("spec") else { return };
    // Until 1.27 the server copied a Pod's annotations to its fields.
    let seccomp_since = if is_pod(cx) { 27 } else { 22 };
    let is_windows_pod = is_pod(cx) && string_at(pod, "os.name") == "windows";

    for annotation in entries_at(object, "metadata.annotations") {
        let key = annotation.name();
        let names_container_without = |prefix: &str, field: &str| {
            let name = key.strip_prefix(prefix);
            let container =
                name.and_then(|name| containers(pod).find(|&container| string_at(container, "name") == name));
            container.is_some_and(|container| container.at(field).is_none())
        };
        let names_pod_without_seccomp = key == "seccomp.security.alpha.kubernetes.io/pod" && pod.at(SECCOMP).is_none();
        if names_pod_without_seccomp || names_container_without(SECCOMP_PREFIX, SECCOMP) {
            cx.warn_of_field(Some(annotation.value), seccomp_since, USE_SECCOMP);
        }
        if names_container_without(APP_ARMOR_PREFIX, APP_ARMOR) && pod.at(APP_ARMOR).is_none() && !is_windows_pod {
            cx.warn_of_field(Some(annotation.value), 30, USE_APP_ARMOR);
        }
    }
}

const POD_METADATA: Fixture = POD.at("/metadata");
const TEMPLATE: Fixture = DEPLOYMENT.at("/spec/template");

pub(super) static CASES: &[Case] = &[
    bad(
        TEMPLATE,
        "metadata: {annotations: {security.alpha.kubernetes.io/sysctls: a=1}}",
    )
    .since(22),
    good(
        DEPLOYMENT.at("/metadata"),
        "annotations: {scheduler.alpha.kubernetes.io/critical-pod: ''}",
    ),
    bad(
        TEMPLATE,
        "metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}",
    )
    .since(22),
    good(
        TEMPLATE,
        "metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}, \
        spec: {securityContext: {seccompProfile: {type: Unconfined}}}",
    ),
    good(
        POD_METADATA,
        "annotations: {container.seccomp.security.alpha.kubernetes.io/c: unconfined}",
    )
    .until(26),
    bad(
        POD_METADATA,
        "annotations: {container.seccomp.security.alpha.kubernetes.io/c: unconfined}",
    )
    .since(27),
    good(
        POD_METADATA,
        "annotations: {container.seccomp.security.alpha.kubernetes.io/other: unconfined}",
    ),
    good(
        POD_METADATA,
        "annotations: {container.apparmor.security.beta.kubernetes.io/c: unconfined}",
    )
    .until(29),
    bad(
        POD_METADATA,
        "annotations: {container.apparmor.security.beta.kubernetes.io/c: unconfined}",
    )
    .since(30),
    bad(
        CLAIM.at("/metadata"),
        "annotations: {volume.beta.kubernetes.io/storage-class: a}",
    )
    .since(28),
    bad(
        VOLUME.at("/metadata"),
        "annotations: {volume.beta.kubernetes.io/mount-options: ro}",
    )
    .since(31),
    bad(
        SERVICE.at("/metadata"),
        "annotations: {service.kubernetes.io/topology-aware-hints: auto}",
    )
    .since(27),
    bad(
        OBJECT,
        "kind: ServiceAccount, metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: 'true'}}",
    )
    .since(32),
    bad(INGRESS.at("/metadata"), "annotations: {kubernetes.io/ingress.class: a}").since(27),
    good(INGRESS.at("/metadata"), "annotations: {kubernetes.io/ingress.class: a}").until(26),
    good(
        INGRESS.at(""),
        "metadata: {annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: a}",
    )
    .since(27),
];
