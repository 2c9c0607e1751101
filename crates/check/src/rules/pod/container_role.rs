use super::spec::{is_in_init_container, is_sidecar};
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
    RestartRulesInSidecar,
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
            Self::RestartRulesInSidecar => format!("{subject} cannot be set in a sidecar before Kubernetes 1.36."),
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
        let value = container.get(field).filter(|&value| !has_only_stop_signal(value));
        cx.exclude(value, fault);
    }
}

/// The feature gate of `stopSignal` is off, and the server drops a `lifecycle` that has nothing else.
fn has_only_stop_signal(lifecycle: Node) -> bool {
    lifecycle.get("stopSignal").is_some() && lifecycle.entries().len() == 1
}

fn check_restart_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    if cx.since(35) {
        cx.one_of(policy, &["Always", "OnFailure", "Never"]);
        return;
    }
    let is_init_container = is_in_init_container(cx);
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
    if !rules.is_empty() && !cx.since(36) && is_in_init_container(cx) && is_sidecar(cx.owner()) {
        cx.exclude(rules, Fault::RestartRulesInSidecar);
        return;
    }
    cx.max_items(rules, 20);
    for rule in rules.items() {
        if !cx.since(36) {
            // The feature gate of `RestartAllContainers` is off by default.
            cx.one_of(non_zero_at(rule, "action"), &["Restart"]);
        }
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

const RESTART_ALL: &str = "restartPolicy: Never, \
    restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [1]}}]";
const SIDECAR_WITH_RULES: &str = "initContainers: [{name: s, image: i, restartPolicy: Always, \
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]}]";

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, RESTART_ALL)
        .reported_as(RuleCode::InvalidEnum)
        .since(35)
        .until(35),
    good(CONTAINER, RESTART_ALL).since(36),
    bad(POD, SIDECAR_WITH_RULES).since(35).until(35),
    good(POD, SIDECAR_WITH_RULES).since(36),
    bad(POD, "initContainers: [{name: s, image: i, lifecycle: {}}]"),
    bad(
        POD,
        "initContainers: [{name: s, image: i, lifecycle: {stopSignal: SIGINT}}]",
    )
    .reported_as(RuleCode::DisabledField)
    .since(33),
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
