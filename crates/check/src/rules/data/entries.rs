use rustc_hash::FxHashMap;

use super::SECRET;
use crate::rules::prelude::*;
use crate::scalars::decode_base64;

pub(super) static RULE: Rule = Rule {
    code: RuleCode::InvalidData,
    severity: Severity::Error,
    explanation: "A key of a ConfigMap or Secret may become a file's name, so it has only letters, digits, `-`, `_` \
        and `.`. A ConfigMap cannot have it in both `data` and `binaryData`. \
        The values may take 1 MiB in all.",
    bad: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  conf/app.ini: debug=1
",
    good: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  app.ini: debug=1
",
};

#[derive(Hash)]
struct TooLarge {
    bytes: usize,
}

impl Violation for TooLarge {
    fn message(&self, subject: Subject) -> String {
        let Self { bytes } = self;
        format!("{subject} brings the object to {bytes} bytes of data, and the limit is {MAX_BYTES}.")
    }
}

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ConfigMap.data ConfigMap.binaryData Secret.data Secret.stringData",
        check_keys,
    ),
    on("ConfigMap.binaryData", check_unique_keys),
    on("ConfigMap", check_config_map_size),
    on("Secret", check_secret_size),
];

/// The server refuses an object whose decoded values take more in all.
const MAX_BYTES: usize = 1024 * 1024;

fn check_keys<'a>(cx: &mut Context<'a>, data: Node<'a>) {
    for entry in data.entries() {
        cx.format(entry.key, formats::data_key);
    }
}

fn check_unique_keys<'a>(cx: &mut Context<'a>, binary_data: Node<'a>) {
    let entries = entries_at(cx.owner(), "data").chain(binary_data.entries());
    cx.unique(entries.map(|entry| entry.key), "key");
}

fn check_config_map_size<'a>(cx: &mut Context<'a>, config_map: Node<'a>) {
    check_size(cx, config_map, "data", "binaryData");
}

fn check_secret_size<'a>(cx: &mut Context<'a>, secret: Node<'a>) {
    check_size(cx, secret, "stringData", "data");
}

fn check_size<'a>(cx: &mut Context<'a>, object: Node<'a>, plain_field: &str, base64_field: &str) {
    // Decoding only shortens a value, so most objects need none.
    let all_values = string_entries(object, plain_field).chain(string_entries(object, base64_field));
    let written_bytes: usize = all_values.map(|(_key, value)| value.len()).sum();
    if written_bytes <= MAX_BYTES {
        return;
    }

    let mut sizes = FxHashMap::default();
    for (key, value) in string_entries(object, base64_field) {
        let decoded = decode_base64(value).unwrap_or_default();
        sizes.insert(key, decoded.len());
    }
    // A plain value takes the place of an encoded one with the same key.
    for (key, value) in string_entries(object, plain_field) {
        sizes.insert(key, value.len());
    }
    let bytes: usize = sizes.values().sum();
    if bytes > MAX_BYTES {
        let data = non_zero_at(object, plain_field).or(object.get(base64_field));
        cx.forbid(data, TooLarge { bytes });
    }
}

/// The key and the value of each entry of the map in `field` whose value is a string.
fn string_entries<'a>(object: Node<'a>, field: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    entries_at(object, field).filter_map(|entry| Some((entry.name(), entry.value.as_str()?)))
}

pub(super) static CASES: &[Case] = &[
    good(SECRET, "stringData: {.env: a, A_b-c: d}, data: {.env: YQ==}"),
    bad(SECRET, "stringData: {my key: a}"),
    bad(SECRET, "kind: ConfigMap, data: {a: b}, binaryData: {a: YQ==}"),
];
