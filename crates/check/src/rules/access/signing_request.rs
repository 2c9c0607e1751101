use crate::rules::prelude::*;
use crate::scalars::decode_base64;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSigningRequest,
    severity: Severity::Error,
    explanation: "A CertificateSigningRequest holds a PEM certificate request in base64, names its signer as \
        `domain/name`, lists each usage once, and asks for at least ten minutes. The request's own content and \
        signature are not checked.",
    bad: "\
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata:
  name: ada
spec:
  signerName: kube-apiserver-client
  usages: [client auth]
  request: |
    LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RFlXUmhNQ293QlFZ
    REsyVndBeUVBeDhPVFFGVUpPb2hLN3ZQQwp4Ry95SUdqcVprL2xTeVgreXBHUERvbDErTUtnQURBRkJnTXJaWEFEUVFEd2lrQnJZ
    NUFIazBtVFIwdHAzblNNCitTamVyZzFEOFpxbVJ1bmJPZm5GejNxaG91STRzalBDMUMxdmdBcU00K29DZHZKbThFZk5BRDI5SXVK
    WG5kTU4KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
",
    good: "\
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata:
  name: ada
spec:
  signerName: kubernetes.io/kube-apiserver-client
  usages: [client auth]
  request: |
    LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RFlXUmhNQ293QlFZ
    REsyVndBeUVBeDhPVFFGVUpPb2hLN3ZQQwp4Ry95SUdqcVprL2xTeVgreXBHUERvbDErTUtnQURBRkJnTXJaWEFEUVFEd2lrQnJZ
    NUFIazBtVFIwdHAzblNNCitTamVyZzFEOFpxbVJ1bmJPZm5GejNxaG91STRzalBDMUMxdmdBcU00K29DZHZKbThFZk5BRDI5SXVK
    WG5kTU4KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
",
};

pub(super) static HOOKS: &[Hook] = &[
    on("CertificateSigningRequestSpec.request", |cx, request| {
        let is_pem = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains("-----BEGIN CERTIFICATE REQUEST-----");
        if !request.is_empty() && !request.as_str().and_then(decode_base64).is_none_or(is_pem) {
            cx.refuse(
                request,
                "must be the base64 of a file that says `BEGIN CERTIFICATE REQUEST`",
            );
        }
    }),
    on("CertificateSigningRequestSpec.expirationSeconds", |cx, seconds| {
        cx.range(seconds, 600..)
    }),
    on("certificates/v1.CertificateSigningRequestSpec", |cx, spec| {
        cx.format(non_zero_at(spec, "signerName"), signer);
        cx.require(spec, "usages", &[]);
        cx.unique(items_at(spec, "usages"), "usage");
    }),
];

fn signer(text: &str) -> formats::Verdict {
    let (domain, name) = text
        .split_once('/')
        .ok_or("must be a domain and a name, such as `example.com/signer`")?;
    formats::demand(
        text != "kubernetes.io/legacy-unknown",
        "is only for requests made through the beta API",
    )?;
    formats::domain(domain).map_err(|flaw| format!("has a part before the `/` that {flaw}"))?;
    name.split('.')
        .try_for_each(formats::dns_subdomain)
        .map_err(|flaw| format!("has a part after the `/` that {flaw}"))
}

pub(super) static CASES: &[Case] = &[bad(
    FILE,
    "{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: a}, \
    spec: {signerName: a.example/b, usages: [signing], request: YQ==}}",
)];
