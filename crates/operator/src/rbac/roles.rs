//! Merges grants into roles. The steps and their order decide the output, so they are controller-gen's.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Grant, Word};

type Words<'a> = BTreeSet<&'a str>;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct PolicyRule<'a> {
    #[serde(skip_serializing_if = "Words::is_empty")]
    api_groups: Words<'a>,
    #[serde(skip_serializing_if = "Words::is_empty")]
    resources: Words<'a>,
    #[serde(skip_serializing_if = "Words::is_empty")]
    resource_names: Words<'a>,
    #[serde(rename = "nonResourceURLs", skip_serializing_if = "Words::is_empty")]
    urls: Words<'a>,
    verbs: Words<'a>,
}

impl PolicyRule<'_> {
    /// What rules are compared and sorted by. It does not tell the core group from none.
    fn target(&self) -> String {
        [&self.api_groups, &self.resources, &self.resource_names, &self.urls]
            .map(joined)
            .join(" + ")
    }
}

fn joined(words: &Words) -> String {
    Vec::from_iter(words.iter().copied()).join("&")
}

pub(super) fn roles<'a>(grants: impl Iterator<Item = &'a Grant>, default_name: &'a str) -> Vec<Value> {
    let mut by_role: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for grant in grants {
        let name = if grant.role_name.is_empty() {
            default_name
        } else {
            &grant.role_name
        };
        by_role
            .entry((grant.namespace.as_str(), name))
            .or_default()
            .extend(split(grant));
    }
    by_role
        .into_iter()
        .map(|((namespace, name), rules)| role(namespace, name, &merge(rules)))
        .collect()
}

fn role(namespace: &str, name: &str, rules: &[PolicyRule]) -> Value {
    let (kind, metadata) = match namespace {
        "" => ("ClusterRole", json!({"name": name})),
        _ => ("Role", json!({"name": name, "namespace": namespace})),
    };
    json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": kind, "metadata": metadata, "rules": rules})
}

/// One rule for each resource.
fn split(grant: &Grant) -> Vec<PolicyRule<'_>> {
    fn words(list: &[Word]) -> Words<'_> {
        list.iter().map(|word| word.text.as_str()).collect()
    }
    let rule = PolicyRule {
        api_groups: grant.groups().collect(),
        resources: Words::new(),
        resource_names: words(&grant.resource_names),
        urls: words(&grant.urls),
        verbs: words(&grant.verbs),
    };
    if grant.resources.is_empty() {
        return vec![rule];
    }
    words(&grant.resources)
        .into_iter()
        .map(|one| PolicyRule {
            resources: [one].into(),
            ..rule.clone()
        })
        .collect()
}

fn merge(rules: Vec<PolicyRule>) -> Vec<PolicyRule> {
    let rules = unite(rules, |rule| &mut rule.verbs);
    let rules = unite(rules, |rule| &mut rule.resources);
    let rules = unite(rules, |rule| &mut rule.api_groups);
    let mut rules = unite(rules, |rule| &mut rule.urls);
    rules.sort_by_cached_key(PolicyRule::target);
    for rule in rules.iter_mut().filter(|rule| rule.verbs.contains("*")) {
        rule.verbs = ["*"].into();
    }
    rules
}

/// Makes one rule of those that differ only in `list`.
fn unite<'a>(
    rules: Vec<PolicyRule<'a>>,
    list: for<'r> fn(&'r mut PolicyRule<'a>) -> &'r mut Words<'a>,
) -> Vec<PolicyRule<'a>> {
    let mut united = BTreeMap::new();
    for mut rule in rules {
        let words = std::mem::take(list(&mut rule));
        list(united.entry((rule.target(), joined(&rule.verbs))).or_insert(rule)).extend(words);
    }
    united.into_values().collect()
}
