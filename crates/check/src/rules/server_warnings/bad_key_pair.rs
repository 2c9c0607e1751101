use super::OBJECT;
use crate::pem;
use crate::rules::is_placeholder;
use crate::rules::prelude::*;
use crate::scalars::decode_base64;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::BadKeyPair,
    severity: Severity::Warning,
    explanation: "A Secret of the type `kubernetes.io/tls` does not hold a PEM certificate and its private key. \
        The server stores it, but nothing can serve TLS with it. Whether the two belong together is checked for RSA \
        and ECDSA keys.",
    bad: "\
apiVersion: v1
kind: Secret
metadata:
  name: web
type: kubernetes.io/tls
stringData:
  tls.crt: certs/web.crt
  tls.key: certs/web.key
",
    good: "\
apiVersion: v1
kind: Secret
metadata:
  name: web
type: kubernetes.io/tls
stringData:
  tls.crt: |
    -----BEGIN CERTIFICATE-----
    MIHAMHQCAQEwBQYDK2VwMAwxCjAIBgNVBAMMAWEwIBcNMjYxMjMwMTAzNDMzWhgP
    MjEyNjEyMDYxMDM0MzNaMAwxCjAIBgNVBAMMAWEwKjAFBgMrZXADIQB91vmtzraK
    iI9EukdI6gQCrtTBMuFft7yKxUAPviX2rTAFBgMrZXADQQCh4VsH+Nql1fGSXIY1
    eDlrq/mQa4c+hSvLHHkiY7ycB/Bb3i9h4eFu+GQp++7rX9CTWCpBJBt0CDEGUwPB
    mvIH
    -----END CERTIFICATE-----
  tls.key: |
    -----BEGIN PRIVATE KEY-----
    MC4CAQAwBQYDK2VwBCIEICIvSmnIK+f5mVlEIfPPG3tpdE48tIN++0SecrvXbd/i
    -----END PRIVATE KEY-----
",
};

pub(super) static HOOKS: &[Hook] = &[on("Secret", check_secret)];

/// A private key with fewer bytes may leave out its public half, as those of Ed25519 do.
const MIN_BYTES_WITH_PUBLIC_KEY: usize = 100;

/// These bytes of a public key lie in the modulus of RSA and in the first coordinate of ECDSA, however it is encoded.
const TELLING_BYTES: std::ops::Range<usize> = 10..28;

/// One of the Secret's two files.
struct File<'a> {
    node: Node<'a>,
    text: String,
}

fn check_secret<'a>(cx: &mut Context<'a>, secret: Node<'a>) {
    if string_at(secret, "type") != "kubernetes.io/tls" || !cx.warns_of(secret, 27) {
        return;
    }
    let (Some(certificate), Some(key)) = (file(secret, "tls.crt"), file(secret, "tls.key")) else {
        return;
    };
    let certificate_fields = pem::fields(&certificate.text, "CERTIFICATE").unwrap_or_default();
    let Some(public_key) = pem::public_key(&certificate_fields) else {
        cx.warn_of_field(Some(certificate.node), 27, "does not hold a PEM certificate.");
        return;
    };
    match pem::fields(&key.text, "PRIVATE KEY") {
        None => cx.warn_of_field(
            Some(key.node),
            27,
            "does not hold a PEM private key without a password.",
        ),
        Some(private_key) if is_of_other_pair(&private_key, public_key) => {
            cx.warn_of_field(
                Some(key.node),
                27,
                "is not the key of the first certificate in `tls.crt`.",
            );
        }
        Some(_) => {}
    }
}

/// `None` if the Secret lacks it, or if another tool has yet to fill it in.
fn file<'a>(secret: Node<'a>, name: &str) -> Option<File<'a>> {
    let entry_in = |field| secret.get(field)?.entry(name);
    let plain = entry_in("stringData");
    let node = plain.or_else(|| entry_in("data"))?.value;
    let written = node.as_str().unwrap_or_default();
    if is_placeholder(written.trim()) || written.contains("{{") {
        return None;
    }
    let text = match plain {
        Some(_) => written.to_owned(),
        None => String::from_utf8_lossy(&decode_base64(written)?).into_owned(),
    };
    Some(File { node, text })
}

fn is_of_other_pair(private_key: &[u8], public_key: &[u8]) -> bool {
    let Some(telling) = public_key.get(TELLING_BYTES) else {
        return false;
    };
    let holds_public_key = private_key.windows(telling.len()).any(|bytes| bytes == telling);
    private_key.len() >= MIN_BYTES_WITH_PUBLIC_KEY && !holds_public_key
}

/// A Secret with an ECDSA certificate and this key. The keys of this file were made for it, and protect nothing.
macro_rules! with_key {
    ($key:literal) => {
        concat!(
            "\
apiVersion: v1
kind: Secret
metadata:
  name: web
type: kubernetes.io/tls
stringData:
  tls.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBADCBpgIBATAKBggqhkjOPQQDAjAMMQowCAYDVQQDDAFhMB4XDTI2MTIzMDEw
    MzQzM1oXDTI3MDEyOTEwMzQzM1owDDEKMAgGA1UEAwwBYTBZMBMGByqGSM49AgEG
    CCqGSM49AwEHA0IABLk0TxsHkI1FUl/QOEnFzprr4va7SqfeaYyrpHGejfugXMfb
    p6+3IkrLG0ia5kXU+vwjSQWRVoKdRQRkpgpbhkEwCgYIKoZIzj0EAwIDSQAwRgIh
    AMbrAzWqWAND9fU2lSTRnu3eGkzEqxp1gFecJOuzcy94AiEAyFYEoGxsV002snKt
    57+LKq3AmTuN0ktSpv07tPjfGRM=
    -----END CERTIFICATE-----
  tls.key: |
",
            $key
        )
    };
}

pub(super) static CASES: &[Case] = &[
    good(
        FILE,
        with_key!(
            "
    -----BEGIN PRIVATE KEY-----
    MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgrJPgmZ83BdsLfd7E
    MlS92YDDXzfD2+r81BRCObroZ/mhRANCAAS5NE8bB5CNRVJf0DhJxc6a6+L2u0qn
    3mmMq6Rxno37oFzH26evtyJKyxtImuZF1Pr8I0kFkVaCnUUEZKYKW4ZB
    -----END PRIVATE KEY-----
"
        ),
    ),
    bad(
        FILE,
        with_key!(
            "
    -----BEGIN EC PRIVATE KEY-----
    MHcCAQEEILfexVeXjb8ozQ1/91DqrKyAnRpnP7rIesPzac1bdw5IoAoGCCqGSM49
    AwEHoUQDQgAEg2WXckOBlbwwoV1YcONj1fUbE/YElu9il504TZfLukDkz3Ggp75e
    CC7NDPup9qnGnEtcE/owDgFFhOWSINYgCQ==
    -----END EC PRIVATE KEY-----
"
        ),
    )
    .since(27),
    bad(FILE, with_key!("    key")).since(27),
    bad(
        OBJECT,
        "kind: Secret, type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}",
    )
    .since(27),
    good(OBJECT, "kind: Secret, stringData: {tls.crt: a, tls.key: b}"),
];
