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

#[derive(Hash)]
enum Fault {
    MaxBelowMin,
    TargetWithoutGroup,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::MaxBelowMin => format!("{subject} must be at least `minReplicas`."),
            Self::TargetWithoutGroup => format!("{subject} must name an API group, as `apps/v1` does."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("HorizontalPodAutoscalerSpec", check_replicas),
    on(
        "HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage HPAScalingPolicy.value",
        |cx, number| cx.range(number, 1..),
    ),
    on("HPAScalingPolicy.periodSeconds", |cx, period| {
        cx.range(period, 1..=1800)
    }),
    on("HPAScalingRules.stabilizationWindowSeconds", |cx, window| {
        cx.range(window, 0..=3600)
    }),
    // An absent list gets a default, but an empty one is refused.
    on("HPAScalingRules.policies", |cx, _| {
        cx.require(cx.owner(), "policies", &[]);
    }),
    on("HPAScalingRules.tolerance", |cx, tolerance| cx.not_negative(tolerance)),
    on("CrossVersionObjectReference", check_reference),
];

fn check_replicas<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    let min = spec.get("minReplicas");
    let max = spec.get("maxReplicas");
    let lowest_min = if can_scale_to_zero(cx, spec) { 0 } else { 1 };
    cx.range(min, lowest_min..);
    cx.range(max, 1..);

    let (Some(min), Some(max)) = (min, max) else { return };
    if let (Some(min_count), Some(max_count)) = (min.as_int(), max.as_int())
        && min_count > max_count
    {
        let finding = cx.finding(max, Fault::MaxBelowMin);
        cx.push(finding.label(min.primary_span(), "which is this"));
    }
}

/// With no Pod left, only a metric that does not come from the Pods can bring one back.
fn can_scale_to_zero(cx: &Context, spec: Node) -> bool {
    cx.since(37) && items_at(spec, "metrics").any(|metric| matches!(string_at(metric, "type"), "Object" | "External"))
}

fn check_reference<'a>(cx: &mut Context<'a>, reference: Node<'a>) {
    cx.format(reference.get("kind"), formats::path_segment);
    cx.format(reference.get("name"), formats::path_segment);
    if !cx.since(34) {
        return;
    }
    cx.format(reference.get("apiVersion"), at_most_one_slash);
    if cx.owner_type() == "HorizontalPodAutoscalerSpec" {
        check_target_group(cx, reference);
    }
}

fn at_most_one_slash(text: &str) -> formats::FormatResult {
    formats::demand(text.matches('/').count() < 2, "may hold only one `/`")
}

/// The target's `apiVersion` needs a group, since only a ReplicationController can be scaled in the core group.
fn check_target_group<'a>(cx: &mut Context<'a>, target: Node<'a>) {
    let kind = string_at(target, "kind");
    let (group, _) = string_at(target, "apiVersion").split_once('/').unwrap_or_default();
    if !group.is_empty() || matches!(kind, "" | "ReplicationController") {
        return;
    }
    let schema = cx.schema;
    let served_kind = schema
        .served_kinds()
        .find(|served| served.name == kind && !served.group().is_empty());
    let suggestion = served_kind.map(|served| served.api_version.as_str());

    let Some(api_version) = cx.require(target, "apiVersion", suggestion.as_slice()) else {
        return;
    };
    let mut finding = cx.finding(api_version, Fault::TargetWithoutGroup);
    if let Some(suggestion) = suggestion {
        finding = finding.with_replacement(api_version, suggestion, Applicability::Sure);
    }
    cx.push(finding);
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
