use manifix_diagnostic::FileDiagnostic;

use super::index::{Index, Key};
use super::likeness::{added_word, have_same_stem, is_typo};
use super::source::{Placed, Scope};
use super::summary::{Class, Label, Link, Scalar, label_value, may_become};
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::SelectorMiss,
    severity: Severity::Warning,
    explanation: "A selector matches nothing in the files, but misses one workload or Service by a single label. \
        Either the label looks like a typo, or the two objects are named alike. A Service with such a selector has no \
        endpoints, a PodDisruptionBudget protects nothing, and a ServiceMonitor or PodMonitor scrapes nothing.",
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

pub(super) static HOOKS: &[Hook] = &[];

/// The ends of the keys of labels that controllers put on Pods, and that no template shows.
const KEYS_FROM_CONTROLLERS: [&str; 4] = ["job-name", "pod-name", "pod-index", "deploymentconfig"];

/// Checks a selector that matches nothing.
pub(super) fn check<'s>(
    index: &Index<'s>,
    from: &'s Placed<'s>,
    link: &Link,
    selector: &[Label],
) -> Option<FileDiagnostic> {
    for scope in Scope::FOR_EVIDENCE {
        let candidates = match index.find(Key::Class(link.class), from, scope) {
            Some(all) => all,
            None => index.find(Key::Name(link.class, &from.name.text), from, scope)?,
        };
        let mut misses = Vec::new();
        let mut mistaken = None;
        for &candidate in candidates {
            if link.may_reach(candidate) && may_match_once_filled_in(selector, candidate) {
                return None;
            }
            if !link.reaches(candidate) || (candidate.source.has_errors && scope != Scope::File) {
                continue;
            }
            let comparison = Comparison {
                index,
                from,
                link,
                selector,
                candidate,
                scope,
            };
            misses.extend(comparison.near_miss());
            if comparison.matches_wrong_labels() {
                mistaken = Some(candidate);
            }
        }
        if let Some(candidate) = misses.first().map(|miss| miss.candidate).or(mistaken) {
            let mut unmatched = selector.iter().filter(|wanted| !wanted.is_among(&candidate.labels));
            if unmatched.all(|wanted| may_be_added(index, candidate, wanted)) {
                return None;
            }
            return report_near_miss(from, &misses).or_else(|| report_wrong_labels(from, selector, candidate));
        }
    }
    None
}

/// Whether Kustomize may give `candidate` the label, or give both ends another value for it.
fn may_be_added(index: &Index, candidate: &Placed, wanted: &Label) -> bool {
    let Label { key, value } = wanted;
    index.surroundings().sets_label(candidate.source.file, &key.text)
        || (index.may_be_supplied(candidate, &key.text) && index.may_be_supplied(candidate, &value.text))
}

fn may_match_once_filled_in(selector: &[Label], candidate: &Placed) -> bool {
    selector.iter().all(|wanted| {
        let value = label_value(&candidate.labels, &wanted.key.text);
        value.is_some_and(|value| may_become(&value.text, &wanted.value.text))
    })
}

/// The one key or value that keeps a selector from matching, and its counterpart among the candidate's labels.
struct NearMiss<'c> {
    candidate: &'c Placed<'c>,
    in_selector: &'c Scalar,
    in_labels: &'c Scalar,
}

/// A selector, beside one object that it may have been meant for.
struct Comparison<'c, 's> {
    index: &'c Index<'s>,
    from: &'c Placed<'c>,
    link: &'c Link,
    selector: &'c [Label],
    candidate: &'c Placed<'c>,
    scope: Scope,
}

impl<'c> Comparison<'c, '_> {
    fn near_miss(&self) -> Option<NearMiss<'c>> {
        let labels = &self.candidate.labels;
        let mut unmatched = self.selector.iter().filter(|wanted| !wanted.is_among(labels));
        let wanted = unmatched.next()?;
        let is_from_controller = KEYS_FROM_CONTROLLERS.iter().any(|key| wanted.key.text.ends_with(key));
        if unmatched.next().is_some() || is_from_controller {
            return None;
        }
        let near_miss = |in_selector, in_labels| NearMiss {
            candidate: self.candidate,
            in_selector,
            in_labels,
        };

        // The candidate has the key, with another value.
        if let Some(value) = label_value(labels, &wanted.key.text) {
            let (written, meant) = (&wanted.value.text, &value.text);
            let is_similar = || have_same_stem(written, meant) || added_word(written, meant).is_some();
            let is_meant = self.is_convincing_typo(written, meant)
                || self.is_counterpart()
                || (self.is_free_for(wanted) && is_similar());
            return is_meant.then(|| near_miss(&wanted.value, value));
        }

        // It may have the value, under a key that the selector does not use.
        let mut same_value = labels.iter().filter(|label| {
            label.value.text == wanted.value.text && label_value(self.selector, &label.key.text).is_none()
        });
        let is_misspelt = |label: &&Label| self.is_convincing_typo(&wanted.key.text, &label.key.text);
        if let Some(label) = same_value.clone().find(is_misspelt) {
            return Some(near_miss(&wanted.key, &label.key));
        }
        let label = same_value.next()?;
        (self.is_counterpart() || self.is_free_for(wanted)).then(|| near_miss(&wanted.key, &label.key))
    }

    fn is_convincing_typo(&self, written: &str, meant: &str) -> bool {
        let is_related = self.scope.is_near()
            || self.link.shares_named_namespace(self.candidate)
            || (self.scope == Scope::Neighborhood && !self.candidate.is_taken(self.from));
        is_related && is_typo(written, meant)
    }

    /// Whether the two objects are named as a pair, or the selector matches the labels that people take for the others.
    fn is_counterpart(&self) -> bool {
        let (name, candidate_name) = (&self.from.name.text, &self.candidate.name.text);
        if self.scope == Scope::File && name == candidate_name {
            return true;
        }
        let is_related = self.scope.is_near() || self.link.shares_named_namespace(self.candidate);
        let is_free = is_related && !self.candidate.is_taken(self.from);
        is_free && (have_same_stem(name, candidate_name) || self.matches_wrong_labels())
    }

    /// Whether the candidate is close by and not yet selected, and no controller is likely to make what is `wanted`.
    fn is_free_for(&self, wanted: &Label) -> bool {
        self.scope.is_near()
            && !self.candidate.is_taken(self.from)
            && self.candidate.kind != "Job"
            && !self.index.may_be_made_by_controller(self.from, &wanted.value.text)
    }

    fn matches_wrong_labels(&self) -> bool {
        let labels = &self.candidate.mistakable_labels;
        let matches = self.selector.iter().all(|wanted| wanted.is_among(labels));
        matches && self.is_free_for(&self.selector[0])
    }
}

/// Reports the first of `misses`, with a fix if they all call for the same one.
fn report_near_miss(from: &Placed, misses: &[NearMiss]) -> Option<FileDiagnostic> {
    let namesake = misses.iter().find(|miss| miss.candidate.name.text == from.name.text);
    let miss = namesake.or(misses.first())?;
    let message = format!(
        "This selector misses {}, whose label has {}, not {}.",
        miss.candidate.description(),
        backticked(&miss.in_labels.text),
        backticked(&miss.in_selector.text)
    );
    let label = match miss.candidate.class {
        Class::Workload => "the Pods' label",
        _ => "the Service's label",
    };
    let mut diagnostic = from.report(RULE.id(), miss.in_selector, message)?;
    diagnostic.labels.extend(miss.candidate.label(miss.in_labels, label));
    if namesake.is_some() || misses.iter().all(|other| other.in_labels.text == miss.in_labels.text) {
        diagnostic
            .fixes
            .extend(from.replacement(miss.in_selector, &miss.in_labels.text));
    }
    Some(diagnostic)
}

fn report_wrong_labels(from: &Placed, selector: &[Label], candidate: &Placed) -> Option<FileDiagnostic> {
    let wanted = selector.iter().find(|wanted| !wanted.is_among(&candidate.labels))?;
    let (right_place, label) = match candidate.class {
        Class::Workload => ("the Pod template", "this labels only the workload itself"),
        _ => ("its `metadata.labels`", "this only selects its Pods"),
    };
    let message = format!(
        "This selector misses {}, because the label {} is not in {right_place}.",
        candidate.description(),
        backticked(&wanted.key.text)
    );
    let mut diagnostic = from.report(RULE.id(), &wanted.key, message)?;
    let mistaken = label_value(&candidate.mistakable_labels, &wanted.key.text)?;
    diagnostic.labels.extend(candidate.label(mistaken, label));
    Some(diagnostic)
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
    bad(
        FILE,
        service_and_pod!("{name: shop}", "{name: web, labels: {app: shop}}"),
    ),
    good(
        FILE,
        service_and_pod!("{job-name: shop}", "{name: web, labels: {app: shop}}"),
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
