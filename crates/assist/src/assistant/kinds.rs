//! Finds kinds by name, and ranks them.

use std::cmp::Reverse;

use manifix_schema::{Availability, Kind, Schema};

use super::names;

/// The kinds that most manifests are made of, commonest first.
const COMMON_KINDS: [&str; 12] = [
    "Pod",
    "Deployment",
    "Service",
    "ConfigMap",
    "Secret",
    "Ingress",
    "Job",
    "CronJob",
    "StatefulSet",
    "DaemonSet",
    "PersistentVolumeClaim",
    "Namespace",
];

/// Each short name with its kind, as `kubectl api-resources` lists them.
const SHORT_NAMES: [(&str, &str); 24] = [
    ("cj", "CronJob"),
    ("cm", "ConfigMap"),
    ("crd", "CustomResourceDefinition"),
    ("csr", "CertificateSigningRequest"),
    ("deploy", "Deployment"),
    ("ds", "DaemonSet"),
    ("ep", "Endpoints"),
    ("hpa", "HorizontalPodAutoscaler"),
    ("ing", "Ingress"),
    ("limits", "LimitRange"),
    ("netpol", "NetworkPolicy"),
    ("ns", "Namespace"),
    ("pc", "PriorityClass"),
    ("pdb", "PodDisruptionBudget"),
    ("po", "Pod"),
    ("pv", "PersistentVolume"),
    ("pvc", "PersistentVolumeClaim"),
    ("quota", "ResourceQuota"),
    ("rc", "ReplicationController"),
    ("rs", "ReplicaSet"),
    ("sa", "ServiceAccount"),
    ("sc", "StorageClass"),
    ("sts", "StatefulSet"),
    ("svc", "Service"),
];

/// Orders the kinds of one name, such as the `Event` of `v1` and that of `events.k8s.io/v1`. The least is preferred,
/// and the fields count in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct VersionRank<'a> {
    is_unserved: bool,
    has_replacement: bool,
    is_deprecated: bool,
    is_outside_core_group: bool,
    is_prerelease: bool,
    group: &'a str,
    api_version: Reverse<&'a str>,
}

impl<'a> VersionRank<'a> {
    fn of(kind: &'a Kind) -> Self {
        Self {
            is_unserved: kind.availability != Availability::Served,
            has_replacement: kind.replacement.is_some(),
            is_deprecated: kind.deprecated.is_some(),
            is_outside_core_group: !kind.group().is_empty(),
            is_prerelease: kind.api_version.contains("alpha") || kind.api_version.contains("beta"),
            group: kind.group(),
            api_version: Reverse(&kind.api_version),
        }
    }
}

/// The served kinds that have a schema, in each of their API versions. Common kinds come first and the rest by name,
/// each with its preferred API version first.
pub(super) fn served_in_every_version(schema: &Schema) -> Vec<&Kind> {
    let mut kinds: Vec<_> = schema.served_kinds().filter(|kind| kind.root.is_some()).collect();
    kinds.sort_by_key(|&kind| (popularity_rank(kind), &kind.name, VersionRank::of(kind)));
    kinds
}

/// The same as [`served_in_every_version`], with only the preferred API version of each kind and group.
pub(super) fn served(schema: &Schema) -> Vec<&Kind> {
    let mut kinds = served_in_every_version(schema);
    kinds.dedup_by_key(|&mut kind| (&kind.name, kind.group()));
    kinds
}

fn popularity_rank(kind: &Kind) -> usize {
    let position = COMMON_KINDS.iter().position(|&name| name == kind.name);
    position.unwrap_or(COMMON_KINDS.len())
}

/// The kind of exactly this name: in `api_version` if it is there, or else in its preferred API version.
pub(super) fn find<'a>(schema: &'a Schema, api_version: &str, name: &str) -> Option<&'a Kind> {
    let same_name = schema
        .kinds
        .iter()
        .filter(|kind| kind.root.is_some() && kind.name == name);
    same_name.min_by_key(|kind| (kind.api_version != api_version, VersionRank::of(kind)))
}

/// The same as [`find`], but `word` may be in any case, in the plural, or a short name.
pub(super) fn find_loosely<'a>(schema: &'a Schema, api_version: &str, word: &str) -> Option<&'a Kind> {
    let kind_names: Vec<_> = schema.kinds.iter().map(|kind| kind.name.as_str()).collect();
    let name = names::best_match(word, &kind_names).or_else(|| expand_short_name(word))?;
    find(schema, api_version, name)
}

fn expand_short_name(word: &str) -> Option<&'static str> {
    let (_, name) = SHORT_NAMES.iter().find(|(short, _)| names::is_same_noun(word, short))?;
    Some(name)
}

/// The path of a kind: its name, after its API version if that is not the preferred one.
pub(super) fn path(schema: &Schema, kind: &Kind) -> String {
    match find(schema, "", &kind.name) {
        Some(preferred) if preferred.api_version != kind.api_version => format!("{} {}", kind.api_version, kind.name),
        _ => kind.name.clone(),
    }
}

/// Splits `apps/v1 Deployment.spec` or `apps/v1/Deployment.spec` into the API version, if any, and the rest.
pub fn split_api_version(path: &str) -> (&str, &str) {
    match path.split_once(' ').or_else(|| path.rsplit_once('/')) {
        Some((api_version, rest)) => (api_version, rest.trim_start()),
        None => ("", path),
    }
}
