use rustc_hash::FxHashMap;

use super::quota::is_standard_resource;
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

/// The fields of a limit that hold amounts, from the one that must be lowest to the one that must be highest.
const RISING_FIELDS: [&str; 4] = ["min", "defaultRequest", "default", "max"];
const RATIO_FIELD: &str = "maxLimitRequestRatio";

#[derive(Hash)]
enum Fault<'a> {
    DefaultForPod,
    Above {
        resource: &'a str,
        field: &'static str,
        next_field: &'static str,
    },
    NotEqual {
        resource: &'a str,
        field: &'static str,
        next_field: &'static str,
    },
    RatioBelowOne,
    RatioAboveMaxToMin,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::DefaultForPod => format!("{subject} is for containers, not for `type: Pod`."),
            Self::Above {
                resource,
                field,
                next_field,
            } => {
                format!(
                    "The `{field}` of {} must not be above its `{next_field}`.",
                    backticked(resource)
                )
            }
            Self::NotEqual {
                resource,
                field,
                next_field,
            } => {
                format!(
                    "The `{field}` of {} must equal its `{next_field}`.",
                    backticked(resource)
                )
            }
            Self::RatioBelowOne => format!("{subject} must be a ratio of at least 1."),
            Self::RatioAboveMaxToMin => format!("{subject} must not be a larger ratio than that of `max` to `min`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("LimitRangeSpec.limits", |cx, limits| {
        cx.unique_in(limits, "type", "type")
    }),
    on("LimitRangeItem", check_limit),
];

fn check_limit<'a>(cx: &mut Context<'a>, limit: Node<'a>) {
    let limit_type = string_at(limit, "type");
    if limit_type.contains('/') {
        cx.format(limit.get("type"), formats::qualified_name);
    } else {
        cx.one_of(
            non_zero_at(limit, "type"),
            &["Container", "PersistentVolumeClaim", "Pod"],
        );
    }
    check_resource_names(cx, limit, limit_type);
    if limit_type == "Pod" {
        cx.forbid(non_zero_at(limit, "defaultRequest"), Fault::DefaultForPod);
        cx.forbid(non_zero_at(limit, "default"), Fault::DefaultForPod);
    }
    if limit_type == "PersistentVolumeClaim" && limit.at("min.storage").is_none() && cx.is_error_free(limit) {
        cx.require(limit, "max.storage", &[]);
    }

    let rising = RISING_FIELDS.map(|field| amounts_in(limit, field));
    check_order(cx, &rising, limit_type);
    let [min, .., max] = &rising;
    check_ratios(cx, &amounts_in(limit, RATIO_FIELD), min, max);
}

fn check_resource_names<'a>(cx: &mut Context<'a>, limit: Node<'a>, limit_type: &str) {
    let format = match limit_type {
        "Pod" | "Container" => formats::container_resource,
        _ => any_resource,
    };
    for field in RISING_FIELDS.into_iter().chain([RATIO_FIELD]) {
        for entry in entries_at(limit, field) {
            cx.format(entry.key, format);
        }
    }
}

fn any_resource(name: &str) -> formats::FormatResult {
    formats::qualified_name(name)?;
    let is_known = name == "storage" || is_standard_resource(name) || name.contains('/');
    formats::demand(is_known, "is no resource that Kubernetes knows")
}

/// A quantity, and where in a limit it is written.
struct Amount<'a> {
    field: &'static str,
    node: Node<'a>,
    quantity: Quantity,
}

/// The amounts in one field of a limit, by the name of the resource.
type Amounts<'a> = FxHashMap<&'a str, Amount<'a>>;

fn amounts_in<'a>(limit: Node<'a>, field: &'static str) -> Amounts<'a> {
    let amounts = entries_at(limit, field).filter_map(|entry| {
        let node = entry.value;
        let quantity = Quantity::stored(node)?;
        Some((entry.name(), Amount { field, node, quantity }))
    });
    amounts.collect()
}

/// Compares each amount with that of the same resource in the next field that has one.
fn check_order<'a>(cx: &mut Context<'a>, rising: &[Amounts<'a>], limit_type: &str) {
    for (index, amounts) in rising.iter().enumerate() {
        let higher_fields = &rising[index + 1..];
        for (&resource, amount) in amounts {
            if let Some(next) = higher_fields.iter().find_map(|higher| higher.get(resource)) {
                check_pair(cx, resource, amount, next, limit_type);
            }
        }
    }
}

fn check_pair<'a>(cx: &mut Context<'a>, resource: &'a str, amount: &Amount, next: &Amount, limit_type: &str) {
    let field = amount.field;
    let next_field = next.field;
    // Without a `default`, a container's default limit is its `max`.
    let is_default_limit = next_field == "default" || limit_type == "Container";
    let must_equal = field == "defaultRequest" && is_default_limit && cannot_be_overcommitted(resource);

    let fault = if amount.quantity > next.quantity {
        Fault::Above {
            resource,
            field,
            next_field,
        }
    } else if amount.quantity < next.quantity && must_equal {
        Fault::NotEqual {
            resource,
            field,
            next_field,
        }
    } else {
        return;
    };
    let finding = Finding::on_span(RULE.id(), amount.node.primary_span(), fault);
    cx.push(finding.label(next.node.primary_span(), format!("its `{next_field}`")));
}

fn check_ratios<'a>(cx: &mut Context<'a>, ratios: &Amounts<'a>, mins: &Amounts<'a>, maxes: &Amounts<'a>) {
    let divide = |dividend: Quantity, divisor: Quantity| dividend.0 as f64 / divisor.0 as f64;
    for (resource, ratio) in ratios {
        if ratio.quantity < Quantity::ONE {
            cx.report(ratio.node, Fault::RatioBelowOne);
        } else if let (Some(min), Some(max)) = (mins.get(resource), maxes.get(resource))
            && divide(ratio.quantity, Quantity::ONE) > divide(max.quantity, min.quantity)
        {
            cx.report(ratio.node, Fault::RatioAboveMaxToMin);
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
