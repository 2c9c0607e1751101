use super::spec::is_pod;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidAffinity,
    severity: Severity::Error,
    explanation: "A preference has a `weight` from 1 to 100, a `topologyKey` is the key of a node label, and \
        `matchLabelKeys` adds to a `labelSelector` keys that it does not have.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 200
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector: {matchLabels: {app: web}}
  containers:
  - name: web
    image: nginx:1.27
",
    good: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector: {matchLabels: {app: web}}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
enum Fault {
    AlsoInMismatchKeys,
    NoSelector,
    AlreadyInSelector,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::AlsoInMismatchKeys => format!("{subject} is in `mismatchLabelKeys` too."),
            Self::NoSelector => format!("{subject} needs a `labelSelector` next to it."),
            Self::AlreadyInSelector => format!("{subject} is already in the `labelSelector`."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "PreferredSchedulingTerm.weight WeightedPodAffinityTerm.weight",
        |cx, weight| cx.range(weight, 1..=100),
    ),
    on("PodAffinityTerm.topologyKey", |cx, key| {
        _ = cx.format(key, formats::qualified_name)
    }),
    on("PodAffinityTerm.namespaces[]", |cx, name| {
        _ = cx.format(name, formats::dns_label)
    }),
    on("PodAffinityTerm.matchLabelKeys", check_match_keys),
    on("PodAffinityTerm.mismatchLabelKeys", check_mismatch_keys),
];

fn check_match_keys<'a>(cx: &mut Context<'a>, keys: Node<'a>) {
    check_label_keys(cx, keys, AddedKeys::PodLabels);
    let mismatch_keys = items_at(cx.owner(), "mismatchLabelKeys");
    for key in keys.items() {
        if mismatch_keys.clone().any(|other| other.as_str() == key.as_str()) {
            cx.report(key, Fault::AlsoInMismatchKeys);
        }
    }
}

fn check_mismatch_keys<'a>(cx: &mut Context<'a>, keys: Node<'a>) {
    check_label_keys(cx, keys, AddedKeys::None);
}

/// Which of the listed keys the server adds to the selector before it looks for a key that comes twice.
#[derive(Clone, Copy)]
pub(super) enum AddedKeys {
    None,
    /// Those that a Pod has as labels. Nothing is added in a template.
    PodLabels,
    All,
}

/// Checks a list of keys that extends the `labelSelector` next to it.
pub(super) fn check_label_keys<'a>(cx: &mut Context<'a>, keys: Node<'a>, added: AddedKeys) {
    let Some(selector) = cx.owner().get("labelSelector") else {
        if !keys.is_empty() {
            cx.forbid(keys, Fault::NoSelector);
        }
        return;
    };
    let is_match_list = keys.key().and_then(Node::as_str) == Some("matchLabelKeys");
    for item in keys.items() {
        cx.format(item, formats::qualified_name);
        let key = item.as_str().unwrap_or_default();
        let is_added = match added {
            AddedKeys::None => false,
            AddedKeys::PodLabels => is_pod(cx) && has_label(cx.root, key),
            AddedKeys::All => true,
        };
        let uses = count_uses(selector, key) + usize::from(is_added);
        if is_match_list && uses > 1 {
            cx.report(item, Fault::AlreadyInSelector);
        }
    }
}

fn has_label(object: Node, key: &str) -> bool {
    entries_at(object, "metadata.labels").any(|label| label.name() == key)
}

/// How many of the selector's requirements are on `key`.
fn count_uses(selector: Node, key: &str) -> usize {
    let labels = entries_at(selector, "matchLabels").filter(|label| label.name() == key);
    let expressions = items_at(selector, "matchExpressions").filter(|&expression| string_at(expression, "key") == key);
    labels.count() + expressions.count()
}

const TERM: Fixture = Fixture(
    "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}, spec: {containers: [{name: c, image: i}], \
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}}}",
    "/spec/affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution/0",
);

pub(super) static CASES: &[Case] = &[
    bad(TERM, "topologyKey: a b"),
    bad(TERM, "namespaces: [Shop]"),
    bad(TERM, "matchLabelKeys: [app]").since(31),
    good(TERM, "matchLabelKeys: [app], labelSelector: {}").since(31),
    bad(TERM, "matchLabelKeys: [app], labelSelector: {matchLabels: {app: a}}").since(31),
    good(TERM, "mismatchLabelKeys: [app], labelSelector: {matchLabels: {app: a}}").since(31),
    bad(TERM, "matchLabelKeys: [a], mismatchLabelKeys: [a], labelSelector: {}").since(31),
];
