use super::VOLUME;
use crate::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidProjection,
    severity: Severity::Error,
    explanation: "A projected token lives for ten minutes at least, and a projected trust bundle or certificate must \
        say whose it is and where it goes.",
    bad: "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  serviceAccountName: web
  volumes:
  - name: token
    projected:
      sources:
      - serviceAccountToken: {path: token, expirationSeconds: 60}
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
  serviceAccountName: web
  volumes:
  - name: token
    projected:
      sources:
      - serviceAccountToken: {path: token, expirationSeconds: 600}
  containers:
  - name: web
    image: nginx:1.27
",
};

#[derive(Hash)]
struct CertificateWithoutPath;

impl Violation for CertificateWithoutPath {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} needs {}.", list(PATH_FIELDS, "or"))
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("ServiceAccountTokenProjection.expirationSeconds", |cx, seconds| {
        cx.range(seconds, 600..=1 << 32)
    }),
    on("ClusterTrustBundleProjection", check_trust_bundle),
    on(
        "ClusterTrustBundleProjection.signerName PodCertificateProjection.signerName",
        |cx, name| _ = cx.format(name, signer_name),
    ),
    on("PodCertificateProjection", check_certificate),
    on("PodCertificateProjection.userAnnotations", |cx, annotations| {
        for annotation in annotations.entries() {
            cx.format(annotation.key, key_with_domain);
        }
    }),
];

/// The fields that say where a certificate and its key are written.
const PATH_FIELDS: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];
const KEY_TYPES: &[&str] = &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"];

fn check_trust_bundle<'a>(cx: &mut Context<'a>, bundle: Node<'a>) {
    cx.exactly_one(bundle, &["name", "signerName"]);
    cx.at_most_one(bundle, &["name", "labelSelector"]);
}

fn check_certificate<'a>(cx: &mut Context<'a>, certificate: Node<'a>) {
    const HOUR: i64 = 3600;
    const DAY: i64 = 24 * HOUR;
    cx.one_of(non_zero_at(certificate, "keyType"), KEY_TYPES);

    let signer = string_at(certificate, "signerName");
    let max_seconds = if is_built_in_signer(signer) { DAY } else { 91 * DAY };
    cx.range(certificate.get("maxExpirationSeconds"), HOUR..=max_seconds);

    let has_path = PATH_FIELDS
        .iter()
        .any(|field| non_zero_at(certificate, field).is_some());
    if !has_path {
        cx.report(certificate, CertificateWithoutPath);
    }
    let paths = PATH_FIELDS.iter().filter_map(|field| certificate.get(field));
    cx.unique(paths, "path");
}

fn key_with_domain(key: &str) -> formats::FormatResult {
    formats::annotation_key(key)?;
    formats::demand(key.contains('/'), "needs a domain in front, such as `example.com/`")
}

fn is_built_in_signer(signer: &str) -> bool {
    let domain = signer.split('/').next().unwrap_or_default();
    domain == "kubernetes.io" || domain.ends_with(".kubernetes.io")
}

fn signer_name(name: &str) -> formats::FormatResult {
    let (domain, path) = name.split_once('/').unwrap_or_default();
    formats::demand(
        domain.contains('.'),
        "must be a domain and a path, such as `example.com/signer`",
    )?;
    formats::dns_subdomain(domain)?;
    formats::dns_subdomain(path)
}

pub(super) static CASES: &[Case] = &[
    bad(
        VOLUME,
        "projected: {sources: [{podCertificate: \
        {signerName: a.io/b, keyType: ED25519, keyPath: k, userAnnotations: {team: a}}}]}",
    )
    .since(37),
    bad(VOLUME, "projected: {sources: [{clusterTrustBundle: {path: p}}]}").since(37),
    bad(
        VOLUME,
        "projected: {sources: [{clusterTrustBundle: {path: p, signerName: mine}}]}",
    )
    .since(37),
    bad(
        VOLUME,
        "projected: {sources: [{podCertificate: {signerName: a.io/b, keyType: ED25519}}]}",
    )
    .since(37),
];
