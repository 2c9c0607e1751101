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
  annotations:
    container.apparmor.security.beta.kubernetes.io/web: runtime/default
spec:
  containers:
  - name: web
    image: nginx:1.27
",
};

const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";

pub(super) static HOOKS: &[Hook] = &[on("Pod PodTemplateSpec", |cx, holder| {
    let Some(pod) = holder.get("spec") else { return };
    for Entry { key, value } in entries_at(holder, "metadata.annotations") {
        let container = |name| containers(pod).find(|&container| string_at(container, "name") == name);
        match key.as_str().unwrap_or_default() {
            "kubernetes.io/config.mirror" if non_zero_at(pod, "nodeName").is_none() => {
                cx.say(key, "A mirror Pod needs a `nodeName`.");
            }
            "controller.kubernetes.io/pod-deletion-cost" if cx.since(22) => _ = cx.format(value, cost),
            "scheduler.alpha.kubernetes.io/tolerations" => _ = cx.format(value, json_list),
            "seccomp.security.alpha.kubernetes.io/pod" => seccomp(cx, value, Some(pod)),
            name if let Some(name) = name.strip_prefix(SECCOMP) => seccomp(cx, value, container(name)),
            name if let Some(name) = name.strip_prefix(APP_ARMOR) => match container(name) {
                Some(container) => app_armor(cx, value, container, pod),
                None if cx.is_error_free(pod) => {
                    cx.say(key, format!("The Pod has no container named {}.", backticked(name)))
                }
                None => {}
            },
            _ => {}
        }
    }
})];

fn cost(text: &str) -> formats::Verdict {
    let is_plain = text == "0" || !text.starts_with(['+', '0']);
    formats::demand(is_plain && text.parse::<i32>().is_ok(), "must be a 32-bit whole number")
}

fn json_list(text: &str) -> formats::Verdict {
    let is_list = serde_json::from_str::<serde_json::Value>(text).is_ok_and(|json| json.is_array() || json.is_null());
    formats::demand(text.is_empty() || is_list, "must be a JSON list")
}

fn profile(text: &str) -> formats::Verdict {
    let is_valid = matches!(text, "runtime/default" | "unconfined") || text.starts_with("localhost/");
    formats::demand(
        is_valid,
        "must be `runtime/default`, `unconfined`, or `localhost/` and a name",
    )
}

fn seccomp<'a>(cx: &mut Context<'a>, value: Node<'a>, holder: Option<Node<'a>>) {
    cx.format(value, |text| match text.strip_prefix("localhost/") {
        Some(path) => formats::descending_path(path),
        None if text == "docker/default" => Ok(()),
        None => profile(text),
    });
    agrees(
        cx,
        value,
        holder.and_then(|holder| holder.at("securityContext.seccompProfile")),
    );
}

fn app_armor<'a>(cx: &mut Context<'a>, value: Node<'a>, container: Node<'a>, pod: Node<'a>) {
    const FIELD: &str = "securityContext.appArmorProfile";
    if !value.is_empty() {
        cx.format(value, profile);
    }
    // In a Pod, the annotation becomes the container's field, which overrides the Pod's.
    agrees(
        cx,
        value,
        container.at(FIELD).or_else(|| pod.at(FIELD).filter(|_| !is_pod(cx))),
    );
}

fn agrees<'a>(cx: &mut Context<'a>, value: Node<'a>, field: Option<Node<'a>>) {
    let (Some(written), Some(field)) = (value.as_str(), field.filter(|&field| cx.is_error_free(field))) else {
        return;
    };
    let is_same = match string_at(field, "type") {
        "RuntimeDefault" => matches!(written, "runtime/default" | "docker/default"),
        "Unconfined" => written == "unconfined",
        _ => written.strip_prefix("localhost/") == Some(string_at(field, "localhostProfile")),
    };
    if !is_same {
        let finding = Finding::on_span(
            RULE.id(),
            value.headline(),
            "This annotation and the security context name different profiles.",
        );
        cx.push(finding.label(field.headline(), "the other profile"));
    }
}

const METADATA: Fixture = POD.at("/metadata");

pub(super) static CASES: &[Case] = &[
    good(
        METADATA,
        "annotations: {seccomp.security.alpha.kubernetes.io/pod: docker/default}",
    ),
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
