use super::spec::{is_sidecar, pod};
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

pub(super) static HOOKS: &[Hook] = &[
    on("PodSpec.initContainers[]", |cx, container| {
        if cx.since(29) && is_sidecar(container) {
            return;
        }
        let remedy = if cx.since(29) {
            ", unless that is a sidecar with `restartPolicy: Always`"
        } else {
            ""
        };
        for field in ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] {
            if let Some(value) = container.get(field) {
                cx.exclude_interim(value, &format!("cannot be set in an init container{remedy}"));
            }
        }
    }),
    on("Container.restartPolicy", restart_policy),
    on("Container.restartPolicyRules", |cx, rules| {
        if !rules.is_empty() {
            cx.require(cx.owner(), "restartPolicy", &["Never", "OnFailure"]);
        }
        cx.max_items(rules, 20);
        for rule in rules.items() {
            let codes = cx.require(rule, "exitCodes", &[]);
            cx.max_items(codes.and_then(|codes| codes.get("values")), 255);
        }
    }),
    on("PodSpec.ephemeralContainers", |cx, containers| {
        if !containers.is_empty() {
            cx.exclude_interim(containers, "can only be added to a running Pod, with `kubectl debug`");
        }
    }),
];

fn restart_policy<'a>(cx: &mut Context<'a>, policy: Node<'a>) {
    let is_init = items_at(pod(cx), "initContainers").any(|container| container == cx.owner());
    match cx.schema.version.minor() {
        35.. => cx.one_of(policy, &["Always", "OnFailure", "Never"]),
        _ if is_init && policy.as_str() == Some("Always") => {}
        34 => disabled_field::warn(cx, policy, 35),
        _ if is_init => cx.one_of(policy, &["Always"]),
        _ => cx.forbid_interim(
            policy,
            "can be set on the Pod or on an init container, but not here before Kubernetes 1.35",
        ),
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
