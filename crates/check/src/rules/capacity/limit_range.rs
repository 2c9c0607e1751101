use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::quota::is_standard;
use crate::rules::pod::spec::cannot_be_overcommitted;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidLimitRange,
    severity: Severity::Error,
    explanation: "In a LimitRange, `min`, `defaultRequest`, `default` and `max` rise in this order for each resource. \
        Each `type` comes once, and the type `Pod` has no defaults.",
    bad: "\
apiVersion: v1
kind: LimitRange
metadata:
  name: containers
spec:
  limits:
  - type: Container
    max: {memory: 1Gi}
    default: {memory: 2Gi}
",
    good: "\
apiVersion: v1
kind: LimitRange
metadata:
  name: containers
spec:
  limits:
  - type: Container
    max: {memory: 1Gi}
    default: {memory: 512Mi}
",
};

const RISING: [&str; 4] = ["min", "defaultRequest", "default", "max"];
const RATIO: &str = "maxLimitRequestRatio";

pub(super) static HOOKS: &[Hook] = &[
    on("LimitRangeSpec.limits", |cx, limits| {
        cx.unique_in(limits, "type", "type")
    }),
    on("LimitRangeItem", |cx, limit| {
        let limit_type = string_at(limit, "type");
        if limit_type.contains('/') {
            cx.format(limit.get("type"), formats::qualified_name);
        } else {
            cx.one_of(
                non_zero_at(limit, "type"),
                &["Container", "PersistentVolumeClaim", "Pod"],
            );
        }
        let format = if matches!(limit_type, "Pod" | "Container") {
            formats::container_resource
        } else {
            any_resource
        };
        for entry in RISING
            .into_iter()
            .chain([RATIO])
            .flat_map(|field| entries_at(limit, field))
        {
            cx.format(entry.key, format);
        }
        if limit_type == "Pod" {
            for field in ["defaultRequest", "default"] {
                cx.forbid_interim(non_zero_at(limit, field), "is for containers, not for `type: Pod`");
            }
        }
        if limit_type == "PersistentVolumeClaim" && limit.at("min.storage").is_none() && cx.is_error_free(limit) {
            cx.require(limit, "max.storage", &[]);
        }
        let rising = RISING.map(|field| amounts(limit, field));
        check_order(cx, &rising, limit_type);
        check_ratios(cx, &amounts(limit, RATIO), &rising);
    }),
];

fn any_resource(name: &str) -> formats::Verdict {
    formats::qualified_name(name)?;
    formats::demand(
        name == "storage" || is_standard(name) || name.contains('/'),
        "is no resource that Kubernetes knows",
    )
}

/// By the name of the resource.
type Amounts<'a> = BTreeMap<&'a str, (Node<'a>, Quantity)>;

fn amounts<'a>(limit: Node<'a>, field: &str) -> Amounts<'a> {
    entries_at(limit, field)
        .filter_map(|it| Some((it.name(), (it.value, Quantity::stored(it.value)?))))
        .collect()
}

fn check_order<'a>(cx: &mut Context<'a>, rising: &[Amounts<'a>; 4], limit_type: &str) {
    for (index, field) in RISING.into_iter().enumerate() {
        for (&resource, &(node, own)) in &rising[index] {
            let mut higher = RISING.into_iter().zip(rising).skip(index + 1);
            let Some((next, &(other, theirs))) = higher.find_map(|(next, all)| Some((next, all.get(resource)?))) else {
                continue;
            };
            // A container's `default` falls back on its `max`.
            let is_default_pair = field == "defaultRequest" && (next == "default" || limit_type == "Container");
            let demand = match own.cmp(&theirs) {
                Ordering::Greater => "must not be above",
                Ordering::Less if is_default_pair && cannot_be_overcommitted(resource) => "must equal",
                _ => continue,
            };
            let message = format!("The `{field}` of {} {demand} its `{next}`.", backticked(resource));
            cx.push(
                Finding::on_span(RULE.id(), node.headline(), message).label(other.headline(), format!("its `{next}`")),
            );
        }
    }
}

fn check_ratios<'a>(cx: &mut Context<'a>, ratios: &Amounts<'a>, [min, .., max]: &[Amounts<'a>; 4]) {
    for (resource, &(node, ratio)) in ratios {
        let [least, most] = [min, max].map(|all| all.get(resource).map(|(_, amount)| amount.0 as f64));
        if ratio < Quantity::ONE {
            cx.refuse(node, "must be a ratio of at least 1");
        } else if least
            .zip(most)
            .is_some_and(|(least, most)| ratio.0 as f64 / Quantity::ONE.0 as f64 > most / least)
        {
            cx.refuse(node, "must not be a larger ratio than that of `max` to `min`");
        }
    }
}

const LIMIT: Fixture = Fixture(
    "{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container}]}}",
    "/spec/limits/0",
);

pub(super) static CASES: &[Case] = &[
    good(
        LIMIT,
        "min: {cpu: 100m}, defaultRequest: {cpu: 0.1}, max: {cpu: 1}, maxLimitRequestRatio: {cpu: 10}",
    ),
    bad(LIMIT, "min: {cpu: 2}, max: {cpu: 1}"),
    bad(LIMIT, "defaultRequest: {memory: 1Gi}, default: {memory: 1G}"),
    bad(LIMIT, "defaultRequest: {example.com/gpu: 1}, max: {example.com/gpu: 2}"),
    bad(LIMIT, "min: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 3}"),
    bad(LIMIT, "maxLimitRequestRatio: {cpu: 0.5}"),
    bad(LIMIT, "max: {storage: 1Gi}"),
    bad(LIMIT, "type: Pod, default: {cpu: 1}"),
    bad(LIMIT, "type: container").reported_as(RuleCode::InvalidEnum),
    lacks(LIMIT, "type: PersistentVolumeClaim"),
    bad(LIMIT.at("/spec"), "limits: [{type: Pod}, {type: Pod}]"),
];
