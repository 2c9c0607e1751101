use manifix_yaml::Entry;

use super::spec::{containers, is_pod};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidPodAnnotation,
    severity: Severity::Error,
    explanation: "The server reads some annotations of a Pod itself: seccomp and AppArmor profiles, the deletion \
        cost, and the mark of a mirror Pod. They must be well-formed, and agree with the spec.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations:
    container.apparmor.security.beta.kubernetes.io/app: runtime/default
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
  securityContext:
    appArmorProfile: {type: RuntimeDefault}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault<'a> {
    MirrorWithoutNode,
    UnknownContainer { name: &'a str },
    ProfilesDiffer,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        match self {
            Self::MirrorWithoutNode => "A mirror Pod needs a `nodeName`.".into(),
            Self::UnknownContainer { name } => format!("The Pod has no container named {}.", backticked(name)),
            Self::ProfilesDiffer => "This annotation and the security context name different profiles.".into(),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("Pod PodTemplateSpec", check_annotations)];

// Each of these is followed by the name of a container.
pub(crate) const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
pub(crate) const SECCOMP_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";

fn check_annotations<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    let Some(pod) = object.get("spec") else { return };
    for annotation in entries_at(object, "metadata.annotations") {
        let Entry { key, value } = annotation;
        match annotation.name() {
            "kubernetes.io/config.mirror" if non_zero_at(pod, "nodeName").is_none() => {
                cx.report(key, Fault::MirrorWithoutNode);
            }
            "controller.kubernetes.io/pod-deletion-cost" if cx.since(22) => _ = cx.format(value, deletion_cost),
            "scheduler.alpha.kubernetes.io/tolerations" => _ = cx.format(value, json_list),
            "seccomp.security.alpha.kubernetes.io/pod" => check_seccomp(cx, value, Some(pod)),
            other if let Some(name) = other.strip_prefix(SECCOMP_PREFIX) => {
                check_seccomp(cx, value, find_container(pod, name));
            }
            other if let Some(name) = other.strip_prefix(APP_ARMOR_PREFIX) => match find_container(pod, name) {
                Some(container) => check_app_armor(cx, value, container, pod),
                None if cx.is_error_free(pod) => cx.report(key, Fault::UnknownContainer { name }),
                None => {}
            },
            _ => {}
        }
    }
}

fn find_container<'a>(pod: Node<'a>, name: &str) -> Option<Node<'a>> {
    containers(pod).find(|&container| string_at(container, "name") == name)
}

/// `target` is the Pod spec or the container that the annotation is about, if there is one.
fn check_seccomp<'a>(cx: &mut Context<'a>, value: Node<'a>, target: Option<Node<'a>>) {
    cx.format(value, seccomp_profile_name);
    if let Some(profile) = target.and_then(|target| target.at("securityContext.seccompProfile")) {
        check_same_profile(cx, value, profile);
    }
}

fn check_app_armor<'a>(cx: &mut Context<'a>, value: Node<'a>, container: Node<'a>, pod: Node<'a>) {
    const FIELD: &str = "securityContext.appArmorProfile";
    if !value.is_empty() {
        cx.format(value, profile_name);
    }
    let profile = match container.at(FIELD) {
        // In a Pod, the server copies the annotation to the container's field, which overrides the Pod's.
        None if !is_pod(cx) => pod.at(FIELD),
        own => own,
    };
    if let Some(profile) = profile {
        check_same_profile(cx, value, profile);
    }
}

/// The annotation's `value` must name the same profile as the security context does.
fn check_same_profile<'a>(cx: &mut Context<'a>, value: Node<'a>, profile: Node<'a>) {
    let Some(written) = value.as_str() else { return };
    if !cx.is_error_free(profile) {
        return;
    }
    let is_same = match string_at(profile, "type") {
        "RuntimeDefault" => matches!(written, "runtime/default" | "docker/default"),
        "Unconfined" => written == "unconfined",
        _ => written.strip_prefix("localhost/") == Some(string_at(profile, "localhostProfile")),
    };
    if !is_same {
        let finding = cx.finding(value, Fault::ProfilesDiffer);
        cx.push(finding.label(profile.primary_span(), "the other profile"));
    }
}

fn deletion_cost(text: &str) -> formats::FormatResult {
    let is_canonical = text == "0" || !text.starts_with(['+', '0']);
    formats::demand(
        is_canonical && text.parse::<i32>().is_ok(),
        "must be a 32-bit whole number",
    )
}

fn json_list(text: &str) -> formats::FormatResult {
    let is_list = formats::is_json_or_null(text, '[');
    formats::demand(text.is_empty() || is_list, "must be a JSON list")
}

fn profile_name(text: &str) -> formats::FormatResult {
    let is_valid = matches!(text, "runtime/default" | "unconfined") || text.starts_with("localhost/");
    formats::demand(
        is_valid,
        "must be `runtime/default`, `unconfined`, or `localhost/` and a name",
    )
}

fn seccomp_profile_name(text: &str) -> formats::FormatResult {
    match text.strip_prefix("localhost/") {
        Some(path) => formats::descending_path(path),
        None if text == "docker/default" => Ok(()),
        None => profile_name(text),
    }
}

const METADATA: Fixture = POD.at("/metadata");

pub(super) static CASES: &[Case] = &[
    bad(
        METADATA,
        "annotations: {seccomp.security.alpha.kubernetes.io/pod: docker/default}",
    )
    .reported_as(RuleCode::DeprecatedAnnotation)
    .since(27),
    bad(
        METADATA,
        "annotations: {seccomp.security.alpha.kubernetes.io/pod: RuntimeDefault}",
    ),
    bad(
        METADATA,
        "annotations: {container.apparmor.security.beta.kubernetes.io/c: mine}",
    ),
    bad(
        METADATA,
        "annotations: {controller.kubernetes.io/pod-deletion-cost: '+1'}",
    )
    .since(22),
    bad(METADATA, "annotations: {kubernetes.io/config.mirror: a}"),
    bad(
        POD.at(""),
        "metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}, \
        spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}",
    ),
];
