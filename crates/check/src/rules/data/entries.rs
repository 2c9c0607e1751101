use std::collections::HashMap;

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

pub(super) static HOOKS: &[Hook] = &[
    on(
        "ConfigMap.data ConfigMap.binaryData Secret.data Secret.stringData",
        |cx, data| {
            data.entries()
                .for_each(|entry| _ = cx.format(entry.key, formats::data_key));
        },
    ),
    on("ConfigMap.binaryData", |cx, binary| {
        cx.unique(
            entries_at(cx.owner(), "data")
                .chain(binary.entries())
                .map(|entry| entry.key),
            "key",
        );
    }),
    on("ConfigMap", |cx, object| check_size(cx, object, "data", "binaryData")),
    on("Secret", |cx, object| check_size(cx, object, "stringData", "data")),
];

fn check_size<'a>(cx: &mut Context<'a>, object: Node<'a>, plain: &str, encoded: &str) {
    const MAX_BYTES: usize = 1 << 20;
    let values = |field| entries_at(object, field).filter_map(|entry| Some((entry.name(), entry.value.as_str()?)));
    if values(plain)
        .chain(values(encoded))
        .map(|(_, value)| value.len())
        .sum::<usize>()
        <= MAX_BYTES
    {
        return;
    }
    let decoded = values(encoded).map(|(key, value)| (key, decode_base64(value).map_or(0, |bytes| bytes.len())));
    // A plain value takes the place of an encoded one with the same key.
    let sizes: HashMap<_, _> = decoded
        .chain(values(plain).map(|(key, value)| (key, value.len())))
        .collect();
    let bytes: usize = sizes.values().sum();
    if bytes > MAX_BYTES {
        let reason = format!("brings the object to {bytes} bytes of data, and the limit is {MAX_BYTES}");
        cx.forbid_interim(non_zero_at(object, plain).or(object.get(encoded)), &reason);
    }
}

pub(super) static CASES: &[Case] = &[
    good(SECRET, "stringData: {.env: a, A_b-c: d}, data: {.env: YQ==}"),
    bad(SECRET, "stringData: {my key: a}"),
    bad(SECRET, "kind: ConfigMap, data: {a: b}, binaryData: {a: YQ==}"),
];
