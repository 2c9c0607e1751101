//! Merges grants into the rules of a role. The steps and their order decide the output, so they are controller-gen's.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::markers::{Grant, Item};

type Names<'a> = BTreeSet<&'a str>;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PolicyRule<'a> {
    #[serde(skip_serializing_if = "Names::is_empty")]
    api_groups: Names<'a>,
    #[serde(skip_serializing_if = "Names::is_empty")]
    resources: Names<'a>,
    #[serde(skip_serializing_if = "Names::is_empty")]
    resource_names: Names<'a>,
    #[serde(rename = "nonResourceURLs", skip_serializing_if = "Names::is_empty")]
    urls: Names<'a>,
    verbs: Names<'a>,
}

impl PolicyRule<'_> {
    /// What the rule applies to. Rules are compared and sorted by this text, in which the core group looks the same as
    /// no group.
    fn target(&self) -> String {
        let lists = [&self.api_groups, &self.resources, &self.resource_names, &self.urls];
        lists.map(join).join(" + ")
    }
}

fn join(names: &Names) -> String {
    let names: Vec<&str> = names.iter().copied().collect();
    names.join("&")
}

pub(super) fn policy_rules<'a>(grants: &[&'a Grant]) -> Vec<PolicyRule<'a>> {
    let rules = grants.iter().flat_map(|grant| split_by_resource(grant)).collect();
    let rules = merge_on(rules, |rule| &mut rule.verbs);
    let rules = merge_on(rules, |rule| &mut rule.resources);
    let rules = merge_on(rules, |rule| &mut rule.api_groups);
    let mut rules = merge_on(rules, |rule| &mut rule.urls);
    rules.sort_by_cached_key(PolicyRule::target);
    for rule in &mut rules {
        if rule.verbs.contains("*") {
            rule.verbs = Names::from(["*"]);
        }
    }
    rules
}

fn split_by_resource(grant: &Grant) -> Vec<PolicyRule<'_>> {
    let without_resources = PolicyRule {
        api_groups: grant.api_groups().collect(),
        resources: Names::new(),
        resource_names: names(&grant.resource_names),
        urls: names(&grant.urls),
        verbs: names(&grant.verbs),
    };
    if grant.resources.is_empty() {
        return vec![without_resources];
    }
    let mut rules = Vec::new();
    for resource in names(&grant.resources) {
        let mut rule = without_resources.clone();
        rule.resources.insert(resource);
        rules.push(rule);
    }
    rules
}

fn names(items: &[Item]) -> Names<'_> {
    items.iter().map(|item| item.text.as_str()).collect()
}

/// Makes one rule of those that differ only in `field`.
fn merge_on<'a>(
    rules: Vec<PolicyRule<'a>>,
    field: for<'r> fn(&'r mut PolicyRule<'a>) -> &'r mut Names<'a>,
) -> Vec<PolicyRule<'a>> {
    let mut merged = BTreeMap::new();
    for mut rule in rules {
        // With the field emptied, rules that differ only there have the same key.
        let names = std::mem::take(field(&mut rule));
        let key = (rule.target(), join(&rule.verbs));
        let merged_rule = merged.entry(key).or_insert(rule);
        field(merged_rule).extend(names);
    }
    merged.into_values().collect()
}
