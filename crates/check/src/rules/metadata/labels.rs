use super::{METADATA, is_validated};
use crate::rules::prelude::*;
use crate::rules::workload::fixtures::CRON_JOB;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidLabel,
    severity: Severity::Error,
    explanation: "A label's key or value has the wrong form. Each has up to 63 letters, digits, `-`, `_` and `.`, \
        with a letter or digit at both ends. A key may have a prefix such as `example.com/`, and a value may be \
        empty. Free text belongs in an annotation.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels:
    team: Shop & Pay
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels:
    team: shop-and-pay
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("ObjectMeta.labels", check_object_labels),
    on("LabelSelector.matchLabels PodSpec.nodeSelector", check),
];

fn check_object_labels<'a>(cx: &mut Context<'a>, labels: Node<'a>) {
    if is_validated(cx) {
        check(cx, labels);
    }
}

/// Checks the keys and the values of a map of labels.
pub(crate) fn check<'a>(cx: &mut Context<'a>, labels: Node<'a>) {
    for label in labels.entries() {
        cx.format(label.key, formats::qualified_name);
        cx.format(label.value, formats::label_value);
    }
}

pub(super) static CASES: &[Case] = &[
    good(METADATA, "labels: {example.com/Tier: '', v: 1.2_a, gone: null}"),
    bad(METADATA, "labels: {Example.com/tier: a}"),
    bad(METADATA, "labels: {image: 'nginx:1'}"),
    bad(POD, "nodeSelector: {disk: -ssd}"),
    good(CRON_JOB.at("/spec/jobTemplate"), "metadata: {labels: {a: b c}}"),
];
