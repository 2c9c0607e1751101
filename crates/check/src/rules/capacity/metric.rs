use super::AUTOSCALER;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidMetric,
    severity: Severity::Error,
    explanation: "A metric of a HorizontalPodAutoscaler has the one block that its `type` names. Its target has one \
        positive value, of a sort that suits the source.",
    bad: "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, value: 70}
",
    good: "\
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
",
};

/// Each `type` of a metric, and the field that describes such a source.
const SOURCES: &[(&str, &str)] = &[
    ("ContainerResource", "containerResource"),
    ("External", "external"),
    ("Object", "object"),
    ("Pods", "pods"),
    ("Resource", "resource"),
];

pub(super) static HOOKS: &[Hook] = &[
    on("MetricSpec", |cx, metric| cx.tagged_union(metric, "type", SOURCES)),
    on("MetricTarget", check_target),
    on("autoscaling/v2beta1.ResourceMetricSource", |cx, source| {
        cx.exactly_one(source, &["targetAverageUtilization", "targetAverageValue"]);
    }),
    on("MetricIdentifier.name", |cx, name| {
        cx.format(name, formats::path_segment);
    }),
    on("ContainerResourceMetricSource.name", |cx, name| {
        cx.format(name, formats::container_resource);
    }),
    on("ContainerResourceMetricSource.container", |cx, name| {
        cx.format(name, formats::dns_label);
    }),
];

fn check_target<'a>(cx: &mut Context<'a>, target: Node<'a>) {
    cx.positive(target.get("value"));
    cx.positive(target.get("averageValue"));
    cx.range(target.get("averageUtilization"), 1..);
    match cx.owner_type() {
        "PodsMetricSource" => {
            cx.require(target, "averageValue", &[]);
        }
        // The server lets an object's metric have an `averageValue` beside its `value`.
        "ObjectMetricSource" if target.get("value").is_some() => {}
        "ObjectMetricSource" | "ExternalMetricSource" => {
            cx.exactly_one(target, &["value", "averageValue"]);
        }
        _ => {
            cx.exactly_one(target, &["averageUtilization", "averageValue"]);
        }
    }
}

pub(super) static CASES: &[Case] = &[
    lacks(AUTOSCALER, "metrics: [{type: Resource}]").since(23),
    bad(
        AUTOSCALER,
        "metrics: [{type: Pods, resource: {name: cpu, target: {type: Utilization, averageUtilization: 5}}}]",
    )
    .since(23),
    bad(
        AUTOSCALER,
        "metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 0}}}]",
    )
    .since(23),
    good(
        AUTOSCALER,
        "metrics: [{type: Resource, resource: {name: CPU, target: {type: Utilization, averageValue: 1}}}]",
    )
    .since(23),
    lacks(
        AUTOSCALER,
        "metrics: [{type: Pods, pods: {metric: {name: m}, target: {type: Value, value: 1}}}]",
    )
    .since(23),
    bad(
        AUTOSCALER,
        "metrics: [{type: External, external: {metric: {name: a/b}, target: {type: Value, value: 1}}}]",
    )
    .since(23),
    bad(
        AUTOSCALER,
        "metrics: [{type: External, external: {metric: {name: m}, target: {type: Value, value: 1, averageValue: 1}}}]",
    )
    .since(23),
];
