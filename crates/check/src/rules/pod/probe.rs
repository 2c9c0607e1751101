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

#[derive(Hash)]
enum Fault {
    SuccessThresholdAboveOne,
    GracePeriodInReadinessProbe,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::SuccessThresholdAboveOne => format!("{subject} must be 1, except in a readiness probe."),
            Self::GracePeriodInReadinessProbe => {
                format!("{subject} cannot be set in a readiness probe, which never ends a container.")
            }
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "Probe.initialDelaySeconds Probe.timeoutSeconds Probe.periodSeconds Probe.successThreshold \
        Probe.failureThreshold",
        |cx, number| cx.range(number, 0..),
    ),
    on(
        "Container.livenessProbe Container.startupProbe",
        check_success_threshold,
    ),
    on("Probe.terminationGracePeriodSeconds", check_grace_period),
];

fn check_success_threshold<'a>(cx: &mut Context<'a>, probe: Node<'a>) {
    if let Some(threshold) = probe.get("successThreshold")
        && threshold.as_int().is_some_and(|number| number > 1)
    {
        cx.report(threshold, Fault::SuccessThresholdAboveOne);
    }
}

fn check_grace_period<'a>(cx: &mut Context<'a>, seconds: Node<'a>) {
    let container = cx.enclosing("Container");
    let readiness_probe = container.and_then(|container| container.get("readinessProbe"));
    if readiness_probe == Some(cx.owner()) {
        cx.exclude(seconds, Fault::GracePeriodInReadinessProbe);
    } else {
        cx.range(seconds, 1..);
    }
}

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
