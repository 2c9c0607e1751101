use crate::pem;
use crate::rules::prelude::*;
use crate::rules::structure::not_checked;
use crate::scalars::decode_base64;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSigningRequest,
    severity: Severity::Error,
    explanation: "A CertificateSigningRequest holds a PEM certificate request in base64, names its signer as \
        `domain/name`, lists each usage once, and asks for at least ten minutes. A request that is whole gets a \
        `not-checked` note for its subject and its signature.",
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

#[derive(Hash)]
struct NotPemRequest;

impl Violation for NotPemRequest {
    fn message(&self, subject: Subject) -> String {
        format!("{subject} must be the base64 of a whole PEM file that says `BEGIN CERTIFICATE REQUEST`.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on("CertificateSigningRequestSpec.request", check_request),
    on("CertificateSigningRequestSpec.expirationSeconds", |cx, seconds| {
        cx.range(seconds, 600..)
    }),
    on("certificates/v1.CertificateSigningRequestSpec", check_spec),
];

fn check_request<'a>(cx: &mut Context<'a>, request: Node<'a>) {
    if request.is_empty() {
        return;
    }
    let Some(bytes) = request.as_str().and_then(decode_base64) else {
        return;
    };
    if pem::fields(&String::from_utf8_lossy(&bytes), "CERTIFICATE REQUEST").is_none() {
        cx.report(request, NotPemRequest);
    }
}

fn check_spec<'a>(cx: &mut Context<'a>, spec: Node<'a>) {
    cx.format(non_zero_at(spec, "signerName"), signer_name);
    cx.require(spec, "usages", &[]);
    cx.unique(items_at(spec, "usages"), "usage");
    if let Some(request) = spec.entry("request")
        && cx.is_error_free(spec)
    {
        cx.push(not_checked::signing_request(request.key.span()));
    }
}

fn signer_name(text: &str) -> formats::FormatResult {
    let (domain, name) = text.split_once('/').ok_or(formats::Flaw::Unmet(
        "must be a domain and a name, such as `example.com/signer`",
    ))?;
    formats::demand(
        text != "kubernetes.io/legacy-unknown",
        "is only for requests made through the beta API",
    )?;
    formats::domain(domain).map_err(|flaw| flaw.in_part("a part before the `/`"))?;
    for part in name.split('.') {
        formats::dns_subdomain(part).map_err(|flaw| flaw.in_part("a part after the `/`"))?;
    }
    Ok(())
}

pub(super) static CASES: &[Case] = &[bad(
    FILE,
    "{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: a}, \
    spec: {signerName: a.example/b, usages: [signing], request: YQ==}}",
)];
