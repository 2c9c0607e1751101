use super::in_file::{FileObjects, InFile};
use super::summary::{Scalar, Service, Workload};
use crate::rules::prelude::*;
use crate::spelling::typo_distance;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::SelectorMiss,
    severity: Severity::Warning,
    explanation: "A Service selects no Pod of this file, but misses one workload's by a single label. Either the \
        label looks like a typo, or the workload has the Service's name. Such a Service has no endpoints.",
    bad: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: fronted}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  labels: {app: frontend}
spec:
  containers: [{name: web, image: nginx}]
",
    good: "\
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: frontend}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  labels: {app: frontend}
spec:
  containers: [{name: web, image: nginx}]
",
};

#[derive(Hash)]
struct Fault<'s> {
    workload: &'s str,
    in_selector: &'s str,
    in_labels: &'s str,
}

impl Violation for Fault<'_> {
    fn message(&self, _subject: Subject) -> String {
        format!(
            "This selector misses the Pods of {}, whose label has {}, not {}.",
            backticked(self.workload),
            backticked(self.in_labels),
            backticked(self.in_selector)
        )
    }
}

/// It needs two documents, so [`crate::Checker::relate`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// Checks a Service that selects no workload of the file. The finding is about the first that it nearly selects.
pub(super) fn check<'s>(service: &InFile<'s, Service>, objects: &FileObjects<'s>) -> Option<Finding<'s>> {
    for workload in objects.workloads_in(&service.value.namespace) {
        let Some(NearMiss { in_selector, in_labels }) = near_miss(service.value, workload.value) else {
            continue;
        };
        let fault = Fault {
            workload: &workload.value.name,
            in_selector: &in_selector.text,
            in_labels: &in_labels.text,
        };
        let mut finding = Finding::on_span(RULE.id(), service.locate(in_selector.span)?, fault)
            .label(workload.locate(in_labels.span)?, "the Pods' label");
        finding.fixes.extend(service.replacement(in_selector, &in_labels.text));
        return Some(finding);
    }
    None
}

/// The one key or value that keeps a selector from matching, and its counterpart among the Pods' labels.
struct NearMiss<'s> {
    in_selector: &'s Scalar,
    in_labels: &'s Scalar,
}

fn near_miss<'s>(service: &'s Service, workload: &'s Workload) -> Option<NearMiss<'s>> {
    let mut unmatched = service.unmatched_labels(workload);
    let wanted = unmatched.next()?;
    if unmatched.next().is_some() {
        return None;
    }

    // The Pods have the key, with another value.
    if let Some(value) = workload.label_value(&wanted.key.text) {
        let is_meant = service.name == workload.name || is_typo(&wanted.value.text, &value.text);
        return is_meant.then_some(NearMiss {
            in_selector: &wanted.value,
            in_labels: value,
        });
    }

    // The Pods may have the value, under a similar key.
    let similar = workload
        .pod_labels
        .iter()
        .find(|label| label.value.text == wanted.value.text && is_typo(&wanted.key.text, &label.key.text))?;
    Some(NearMiss {
        in_selector: &wanted.key,
        in_labels: &similar.key,
    })
}

fn is_typo(written: &str, meant: &str) -> bool {
    match typo_distance(written, meant) {
        Some(0) => true,
        // `web-1` and `web-2`, or `zone-a` and `zone-b`, differ on purpose.
        Some(1) => without_numbering(written) != without_numbering(meant),
        _ => false,
    }
}

/// The name without its digits, its separators and its parts of one letter.
fn without_numbering(name: &str) -> String {
    let without_digits = name.replace(|c: char| c.is_ascii_digit(), "");
    without_digits
        .split(['-', '_', '.'])
        .filter(|part| part.len() > 1)
        .collect()
}

/// A file with a Service `web` that has this selector, and a Pod that has this metadata.
macro_rules! service_and_pod {
    ($selector:literal, $pod_metadata:literal) => {
        concat!(
            "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}], selector: ",
            $selector,
            "}\n---\napiVersion: v1\nkind: Pod\nspec: {containers: [{name: c, image: i}]}\nmetadata: ",
            $pod_metadata
        )
    };
}

pub(super) static CASES: &[Case] = &[
    bad(
        FILE,
        service_and_pod!("{app: shop}", "{name: web, labels: {app: store}}"),
    ),
    bad(FILE, service_and_pod!("{App: shop}", "{name: p, labels: {app: shop}}")),
    good(FILE, service_and_pod!("{app: shop}", "{name: p, labels: {app: store}}")),
    good(
        FILE,
        service_and_pod!("{app: shop-a}", "{name: p, labels: {app: shop-b}}"),
    ),
    good(FILE, service_and_pod!("{app: shop2}", "{name: p, labels: {app: shop}}")),
    good(
        FILE,
        service_and_pod!(
            "{app: shop}",
            "{name: web, namespace: kube-public, labels: {app: store}}"
        ),
    ),
    good(
        FILE,
        service_and_pod!("{app: shop, role: leader}", "{name: web, labels: {app: shop}}"),
    ),
];
