use super::OBJECT;
use crate::pem;
use crate::rules::is_placeholder;
use crate::rules::prelude::*;
use crate::scalars::decode_base64;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::BadKeyPair,
    severity: Severity::Warning,
    explanation: "A Secret of the type `kubernetes.io/tls` does not hold a PEM certificate and its private key. \
        The server stores it, but nothing can serve TLS with it. `kubectl create secret tls` fills in both from \
        their files. A Secret that needs no key can have the type `Opaque`. Whether a certificate and a key belong \
        together is checked for RSA and ECDSA.",
    bad: "\
apiVersion: v1
kind: Secret
metadata:
  name: trusted
type: kubernetes.io/tls
stringData:
  ca.crt: the certificate of an authority
  tls.crt: unused
  tls.key: unused
",
    good: "\
apiVersion: v1
kind: Secret
metadata:
  name: trusted
type: Opaque
stringData:
  ca.crt: the certificate of an authority
",
};

pub(super) static HOOKS: &[Hook] = &[on("Secret", check_secret)];

/// A private key with fewer bytes may leave out its public half, as those of Ed25519 do.
const MIN_BYTES_WITH_PUBLIC_KEY: usize = 100;

/// These bytes of a public key lie in the modulus of RSA and in the first coordinate of ECDSA, however it is encoded.
const TELLING_BYTES: std::ops::Range<usize> = 10..28;

/// What manifix writes in a PEM block where a chart calls `genCA` or the like. Helm would put a real one there.
const STAND_IN: &str = "FAKEFAKEFAKEFAKE";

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
            "does not hold a PEM private key, or holds one that needs a password.",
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
    (!text.contains(STAND_IN)).then_some(File { node, text })
}

fn is_of_other_pair(private_key: &[u8], public_key: &[u8]) -> bool {
    let Some(telling) = public_key.get(TELLING_BYTES) else {
        return false;
    };
    let holds_public_key = private_key.windows(telling.len()).any(|bytes| bytes == telling);
    private_key.len() >= MIN_BYTES_WITH_PUBLIC_KEY && !holds_public_key
}

pub(super) static CASES: &[Case] = &[
    bad(
        OBJECT,
        "kind: Secret, type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}",
    )
    .since(27),
    good(OBJECT, "kind: Secret, stringData: {tls.crt: a, tls.key: b}"),
];

/// The certificates and keys here have only the outline of real ones, around one repeated byte.
#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD;

    use crate::rules::findings_in;

    const PUBLIC_KEY: [u8; 65] = [1; 65];
    const OTHER_PUBLIC_KEY: [u8; 65] = [2; 65];

    /// A DER sequence. The rule passes over the tags inside a block, so this serves for every element.
    fn sequence(content: &[u8]) -> Vec<u8> {
        let length = u8::try_from(content.len()).unwrap();
        [&[0x30, 0x81, length], content].concat()
    }

    fn block(label: &str, content: &[u8]) -> String {
        let base64 = STANDARD.encode(sequence(content));
        format!("-----BEGIN {label}-----\n{base64}\n-----END {label}-----\n")
    }

    fn certificate(public_key: &[u8]) -> String {
        let empty = sequence(&[]);
        let key_info = sequence(&[empty.clone(), sequence(public_key)].concat());
        block("CERTIFICATE", &sequence(&[empty.repeat(5), key_info].concat()))
    }

    fn private_key(public_key: &[u8]) -> String {
        block("EC PRIVATE KEY", &[&[0; 40], public_key].concat())
    }

    /// What is said of the two files, which must be the same in `stringData` and in `data`.
    fn messages(certificate: &str, key: &str) -> Vec<String> {
        let check = |files: String| -> Vec<String> {
            let text =
                format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, type: kubernetes.io/tls, {files}}}");
            findings_in(&text).into_iter().map(|finding| finding.message).collect()
        };
        let plain = check(format!("stringData: {{tls.crt: {certificate:?}, tls.key: {key:?}}}"));
        let [certificate, key] = [certificate, key].map(|file| STANDARD.encode(file));
        assert_eq!(
            check(format!("data: {{tls.crt: {certificate}, tls.key: {key}}}")),
            plain
        );
        plain
    }

    #[test]
    fn the_key_must_be_that_of_the_first_certificate() {
        let chain = certificate(&PUBLIC_KEY) + &certificate(&OTHER_PUBLIC_KEY);
        assert!(messages(&chain, &private_key(&PUBLIC_KEY)).is_empty());
        assert_eq!(
            messages(&chain, &private_key(&OTHER_PUBLIC_KEY)),
            ["`tls.key` is not the key of the first certificate in `tls.crt`."]
        );
    }

    #[test]
    fn a_key_too_short_to_hold_its_public_half_passes() {
        assert!(messages(&certificate(&PUBLIC_KEY), &private_key(&[])).is_empty());
    }

    #[test]
    fn the_stand_ins_of_a_rendered_chart_pass() {
        let stand_in = |label| {
            format!(
                "-----BEGIN {label}-----\n{}\n-----END {label}-----\n",
                "FAKE".repeat(16)
            )
        };
        assert!(messages(&stand_in("CERTIFICATE"), &stand_in("RSA PRIVATE KEY")).is_empty());
    }

    #[test]
    fn a_path_is_no_key() {
        assert_eq!(
            messages(&certificate(&PUBLIC_KEY), "certs/web.key"),
            ["`tls.key` does not hold a PEM private key, or holds one that needs a password."]
        );
    }
}
