use super::summary::{Service, Word, Workload};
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

/// It needs two documents, so [`crate::Checker::relate`] takes the place of a hook.
pub(super) static HOOKS: &[Hook] = &[];

/// For a Service that selects none of `workloads`.
pub(super) fn check<'w>(
    service: &Service,
    mut workloads: impl Iterator<Item = &'w Workload>,
) -> Option<Finding<'static>> {
    workloads.find_map(|workload| {
        let (written, meant) = near_miss(service, workload)?;
        let (name, ours, theirs) = (
            backticked(&workload.name),
            backticked(&written.text),
            backticked(&meant.text),
        );
        let message = format!("This selector misses the Pods of {name}, whose label has {theirs}, not {ours}.");
        let finding = Finding::on_span(RULE.id(), written.span, message).label(meant.span, "the Pods' label");
        Some(written.change_to(meant).into_iter().fold(finding, Finding::fix))
    })
}

/// The one key or value of the selector that stands in the way, and its counterpart among the labels.
fn near_miss<'s>(service: &'s Service, workload: &'s Workload) -> Option<(&'s Word, &'s Word)> {
    let mut misses = service.misses(workload);
    let [key, value] = misses.next().filter(|_| misses.next().is_none())?;
    match workload.label(&key.text) {
        Some(label) => (service.name == workload.name || is_typo(value, label)).then_some((value, label)),
        None => {
            let [label, _] = workload
                .labels
                .iter()
                .find(|[label, has]| has.text == value.text && is_typo(key, label))?;
            Some((key, label))
        }
    }
}

/// `web-1` and `web-2`, or `zone-a` and `zone-b`, are siblings and no slip.
fn is_typo(written: &Word, meant: &Word) -> bool {
    let stem = |word: &Word| {
        let letters = word.text.replace(|c: char| c.is_ascii_digit(), "");
        letters
            .split(['-', '_', '.'])
            .filter(|part| part.len() > 1)
            .collect::<String>()
    };
    typo_distance(&written.text, &meant.text)
        .is_some_and(|distance| distance == 0 || (distance == 1 && stem(written) != stem(meant)))
}

macro_rules! pair {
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
    bad(FILE, pair!("{app: shop}", "{name: web, labels: {app: store}}")),
    bad(FILE, pair!("{App: shop}", "{name: p, labels: {app: shop}}")),
    good(FILE, pair!("{app: shop}", "{name: p, labels: {app: store}}")),
    good(FILE, pair!("{app: shop-a}", "{name: p, labels: {app: shop-b}}")),
    good(FILE, pair!("{app: shop2}", "{name: p, labels: {app: shop}}")),
    good(
        FILE,
        pair!(
            "{app: shop}",
            "{name: web, namespace: kube-public, labels: {app: store}}"
        ),
    ),
    good(
        FILE,
        pair!("{app: shop, role: leader}", "{name: web, labels: {app: shop}}"),
    ),
];
