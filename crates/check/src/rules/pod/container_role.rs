use super::spec::{enclosing_pod, is_sidecar};
use crate::rules::prelude::*;
use crate::rules::versions::disabled_field;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::ContainerRole,
    severity: Severity::Error,
    explanation: "The field is not for this kind of container. An init container has probes and hooks only as a \
        sidecar, with `restartPolicy: Always`; ephemeral containers can only be added to a running Pod.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  initContainers:
  - name: proxy
    image: envoy
    readinessProbe:
      tcpSocket: {port: 9901}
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
  initContainers:
  - name: proxy
    image: envoy
    restartPolicy: Always
    readinessProbe:
      tcpSocket: {port: 9901}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault {
    /// A probe or a hook in an init container, in a release that has no sidecars.
    InInitContainer,
    /// The same, in a release in which a sidecar may have it.
    NotInSidecar,
    EphemeralContainerAtCreation,
    RestartPolicyInRegularContainer,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::InInitContainer => format!("{subject} cannot be set in an init container."),
            Self::NotInSidecar => format!(
                "{subject} cannot be set in an init container, unless that is a sidecar with `restartPolicy: Always`."
            ),
            Self::EphemeralContainerAtCreation => {
                format!("{subject} can only be added to a running Pod, with `kubectl debug`.")
            }
            Self::RestartPolicyInRegularContainer => {
                format!("{subject} can be set on the Pod or on an init container, but not here before Kubernetes 1.35.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.initContainers[]", check_init_container),
    on("Container.restartPolicy", check_restart_policy),
    on("Container.restartPolicyRules", check_restart_rules),
    on("PodSpec.ephemeralContainers", check_ephemeral_containers),
];

fn check_init_container<'a>(cx: &mut Context<'a>, container: Node<'a>) {
    let supports_sidecars = cx.since(29);
    if supports_sidecars && is_sidecar(container) {
        return;
    }
    for field in ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] {
        let fault = if supports_sidecars {
            Fault::NotInSidecar
        } else {
            Fault::InInitContainer
        };
        cx.exclude(container.get(field), fault);
    }
}

fn check_restart_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    if cx.since(35) {
        cx.one_of(policy, &["Always", "OnFailure", "Never"]);
        return;
    }
    let is_init_container = items_at(enclosing_pod(cx), "initContainers").any(|container| container == cx.owner());
    if is_init_container && policy.as_str() == Some("Always") {
        return;
    }
    if cx.since(34) {
        // 1.34 has every other use of the field behind a feature gate.
        disabled_field::warn(cx, policy, 35);
    } else if is_init_container {
        cx.one_of(policy, &["Always"]);
    } else {
        cx.forbid(policy, Fault::RestartPolicyInRegularContainer);
    }
}

fn check_restart_rules<'a>(cx: &mut Context<'a>, rules: Node<'a>) {
    if !rules.is_empty() {
        cx.require(cx.owner(), "restartPolicy", &["Never", "OnFailure"]);
    }
    cx.max_items(rules, 20);
    for rule in rules.items() {
        if let Some(exit_codes) = cx.require(rule, "exitCodes", &[]) {
            cx.max_items(exit_codes.get("values"), 255);
        }
    }
}

fn check_ephemeral_containers<'a>(cx: &mut Context<'a>, containers: Node<'a>) {
    if !containers.is_empty() {
        cx.exclude(containers, Fault::EphemeralContainerAtCreation);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(POD, "initContainers: [{name: s, image: i, lifecycle: {}}]"),
    bad(POD, "ephemeralContainers: [{name: e, image: i}]").since(23),
    bad(CONTAINER, "restartPolicy: Always").since(29).until(33),
    bad(CONTAINER, "restartPolicy: Sometimes")
        .reported_as(RuleCode::DisabledField)
        .since(34)
        .until(34),
    good(CONTAINER, "restartPolicy: Never").since(35),
    lacks(
        CONTAINER,
        "restartPolicy: Never, restartPolicyRules: [{action: Restart}]",
    )
    .since(35),
];
