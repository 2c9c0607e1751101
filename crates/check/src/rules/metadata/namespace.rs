use super::METADATA;
use crate::rules::prelude::*;
use crate::rules::structure::kind;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidNamespace,
    severity: Severity::Error,
    explanation: "A namespace's name has up to 63 lower-case letters, digits and `-`.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: Team.Shop
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: team-shop
",
};

pub(super) static HOOKS: &[Hook] = &[on("*", check_namespace)];

fn check_namespace<'a>(cx: &mut Context<'a>, object: Node<'a>) {
    // The server clears the namespace of a cluster-scoped object.
    let is_cluster_scoped = kind::of(cx.schema, object).is_some_and(|kind| !kind.namespaced);
    if !is_cluster_scoped {
        cx.format(non_zero_at(object, "metadata.namespace"), formats::dns_label);
    }
}

pub(super) static CASES: &[Case] = &[
    good(METADATA, "namespace: ''"),
    bad(METADATA, "namespace: my_team"),
    good(METADATA.at(""), "kind: Namespace, metadata: {namespace: my_team}"),
];
