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

pub(super) static HOOKS: &[Hook] = &[on("Secret.type", |cx, node| {
    let secret = cx.owner();
    if ["data", "stringData"]
        .iter()
        .filter_map(|field| secret.get(field))
        .any(|data| data.value() != Value::Map)
    {
        return;
    }
    match node.as_str().and_then(|name| name.strip_prefix("kubernetes.io/")) {
        Some("tls") => ["tls.crt", "tls.key"]
            .into_iter()
            .for_each(|key| _ = require(cx, node, &[key])),
        Some("basic-auth") => _ = require(cx, node, &["username", "password"]),
        Some("ssh-auth") => {
            if let Some(key) = require(cx, node, &["ssh-privatekey"]).filter(|key| key.value.is_empty()) {
                cx.forbid_interim(key.value, "must not be empty");
            }
        }
        Some("dockercfg") => registry_credential(cx, node, ".dockercfg"),
        Some("dockerconfigjson") => registry_credential(cx, node, ".dockerconfigjson"),
        Some("service-account-token") => {
            const ACCOUNT: &str = "kubernetes.io/service-account.name";
            if secret
                .at("metadata.annotations")
                .and_then(|annotations| annotations.get(ACCOUNT))
                .is_none_or(Node::is_empty)
            {
                cx.say(node, format!("A Secret of this type needs the annotation `{ACCOUNT}`."));
            }
        }
        _ => {}
    }
})];

/// The entry for one of `keys`. `stringData` wins over `data`.
fn require<'a>(cx: &mut Context<'a>, secret_type: Node<'a>, keys: &[&str]) -> Option<Entry<'a>> {
    let secret = cx.owner();
    let mut all = entries_at(secret, "stringData").chain(entries_at(secret, "data"));
    let found = all.clone().find(|entry| keys.contains(&entry.name()));
    if found.is_none() {
        let message = format!(
            "A Secret of this type needs the key {}.",
            list(keys.iter().copied(), "or")
        );
        cx.push(
            match all.find(|entry| typo_distance(entry.name(), keys[0]).is_some_and(|distance| distance < 2)) {
                Some(near) => {
                    Finding::on_span(RULE.id(), near.key.span(), message).with_replacement(near.key, keys[0], false)
                }
                None => Finding::on_span(RULE.id(), secret_type.headline(), message),
            },
        );
    }
    found
}

fn registry_credential<'a>(cx: &mut Context<'a>, secret_type: Node<'a>, key: &str) {
    let Some(entry) = require(cx, secret_type, &[key]).filter(|entry| cx.is_error_free(entry.value)) else {
        return;
    };
    let written = entry.value.as_str().unwrap_or_default();
    let is_plain = entries_at(cx.owner(), "stringData").any(|plain| plain == entry);
    let bytes = if is_plain {
        written.into()
    } else {
        decode_base64(written).unwrap_or_default()
    };
    let parsed = serde_json::from_str::<serde_json::Value>(&String::from_utf8_lossy(&bytes));
    if !parsed.is_ok_and(|json| json.is_object() || json.is_null()) {
        cx.forbid_interim(entry.value, "must hold a JSON object");
    }
}

pub(super) static CASES: &[Case] = &[
    good(
        SECRET,
        "type: kubernetes.io/tls, data: {tls.crt: ''}, stringData: {tls.key: k}",
    ),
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
