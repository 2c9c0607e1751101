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

pub(super) static HOOKS: &[Hook] = &[
    on(
        "SecretVolumeSource.defaultMode ConfigMapVolumeSource.defaultMode DownwardAPIVolumeSource.defaultMode \
        ProjectedVolumeSource.defaultMode KeyToPath.mode DownwardAPIVolumeFile.mode",
        mode,
    ),
    on(
        "KeyToPath.path DownwardAPIVolumeFile.path ClusterTrustBundleProjection.path PodCertificateProjection.keyPath \
        PodCertificateProjection.certificateChainPath PodCertificateProjection.credentialBundlePath",
        |cx, path| _ = cx.format(path, file_path),
    ),
    on("ServiceAccountTokenProjection.path", |cx, path| {
        if cx.since(30) {
            cx.format(path, file_path);
        }
    }),
    on("ProjectedVolumeSource.sources", |cx, sources| {
        let files = sources
            .items()
            .flat_map(Node::entries)
            .flat_map(|source| items_at(source.value, "items"));
        cx.unique(files.filter_map(|file| file.get("path")), "path");
    }),
];

/// The kubelet keeps names that start with `..` for itself.
fn file_path(path: &str) -> formats::Verdict {
    formats::descending_path(path)?;
    formats::demand(!path.starts_with(".."), "must not start with `..`")
}

fn mode<'a>(cx: &mut Context<'a>, node: Node<'a>) {
    let Some(number) = node.as_int().filter(|number| !(0..=0o777).contains(number)) else {
        return;
    };
    let finding = cx.fault(
        node,
        &format!("must lie between 0 and `0777`, which is 511, but it is {number}"),
    );
    cx.push(match i64::from_str_radix(node.source(), 8) {
        Ok(meant @ 0..=0o777) => {
            // JSON has no octal numbers.
            let is_json = node.key().is_some_and(|key| key.style() == Style::Quoted);
            let written = if is_json {
                meant.to_string()
            } else {
                format!("0{meant:o}")
            };
            let title = format!("Write the mode as `{written}`");
            finding.fix(Fix::new(title, true, vec![Edit::replace(node.span(), written)]))
        }
        _ => finding,
    });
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
