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

pub(super) static HOOKS: &[Hook] = &[
    on("ServiceAccountTokenProjection.expirationSeconds", |cx, seconds| {
        cx.range(seconds, 600..=1 << 32)
    }),
    on("ClusterTrustBundleProjection", |cx, bundle| {
        cx.exactly_one(bundle, &["name", "signerName"]);
        cx.at_most_one(bundle, &["name", "labelSelector"]);
    }),
    on(
        "ClusterTrustBundleProjection.signerName PodCertificateProjection.signerName",
        |cx, name| {
            cx.format(name, |name| {
                let (domain, path) = name.split_once('/').unwrap_or_default();
                formats::demand(
                    domain.contains('.'),
                    "must be a domain and a path, such as `example.com/signer`",
                )?;
                formats::dns_subdomain(domain).and_then(|()| formats::dns_subdomain(path))
            });
        },
    ),
    on("PodCertificateProjection", |cx, certificate| {
        const DAY: i64 = 24 * 3600;
        const PATHS: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];
        cx.one_of(
            non_zero_at(certificate, "keyType"),
            &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"],
        );
        let domain = string_at(certificate, "signerName")
            .split('/')
            .next()
            .unwrap_or_default();
        let is_built_in = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
        cx.range(
            certificate.get("maxExpirationSeconds"),
            3600..=if is_built_in { DAY } else { 91 * DAY },
        );
        if PATHS.iter().all(|path| non_zero_at(certificate, path).is_none()) {
            cx.refuse(certificate, &format!("needs {}", list(PATHS, "or")));
        }
        cx.unique(PATHS.iter().filter_map(|path| certificate.get(path)), "path");
    }),
];

pub(super) static CASES: &[Case] = &[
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
