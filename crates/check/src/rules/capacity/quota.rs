use manifix_yaml::Entry;

use super::QUOTA;
use crate::rules::prelude::*;
use crate::spelling::similar_names;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidQuota,
    severity: Severity::Error,
    explanation: "A ResourceQuota limits the resources that Kubernetes knows, or ones with a `/` such as \
        `count/deployments.apps`. No amount is negative, and objects are counted in whole numbers.",
    bad: "\
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  hard:
    deployments: 10
",
    good: "\
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  hard:
    count/deployments.apps: 10
",
};

pub(super) const COMPUTE_RESOURCES: &[&str] = &[
    "cpu",
    "limits.cpu",
    "limits.memory",
    "memory",
    "requests.cpu",
    "requests.memory",
];
const STORAGE_RESOURCES: &[&str] = &[
    "ephemeral-storage",
    "limits.ephemeral-storage",
    "requests.ephemeral-storage",
    "requests.storage",
];
const OBJECT_COUNTS: &[&str] = &[
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];

#[derive(Hash)]
enum Fault<'a> {
    UnknownResource { name: &'a str },
    FractionalCount,
}

impl Violation for Fault<'_> {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::UnknownResource { name } => format!(
                "A quota knows no {}. Other objects are counted as in `count/jobs.batch`.",
                backticked(name)
            ),
            Self::FractionalCount => format!("{subject} must be a whole number."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("ResourceQuotaSpec.hard", check_limits)];

fn check_limits<'a>(cx: &mut Context<'a>, limits: Node<'a>) {
    let unused_names: Vec<_> = standard_resources()
        .filter(|name| limits.entry(name).is_none())
        .collect();
    for limit in limits.entries() {
        let name = limit.name();
        if name.contains('/') || is_standard_resource(name) {
            cx.format(limit.key, formats::qualified_name);
        } else {
            cx.push(unknown_resource(limit, &unused_names));
        }
        cx.not_negative(limit.value);
        if is_count(name) && Quantity::of(limit.value).is_some_and(|amount| !amount.is_whole()) {
            cx.report(limit.value, Fault::FractionalCount);
        }
    }
}

/// Its fix is the nearest of `unused_names`, if one is near.
fn unknown_resource<'a>(limit: Entry<'a>, unused_names: &[&str]) -> Finding<'a> {
    let name = limit.name();
    let finding = Finding::on_span(RULE.id(), limit.key.span(), Fault::UnknownResource { name });
    let similar = similar_names(name, unused_names.iter().copied());
    let Some(&(distance, nearest)) = similar.first() else {
        return finding;
    };
    let is_sure = distance < 2;
    finding.with_replacement(limit.key, nearest, Applicability::sure_if(is_sure))
}

/// Whether the resource comes only in whole numbers.
fn is_count(name: &str) -> bool {
    OBJECT_COUNTS.contains(&name) || (formats::is_extended_resource(name) && !name.starts_with("requests."))
}

fn standard_resources() -> impl Iterator<Item = &'static str> {
    [COMPUTE_RESOURCES, STORAGE_RESOURCES, OBJECT_COUNTS]
        .into_iter()
        .flatten()
        .copied()
}

/// Whether Kubernetes itself defines the resource for quotas.
pub(super) fn is_standard_resource(name: &str) -> bool {
    let is_huge_pages = name.trim_start_matches("requests.").starts_with("hugepages-");
    is_huge_pages || standard_resources().any(|standard| standard == name)
}

pub(super) static CASES: &[Case] = &[
    good(
        QUOTA,
        "hard: {requests.hugepages-2Mi: 1Gi, requests.example.com/gpu: 0.5, services.nodeports: 0}",
    ),
    bad(QUOTA, "hard: {limit.cpu: 1}"),
    bad(QUOTA, "hard: {storage: 1Gi}"),
    bad(QUOTA, "hard: {cpu: -1}"),
    bad(QUOTA, "hard: {pods: 1.5}"),
];
