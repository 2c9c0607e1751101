//! Kinds, by the names that people give them.

use std::cmp::Reverse;

use manifix_schema::{Availability, Kind, Schema};

/// The kinds that most manifests are made of, commonest first.
const COMMON: [&str; 12] = [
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

/// As `kubectl api-resources` lists them.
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

/// The kinds that are served and have a schema: common ones first, and of one name the API version to prefer.
pub(super) fn ranked(schema: &Schema) -> Vec<&Kind> {
    let mut kinds: Vec<_> = schema.served_kinds().filter(|kind| kind.root.is_some()).collect();
    kinds.sort_by_key(|&kind| {
        (
            COMMON
                .iter()
                .position(|&name| name == kind.name)
                .unwrap_or(COMMON.len()),
            &kind.name,
            demerits(kind),
        )
    });
    kinds
}

/// Each served kind once.
pub(super) fn served(schema: &Schema) -> Vec<&Kind> {
    let mut kinds = ranked(schema);
    kinds.dedup_by_key(|&mut kind| (&kind.name, kind.group()));
    kinds
}

fn demerits(kind: &Kind) -> impl Ord {
    let is_served = kind.availability == Availability::Served;
    let flaws = [
        !is_served,
        kind.replacement.is_some(),
        kind.deprecated.is_some(),
        !kind.group().is_empty(),
    ];
    let is_draft = kind.api_version.contains("alpha") || kind.api_version.contains("beta");
    (flaws, is_draft, kind.group(), Reverse(&kind.api_version))
}

/// The kind of exactly this name: in this API version if it is there, or else in the one to prefer.
pub(super) fn named<'a>(schema: &'a Schema, api_version: &str, name: &str) -> Option<&'a Kind> {
    let namesakes = schema
        .kinds
        .iter()
        .filter(|kind| kind.root.is_some() && kind.name == name);
    namesakes.min_by_key(|kind| (kind.api_version != api_version, demerits(kind)))
}

/// The same, in any case, in the plural, or by its short name.
pub(super) fn called<'a>(schema: &'a Schema, api_version: &str, word: &str) -> Option<&'a Kind> {
    let names = || schema.kinds.iter().map(|kind| kind.name.as_str());
    let short = || {
        SHORT_NAMES
            .iter()
            .find(|(short, _)| same_noun(word, short))
            .map(|&(_, name)| name)
    };
    named(schema, api_version, pick(word, names).or_else(short)?)
}

/// The one of `names` that `word` is, allowing for case and number only if it must.
pub(super) fn pick<'a, I: Iterator<Item = &'a str>>(word: &str, names: impl Fn() -> I) -> Option<&'a str> {
    let tests: [fn(&str, &str) -> bool; 3] = [|a, b| a == b, str::eq_ignore_ascii_case, same_noun];
    tests
        .into_iter()
        .find_map(|is_same| names().find(|name| is_same(word, name)))
}

pub(super) fn same_noun(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let is_with = |stem: &str, ending: &str| {
        let parts = long.split_at_checked(stem.len());
        parts.is_some_and(|(start, end)| start.eq_ignore_ascii_case(stem) && end.eq_ignore_ascii_case(ending))
    };
    ["", "s", "es"].iter().any(|ending| is_with(short, ending))
        || short.strip_suffix(['y', 'Y']).is_some_and(|stem| is_with(stem, "ies"))
}

/// How the paths of a kind start.
pub(super) fn path(schema: &Schema, kind: &Kind) -> String {
    match named(schema, "", &kind.name) {
        Some(preferred) if preferred.api_version != kind.api_version => format!("{} {}", kind.api_version, kind.name),
        _ => kind.name.clone(),
    }
}
