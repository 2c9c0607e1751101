use super::AUTOSCALER;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidAutoscaler,
    severity: Severity::Error,
    explanation: "A HorizontalPodAutoscaler's `maxReplicas` is at least its `minReplicas`, which is at least 1. Its \
        target is named with an API group, and its scaling policies have positive values and periods.",
    bad: "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 3
",
    good: "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 10
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("HorizontalPodAutoscalerSpec", check_bounds),
    on(
        "HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage HPAScalingPolicy.value",
        |cx, it| cx.range(it, 1..),
    ),
    on("HPAScalingPolicy.periodSeconds", |cx, period| {
        cx.range(period, 1..=1800)
    }),
    on("HPAScalingRules.stabilizationWindowSeconds", |cx, window| {
        cx.range(window, 0..=3600)
    }),
    // Only an absent list gets the default.
    on("HPAScalingRules.policies", |cx, _| {
        _ = cx.require(cx.owner(), "policies", &[])
    }),
    on("HPAScalingRules.tolerance", |cx, tolerance| cx.not_negative(tolerance)),
    on("CrossVersionObjectReference", check_reference),
];

fn check_bounds<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let (least, most) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    // With no Pod left, only a metric from elsewhere can bring one back.
    let may_vanish =
        cx.since(37) && items_at(spec, "metrics").any(|it| matches!(string_at(it, "type"), "Object" | "External"));
    cx.range(least, i64::from(!may_vanish)..);
    cx.range(most, 1..);
    if let (Some(least), Some(most)) = (least, most)
        && least
            .as_int()
            .zip(most.as_int())
            .is_some_and(|(least, most)| least > most)
    {
        cx.push(
            cx.fault(most, "must be at least `minReplicas`")
                .label(least.headline(), "which is this"),
        );
    }
}

fn check_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.format(reference.get("kind"), formats::path_segment);
    cx.format(reference.get("name"), formats::path_segment);
    if !cx.since(34) {
        return;
    }
    let (api_version, kind) = (string_at(reference, "apiVersion"), string_at(reference, "kind"));
    cx.format(reference.get("apiVersion"), |it| {
        formats::demand(it.matches('/').count() < 2, "may hold only one `/`")
    });
    let has_group = api_version.split_once('/').is_some_and(|(group, _)| !group.is_empty());
    if has_group || cx.owner_type() != "HorizontalPodAutoscalerSpec" || matches!(kind, "" | "ReplicationController") {
        return;
    }
    let schema = cx.schema;
    let home = schema
        .served_kinds()
        .find(|known| known.name == kind && !known.group().is_empty());
    let home = home.map(|known| known.api_version.as_str());
    if let Some(written) = cx.require(reference, "apiVersion", home.as_slice()) {
        let finding = cx.fault(written, "must name an API group, as `apps/v1` does");
        cx.push(
            home.into_iter()
                .fold(finding, |finding, home| finding.with_replacement(written, home, true)),
        );
    }
}

pub(super) static CASES: &[Case] = &[
    bad(AUTOSCALER, "minReplicas: 0").since(23),
    bad(AUTOSCALER, "maxReplicas: 0").since(23),
    bad(
        AUTOSCALER.at(""),
        "apiVersion: autoscaling/v1, spec: {targetCPUUtilizationPercentage: 0}",
    ),
    good(AUTOSCALER, "scaleTargetRef: {apiVersion: null}")
        .since(23)
        .until(33),
    lacks(AUTOSCALER, "scaleTargetRef: {apiVersion: null}").since(34),
    bad(AUTOSCALER, "scaleTargetRef: {apiVersion: v1}").since(34),
    good(
        AUTOSCALER,
        "scaleTargetRef: {apiVersion: v1, kind: ReplicationController}",
    )
    .since(23),
    good(
        AUTOSCALER,
        "behavior: {scaleUp: {}, scaleDown: {selectPolicy: Disabled}}",
    )
    .since(23),
    lacks(AUTOSCALER, "behavior: {scaleUp: {policies: []}}").since(23),
    bad(
        AUTOSCALER,
        "behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1801}]}}",
    )
    .since(23),
    bad(AUTOSCALER, "behavior: {scaleDown: {stabilizationWindowSeconds: 3601}}").since(23),
];
