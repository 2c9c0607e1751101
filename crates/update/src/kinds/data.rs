//! ConfigMaps and Secrets.

use serde_json::Value as Json;

use crate::cases::{Case, Fixture, accepted, refused};
use crate::difference::Difference;
use crate::path::{Path, Step};
use crate::transition::{Limit, Transition};

pub(super) fn check_config_map(update: &mut Transition) {
    if *update.before("immutable") != true {
        return;
    }
    update.refuse("immutable", Limit::OnceSet);
    update.refuse("data", Limit::MarkedImmutable);
    update.refuse("binaryData", Limit::MarkedImmutable);
    refuse_empty_map(update, "binaryData");
}

pub(super) fn check_secret(update: &mut Transition) {
    update.freeze("type");
    if *update.before("immutable") != true {
        return;
    }
    update.refuse("immutable", Limit::OnceSet);
    let data = Path::of("data");
    let mut differences = update.differences_at(&data);
    for difference in &mut differences {
        lead_to_string_data(difference, update.manifest);
    }
    update.refuse_these(data, Limit::MarkedImmutable, differences);
}

/// An empty map is stored as none, and here alone the server tells the two apart.
fn refuse_empty_map(update: &mut Transition, field: &str) {
    let is_written_empty = update.manifest[field]
        .as_object()
        .is_some_and(|entries| entries.is_empty());
    if is_written_empty && update.before(field).is_null() {
        let difference = Difference {
            path: Path::of(field),
            old: Json::Null,
            new: update.manifest[field].clone(),
        };
        update.refuse_these(Path::of(field), Limit::MarkedImmutable, vec![difference]);
    }
}

/// What is stored in `data` may be written in `stringData`.
fn lead_to_string_data(difference: &mut Difference, manifest: &Json) {
    let mut as_text = difference.path.clone();
    as_text.0[0] = Step::Key("stringData".into());
    if !as_text.get(manifest).is_null() {
        difference.path = as_text;
    }
}

const CONFIG_MAP: Fixture = Fixture("{apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: b}}");
const SECRET: Fixture = Fixture("{apiVersion: v1, kind: Secret, data: {a: Yg==}}");

pub(crate) static CASES: &[Case] = &[
    refused(CONFIG_MAP, "", "data: {a: c}"),
    refused(CONFIG_MAP, "", "immutable: null"),
    accepted(CONFIG_MAP, "immutable: false", "data: {a: c}"),
    accepted(CONFIG_MAP, "", "metadata: {labels: {a: b}}"),
    refused(CONFIG_MAP, "", "binaryData: {}"),
    refused(SECRET, "", "type: example.com/token"),
    accepted(SECRET, "", "type: Opaque, data: {a: Yw==}"),
    refused(SECRET, "immutable: true", "immutable: true, stringData: {a: c}"),
    accepted(
        SECRET,
        "immutable: true",
        "immutable: true, data: null, stringData: {a: b}",
    ),
    // Nothing is stored in `stringData`, so to leave a key out of it removes nothing.
    accepted(SECRET, "immutable: true, stringData: {b: c}", "immutable: true"),
];
