use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidProbe,
    severity: Severity::Error,
    explanation: "A probe's timings must not be negative, and only a readiness probe may ask for more than one \
        success.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
    livenessProbe:
      tcpSocket: {port: 80}
      successThreshold: 2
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
    livenessProbe:
      tcpSocket: {port: 80}
      failureThreshold: 2
",
};

pub(super) static HOOKS: &[Hook] = &[
    on(
        "Probe.initialDelaySeconds Probe.timeoutSeconds Probe.periodSeconds Probe.successThreshold Probe.failureThreshold",
        |cx, number| cx.range(number, 0..),
    ),
    on("Container.livenessProbe Container.startupProbe", |cx, probe| {
        if let Some(threshold) = probe
            .get("successThreshold")
            .filter(|threshold| threshold.as_int() > Some(1))
        {
            cx.refuse(threshold, "must be 1, except in a readiness probe");
        }
    }),
    on("Probe.terminationGracePeriodSeconds", |cx, seconds| {
        if cx
            .enclosing("Container")
            .and_then(|container| container.get("readinessProbe"))
            == Some(cx.owner())
        {
            cx.exclude_interim(
                seconds,
                "cannot be set in a readiness probe, which never ends a container",
            );
        } else {
            cx.range(seconds, 1..);
        }
    }),
];

pub(super) static CASES: &[Case] = &[
    good(
        CONTAINER,
        "startupProbe: {exec: {command: [a]}, successThreshold: 0, periodSeconds: 0}",
    ),
    good(CONTAINER, "readinessProbe: {exec: {command: [a]}, successThreshold: 3}"),
    bad(CONTAINER, "readinessProbe: {exec: {command: [a]}, timeoutSeconds: -1}"),
    bad(
        CONTAINER,
        "readinessProbe: {exec: {command: [a]}, terminationGracePeriodSeconds: 5}",
    )
    .since(25),
];
