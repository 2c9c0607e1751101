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

pub(super) const COMPUTE: &[&str] = &[
    "cpu",
    "limits.cpu",
    "limits.memory",
    "memory",
    "requests.cpu",
    "requests.memory",
];
const STORAGE: &[&str] = &[
    "ephemeral-storage",
    "limits.ephemeral-storage",
    "requests.ephemeral-storage",
    "requests.storage",
];
const COUNTS: &[&str] = &[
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

pub(super) static HOOKS: &[Hook] = &[on("ResourceQuotaSpec.hard", |cx, amounts| {
    let unused: Vec<_> = standard().filter(|known| amounts.entry(known).is_none()).collect();
    for entry in amounts.entries() {
        let name = entry.name();
        if name.contains('/') || is_standard(name) {
            cx.format(entry.key, formats::qualified_name);
        } else {
            let message = format!(
                "A quota knows no {}. Other objects are counted as in `count/jobs.batch`.",
                backticked(name)
            );
            let finding = Finding::on_span(RULE.id(), entry.key.span(), message);
            cx.push(match similar_names(name, unused.iter().copied()).first() {
                Some(&(distance, meant)) => finding.with_replacement(entry.key, meant, distance < 2),
                None => finding,
            });
        }
        cx.not_negative(entry.value);
        let is_count =
            COUNTS.contains(&name) || (formats::is_extended_resource(name) && !name.starts_with("requests."));
        if is_count && Quantity::of(entry.value).is_some_and(|amount| !amount.is_whole()) {
            cx.refuse(entry.value, "must be a whole number");
        }
    }
})];

fn standard() -> impl Iterator<Item = &'static str> {
    [COMPUTE, STORAGE, COUNTS].into_iter().flatten().copied()
}

pub(super) fn is_standard(name: &str) -> bool {
    standard().any(|known| known == name) || name.trim_start_matches("requests.").starts_with("hugepages-")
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
