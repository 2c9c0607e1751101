use manifix_yaml::Entry;

use super::SECRET;
use crate::rules::prelude::*;
use crate::scalars::decode_base64;
use crate::spelling::typo_distance;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidSecret,
    severity: Severity::Error,
    explanation: "A Secret of a built-in `type` must hold the keys of that type, and a registry credential must be a \
        JSON object.",
    bad: "\
apiVersion: v1
kind: Secret
metadata:
  name: registry
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: \"user:password\"
",
    good: "\
apiVersion: v1
kind: Secret
metadata:
  name: registry
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{\"auths\": {}}'
",
};

#[derive(Hash)]
enum Fault {
    MissingKey { one_of: &'static [&'static str] },
    MissingAccountAnnotation,
    EmptyPrivateKey,
    NotJsonObject,
}

impl Violation for Fault {
    fn message(&self, subject: Subject) -> String {
        match self {
            Self::MissingKey { one_of } => {
                format!(
                    "A Secret of this type needs the key {}.",
                    list(one_of.iter().copied(), "or")
                )
            }
            Self::MissingAccountAnnotation => {
                format!("A Secret of this type needs the annotation `{ACCOUNT_ANNOTATION}`.")
            }
            Self::EmptyPrivateKey => format!("{subject} must not be empty."),
            Self::NotJsonObject => format!("{subject} must hold a JSON object."),
        }
    }
}

pub(super) static HOOKS: &[Hook] = &[on("Secret.type", check_type)];

const ACCOUNT_ANNOTATION: &str = "kubernetes.io/service-account.name";

fn check_type<'a>(cx: &mut Context<'a>, secret_type: Node<'a>) {
    // If the data has the wrong type, its keys are not known.
    let is_malformed = |field| cx.owner().get(field).is_some_and(|data| data.value() != Value::Map);
    if is_malformed("data") || is_malformed("stringData") {
        return;
    }
    match secret_type.as_str().unwrap_or_default() {
        "kubernetes.io/tls" => {
            require_key(cx, secret_type, &["tls.crt"]);
            require_key(cx, secret_type, &["tls.key"]);
        }
        "kubernetes.io/basic-auth" => _ = require_key(cx, secret_type, &["username", "password"]),
        "kubernetes.io/ssh-auth" => check_private_key(cx, secret_type),
        "kubernetes.io/dockercfg" => check_registry_credential(cx, secret_type, &[".dockercfg"]),
        "kubernetes.io/dockerconfigjson" => check_registry_credential(cx, secret_type, &[".dockerconfigjson"]),
        "kubernetes.io/service-account-token" => check_account_annotation(cx, secret_type),
        _ => {}
    }
}

/// The Secret must have one of these keys. Returns its entry, from `stringData` if both maps have one.
fn require_key<'a>(cx: &mut Context<'a>, secret_type: Node<'a>, one_of: &'static [&'static str]) -> Option<Entry<'a>> {
    let secret = cx.owner();
    let mut entries = entries_at(secret, "stringData").chain(entries_at(secret, "data"));
    if let Some(entry) = entries.clone().find(|entry| one_of.contains(&entry.name())) {
        return Some(entry);
    }

    let wanted = one_of[0];
    let is_typo = |entry: &Entry| typo_distance(entry.name(), wanted).is_some_and(|distance| distance < 2);
    let mut finding = cx.finding(secret_type, Fault::MissingKey { one_of });
    if let Some(typo) = entries.find(is_typo) {
        finding = finding
            .at(typo.key.span())
            .with_replacement(typo.key, wanted, Applicability::Maybe);
    }
    cx.push(finding);
    None
}

fn check_private_key<'a>(cx: &mut Context<'a>, secret_type: Node<'a>) {
    let Some(entry) = require_key(cx, secret_type, &["ssh-privatekey"]) else {
        return;
    };
    if entry.value.is_empty() {
        cx.forbid(entry.value, Fault::EmptyPrivateKey);
    }
}

fn check_registry_credential<'a>(cx: &mut Context<'a>, secret_type: Node<'a>, key: &'static [&'static str; 1]) {
    let Some(entry) = require_key(cx, secret_type, key) else {
        return;
    };
    if !cx.is_error_free(entry.value) {
        return;
    }
    let written = entry.value.as_str().unwrap_or_default();
    let is_plain_text = entries_at(cx.owner(), "stringData").any(|plain| plain == entry);
    let bytes = if is_plain_text {
        written.into()
    } else {
        decode_base64(written).unwrap_or_default()
    };
    if !formats::is_json_or_null(&String::from_utf8_lossy(&bytes), '{') {
        cx.forbid(entry.value, Fault::NotJsonObject);
    }
}

fn check_account_annotation<'a>(cx: &mut Context<'a>, secret_type: Node<'a>) {
    let annotations = cx.owner().at("metadata.annotations");
    let account = annotations.and_then(|annotations| annotations.get(ACCOUNT_ANNOTATION));
    if account.is_none_or(Node::is_empty) {
        cx.report(secret_type, Fault::MissingAccountAnnotation);
    }
}

pub(super) static CASES: &[Case] = &[
    bad(
        SECRET,
        "type: kubernetes.io/tls, data: {tls.crt: ''}, stringData: {tls.key: k}",
    )
    .reported_as(RuleCode::BadKeyPair)
    .since(27),
    bad(SECRET, "type: kubernetes.io/tls, data: {tls.crt: YQ==}"),
    bad(SECRET, "type: kubernetes.io/tls, data: {tls.cert: YQ==, tls.key: YQ==}"),
    good(SECRET, "type: kubernetes.io/basic-auth, stringData: {password: p}"),
    bad(SECRET, "type: kubernetes.io/basic-auth, stringData: {login: u}"),
    bad(SECRET, "type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: ''}"),
    good(SECRET, "type: kubernetes.io/dockercfg, data: {.dockercfg: e30=}"),
    bad(SECRET, "type: kubernetes.io/dockercfg, data: {.dockercfg: W10=}"),
    bad(SECRET, "type: kubernetes.io/service-account-token"),
    good(SECRET, "type: example.com/mine"),
];
