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
        podAffinityTerm: {topologyKey: kubernetes.io/hostname}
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
        podAffinityTerm: {topologyKey: kubernetes.io/hostname}
  containers:
  - name: web
    image: nginx:1.27
",
};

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
    on("PodAffinityTerm.matchLabelKeys", |cx, keys| {
        label_keys(cx, keys, uses_after_merging);
        let opposed = items_at(cx.owner(), "mismatchLabelKeys");
        for key in keys
            .items()
            .filter(|key| opposed.clone().any(|other| other.as_str() == key.as_str()))
        {
            cx.refuse(key, "is in `mismatchLabelKeys` too");
        }
    }),
    on("PodAffinityTerm.mismatchLabelKeys", |cx, keys| {
        label_keys(cx, keys, |_, _| 0)
    }),
];

/// Checks keys that extend the `labelSelector` next to them. `extra` says how many uses of a key the server adds.
pub(super) fn label_keys<'a>(cx: &mut Context<'a>, keys: Node<'a>, extra: fn(&Context, &str) -> usize) {
    let Some(selector) = cx.owner().get("labelSelector") else {
        return cx.forbid_interim(
            Some(keys).filter(|keys| !keys.is_empty()),
            "needs a `labelSelector` next to it",
        );
    };
    let is_matching = keys.key().and_then(Node::as_str) == Some("matchLabelKeys");
    for node in keys.items() {
        cx.format(node, formats::qualified_name);
        let key = node.as_str().unwrap_or_default();
        let uses = entries_at(selector, "matchLabels")
            .filter(|label| label.name() == key)
            .count()
            + items_at(selector, "matchExpressions")
                .filter(|&expression| string_at(expression, "key") == key)
                .count();
        if is_matching && uses + extra(cx, key) > 1 {
            cx.refuse(node, "is already in the `labelSelector`");
        }
    }
}

/// The server merges a Pod's own label into the selector, and then looks for keys that come twice.
pub(super) fn uses_after_merging(cx: &Context, key: &str) -> usize {
    usize::from(is_pod(cx) && entries_at(cx.root, "metadata.labels").any(|label| label.name() == key))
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
