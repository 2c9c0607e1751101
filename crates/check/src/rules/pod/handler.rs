use super::spec::pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidHandler,
    severity: Severity::Error,
    explanation: "A probe or a lifecycle hook has exactly one action, with a valid port, header or duration.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    readinessProbe:
      periodSeconds: 5
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    readinessProbe:
      periodSeconds: 5
      httpGet: {path: /ready, port: 80}
",
};

const PROBE_ACTIONS: &[&str] = &["httpGet", "exec", "tcpSocket", "grpc"];
const HOOK_ACTIONS: &[&str] = &["exec", "httpGet", "tcpSocket", "sleep"];

pub(super) static HOOKS: &[Hook] = &[
    on("Probe", |cx, probe| {
        _ = cx.exactly_one(
            probe,
            if cx.since(24) {
                PROBE_ACTIONS
            } else {
                &PROBE_ACTIONS[..3]
            },
        )
    }),
    on("LifecycleHandler core/v1.Handler", |cx, hook| {
        cx.exactly_one(hook, if cx.since(30) { HOOK_ACTIONS } else { &HOOK_ACTIONS[..3] });
    }),
    on("ExecAction", |cx, action| _ = cx.require(action, "command", &[])),
    on("HTTPGetAction.port TCPSocketAction.port GRPCAction.port", |cx, port| {
        cx.port(port)
    }),
    on("HTTPHeader.name", |cx, name| {
        _ = cx.format(name, formats::http_header_name)
    }),
    on("SleepAction", |cx, sleep| {
        let Some(grace) = pod(cx)
            .get("terminationGracePeriodSeconds")
            .map_or(Some(30), Node::as_int)
        else {
            return;
        };
        let seconds = if cx.since(33) {
            sleep.get("seconds")
        } else {
            cx.require(sleep, "seconds", &[])
        };
        cx.range(seconds, i64::from(!cx.since(33))..);
        if let Some(seconds) = seconds.filter(|seconds| seconds.as_int() > Some(grace)) {
            cx.refuse(
                seconds,
                &format!("must not exceed the Pod's `terminationGracePeriodSeconds`, which is {grace}"),
            );
        }
    }),
];

pub(super) static CASES: &[Case] = &[
    bad(CONTAINER, "livenessProbe: {exec: {command: [a]}, tcpSocket: {port: 1}}"),
    bad(CONTAINER, "livenessProbe: {httpGet: {port: '8080'}}"),
    bad(CONTAINER, "livenessProbe: {httpGet: {port: 0}}"),
    bad(
        CONTAINER,
        "livenessProbe: {httpGet: {port: web, httpHeaders: [{name: 'Host:', value: a}]}}",
    ),
    lacks(CONTAINER, "lifecycle: {preStop: {exec: {}}}"),
    bad(CONTAINER, "lifecycle: {postStart: {}}"),
    bad(CONTAINER, "lifecycle: {preStop: {sleep: {seconds: 31}}}").since(30),
    bad(CONTAINER, "lifecycle: {preStop: {sleep: {seconds: 0}}}")
        .since(30)
        .until(32),
    good(CONTAINER, "lifecycle: {preStop: {sleep: {seconds: 0}}}").since(33),
    bad(CONTAINER, "lifecycle: {preStop: {sleep: {}}}").since(29).until(29),
];
