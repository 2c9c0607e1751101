//! The order of the output: what others depend on comes first, and webhooks last.

use crate::resource::Resource;
use crate::{Fault, FaultKind, Gvk, SortOptions};

const FIRST: [&str; 22] = [
    "Namespace",
    "ResourceQuota",
    "StorageClass",
    "CustomResourceDefinition",
    "ServiceAccount",
    "PodSecurityPolicy",
    "Role",
    "ClusterRole",
    "RoleBinding",
    "ClusterRoleBinding",
    "ConfigMap",
    "Secret",
    "Endpoints",
    "Service",
    "LimitRange",
    "PriorityClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Deployment",
    "StatefulSet",
    "CronJob",
    "PodDisruptionBudget",
];
const LAST: [&str; 2] = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];

pub(crate) fn default_rank(kind: &str) -> isize {
    rank(kind, &FIRST, &LAST)
}

fn rank(kind: &str, first: &[&str], last: &[&str]) -> isize {
    let position = |kinds: &[&str]| kinds.iter().rposition(|&listed| listed == kind).map(usize::cast_signed);
    let early = || position(first).map(|position| position - first.len().cast_signed());
    position(last).map(|position| position + 1).or_else(early).unwrap_or(0)
}

pub(crate) fn sort(resources: &mut [Resource], options: Option<&SortOptions>) -> Result<(), Fault> {
    let (mut first, mut last) = (FIRST.to_vec(), LAST.to_vec());
    if let Some(options) = options {
        let place = options.order.as_ref().map_or(options.place, |order| order.place());
        match (options.order.as_deref().unwrap_or_default(), &options.legacy) {
            ("fifo", None) => return Ok(()),
            ("fifo", Some(_)) => {
                let (first, second) = ("order: fifo", "legacySortOptions");
                return Err(FaultKind::ConflictingFields { first, second }.at(place));
            }
            ("legacy", None) => {}
            ("legacy", Some(order)) => {
                first = order.first.iter().map(|kind| &**kind).collect();
                last = order.last.iter().map(|kind| &**kind).collect();
            }
            (other, _) => {
                let (field, value, allowed) = ("order", other.to_owned(), &["legacy", "fifo"]);
                return Err(FaultKind::UnknownValue { field, value, allowed }.at(place));
            }
        }
    }
    resources.sort_by_cached_key(|resource| {
        let id = resource.id();
        let rank = rank(&id.gvk.kind, &first, &last);
        let namespace = if id.namespace.is_empty() { "~X" } else { &id.namespace };
        (rank, kind_key(&id.gvk, rank), format!("{namespace}|{}", id.name))
    });
    Ok(())
}

/// The core group comes last, but for its Namespace, which comes before any other kind of that name.
fn kind_key(Gvk { group, version, kind }: &Gvk, rank: isize) -> String {
    let group = match (group.as_str(), kind.as_str()) {
        ("", "Namespace") if rank != 0 => "",
        ("", _) => "~G",
        (group, _) => group,
    };
    let version = if version.is_empty() { "~V" } else { version };
    if group.is_empty() {
        String::new()
    } else {
        format!("{group}_{version}_{kind}")
    }
}
