use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidReference,
    severity: Severity::Error,
    explanation: "A Pod refers to another object, or to a key in it, by a name that no such object or key could \
        have.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  serviceAccountName: Web_Runner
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
  serviceAccountName: web-runner
  containers:
  - name: web
    image: nginx:1.27
",
};

pub(super) static HOOKS: &[Hook] = &[
    on(
        "PodSpec.serviceAccountName PodSpec.nodeName PodSpec.priorityClassName PodSpec.runtimeClassName",
        |cx, name| _ = cx.format(name, formats::dns_subdomain),
    ),
    on("PodSpec.serviceAccount", check_deprecated_service_account),
    on(
        "ConfigMapKeySelector SecretKeySelector CSIVolumeSource.nodePublishSecretRef",
        check_object_reference,
    ),
    on("ConfigMapKeySelector.key SecretKeySelector.key", |cx, key| {
        _ = cx.format(key, formats::data_key)
    }),
    on("ConfigMapEnvSource SecretEnvSource", check_env_source),
    on(
        "ConfigMapVolumeSource ConfigMapProjection SecretProjection CinderVolumeSource.secretRef \
        StorageOSVolumeSource.secretRef",
        |cx, source| _ = cx.require(source, "name", &[]),
    ),
    on("SecretVolumeSource", |cx, source| {
        _ = cx.require(source, "secretName", &[])
    }),
];

/// The server reads `serviceAccount` only if there is no `serviceAccountName`.
fn check_deprecated_service_account<'a>(cx: &mut Context<'a>, name: Node<'a>) {
    if non_zero_at(cx.owner(), "serviceAccountName").is_none() {
        cx.format(name, formats::dns_subdomain);
    }
}

fn check_object_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    let name = cx.require(reference, "name", &[]);
    cx.format(name, formats::dns_subdomain);
}

/// The server validates this name as a prefix, so it may end in a dash.
fn check_env_source<'a>(cx: &mut Context<'a>, source: Node<'a>) {
    let name = cx.require(source, "name", &[]);
    cx.format(name, |name| formats::name_prefix(name, formats::dns_subdomain));
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "runtimeClassName: ''"),
    bad(POD, "serviceAccount: A"),
    good(
        POD,
        "serviceAccount: A, serviceAccountName: a, imagePullSecrets: [{name: Any_Thing}]",
    ),
    bad(CONTAINER, "envFrom: [{secretRef: {name: My_Secret}}]"),
    good(CONTAINER, "envFrom: [{secretRef: {name: mine-}}]"),
    lacks(CONTAINER, "envFrom: [{configMapRef: {}}]"),
    bad(
        CONTAINER,
        "env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: a/b}}}]",
    ),
    lacks(CONTAINER, "env: [{name: A, valueFrom: {configMapKeyRef: {key: k}}}]"),
    lacks(POD, "volumes: [{name: v, secret: {}}]"),
    good(POD, "volumes: [{name: v, configMap: {name: Any_Thing}}]"),
];
