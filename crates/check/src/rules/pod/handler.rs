use super::spec::enclosing_pod;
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

#[derive(Hash)]
struct SleepExceedsGracePeriod {
    grace_period: i64,
}

impl Violation for SleepExceedsGracePeriod {
    fn message(&self, subject: Subject) -> String {
        let Self { grace_period } = self;
        format!("{subject} must not exceed the Pod's `terminationGracePeriodSeconds`, which is {grace_period}.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("Probe", check_probe),
    on("LifecycleHandler core/v1.Handler", check_lifecycle_hook),
    on("ExecAction", |cx, action| _ = cx.require(action, "command", &[])),
    on("HTTPGetAction.port TCPSocketAction.port GRPCAction.port", |cx, port| {
        cx.port(port)
    }),
    on("HTTPHeader.name", |cx, name| {
        _ = cx.format(name, formats::http_header_name)
    }),
    on("SleepAction", check_sleep),
];

const DEFAULT_GRACE_PERIOD_SECONDS: i64 = 30;

fn check_probe<'a>(cx: &mut Context<'a>, probe: Node<'a>) {
    let actions: &[&str] = if cx.since(24) {
        &["httpGet", "exec", "tcpSocket", "grpc"]
    } else {
        &["httpGet", "exec", "tcpSocket"]
    };
    cx.exactly_one(probe, actions);
}

fn check_lifecycle_hook<'a>(cx: &mut Context<'a>, hook: Node<'a>) {
    let actions: &[&str] = if cx.since(30) {
        &["exec", "httpGet", "tcpSocket", "sleep"]
    } else {
        &["exec", "httpGet", "tcpSocket"]
    };
    cx.exactly_one(hook, actions);
}

fn check_sleep<'a>(cx: &mut Context<'a>, sleep: Node<'a>) {
    let Some(grace_period) = grace_period_of(enclosing_pod(cx)) else {
        return;
    };
    let may_be_zero = cx.since(33);
    let seconds = if may_be_zero {
        sleep.get("seconds")
    } else {
        cx.require(sleep, "seconds", &[])
    };
    let Some(seconds) = seconds else { return };
    let min = if may_be_zero { 0 } else { 1 };
    cx.range(seconds, min..);
    if seconds.as_int().is_some_and(|number| number > grace_period) {
        cx.report(seconds, SleepExceedsGracePeriod { grace_period });
    }
}

/// In seconds. `None` if the field has the wrong type.
fn grace_period_of(pod: Node) -> Option<i64> {
    match pod.get("terminationGracePeriodSeconds") {
        Some(seconds) => seconds.as_int(),
        None => Some(DEFAULT_GRACE_PERIOD_SECONDS),
    }
}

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
