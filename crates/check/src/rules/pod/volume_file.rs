use std::ops::RangeInclusive;

use manifix_diagnostic::{Edit, Fix};
use manifix_yaml::Style;

use super::VOLUME;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidVolumeFile,
    severity: Severity::Error,
    explanation: "A file in a volume has a relative path, and a mode from 0 to `0777`. Without its leading zero a \
        mode is read as decimal, in which `0777` is 511.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  volumes:
  - name: keys
    secret:
      secretName: keys
      defaultMode: 644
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
  volumes:
  - name: keys
    secret:
      secretName: keys
      defaultMode: 0644
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct ModeOutOfRange {
    number: i64,
}

impl Violation for ModeOutOfRange {
    fn message(&self, subject: Subject) -> String {
        let Self { number } = self;
        format!("{subject} must lie between 0 and `0777`, which is 511, but it is {number}.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "SecretVolumeSource.defaultMode ConfigMapVolumeSource.defaultMode DownwardAPIVolumeSource.defaultMode \
        ProjectedVolumeSource.defaultMode KeyToPath.mode DownwardAPIVolumeFile.mode",
        check_mode,
    ),
    on(
        "KeyToPath.path DownwardAPIVolumeFile.path ClusterTrustBundleProjection.path PodCertificateProjection.keyPath \
        PodCertificateProjection.certificateChainPath PodCertificateProjection.credentialBundlePath",
        |cx, path| _ = cx.format(path, file_path),
    ),
    on("ServiceAccountTokenProjection.path", check_token_path),
    on("ProjectedVolumeSource.sources", check_unique_paths),
];

const VALID_MODES: RangeInclusive<i64> = 0..=0o777;

fn check_mode<'a>(cx: &mut Context<'a>, mode: Node<'a>) {
    let Some(number) = mode.as_int() else { return };
    if VALID_MODES.contains(&number) {
        return;
    }
    let mut finding = cx.finding(mode, ModeOutOfRange { number });
    if let Some(fix) = octal_fix(mode) {
        finding = finding.fix(fix);
    }
    cx.push(finding);
}

/// The fix for a mode such as `644`, whose digits were meant as octal.
fn octal_fix(mode: Node) -> Option<Fix> {
    let meant = i64::from_str_radix(mode.source(), 8).ok()?;
    if !VALID_MODES.contains(&meant) {
        return None;
    }
    // A quoted key suggests JSON, which has no octal numbers.
    let is_json = mode.key().is_some_and(|key| key.style() == Style::Quoted);
    let text = if is_json {
        meant.to_string()
    } else {
        format!("0{meant:o}")
    };
    let title = format!("Write the mode as `{text}`");
    Some(Fix::new(title, true, vec![Edit::replace(mode.span(), text)]))
}

fn check_token_path<'a>(cx: &mut Context<'a>, path: Node<'a>) {
    if cx.since(30) {
        cx.format(path, file_path);
    }
}

/// The sources of a projected volume all write to one folder.
fn check_unique_paths<'a>(cx: &mut Context<'a>, sources: Node<'a>) {
    let projections = sources.items().flat_map(Node::entries);
    let files = projections.flat_map(|projection| items_at(projection.value, "items"));
    cx.unique(files.filter_map(|file| file.get("path")), "path");
}

fn file_path(path: &str) -> formats::FormatResult {
    formats::descending_path(path)?;
    // The kubelet keeps names that start with `..` for itself.
    formats::demand(!path.starts_with(".."), "must not start with `..`")
}

pub(super) static CASES: &[Case] = &[
    good(
        VOLUME,
        "secret: {secretName: s, defaultMode: 511, items: [{key: k, path: a/..b}]}",
    ),
    bad(VOLUME, "configMap: {name: c, items: [{key: k, path: p, mode: 512}]}"),
    bad(VOLUME, "configMap: {name: c, items: [{key: k, path: /etc/p}]}"),
    bad(VOLUME, "configMap: {name: c, items: [{key: k, path: ..p}]}"),
    bad(
        VOLUME,
        "projected: {sources: [{secret: {name: s, items: [{key: k, path: p}]}}, \
        {configMap: {name: c, items: [{key: k, path: p}]}}]}",
    ),
];
