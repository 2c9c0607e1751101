//! The wasm-bindgen API, with values as JavaScript gets them.

use gloo::utils::format::JsValueSerdeExt;
use manifix_schema::{Version, bundled_pack};
use manifix_wasm::Workspace;
use serde_json::{Value, json};
use wasm_bindgen::{JsError, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::{BROKEN, mended};

const TWO_HOMES: &str = include_str!("../../web/examples/two-homes.yaml");

fn workspace(version: Version) -> Workspace {
    Workspace::new(bundled_pack(version)).unwrap()
}

fn to_json(result: Result<JsValue, JsError>) -> Value {
    result.unwrap().into_serde().unwrap()
}

fn fix(text: &str, options: Value) -> Result<JsValue, JsError> {
    workspace(Version::NEWEST).fix(text.into(), JsValue::from_serde(&options).unwrap())
}

fn check(version: Version, text: &str) -> Value {
    let mut workspace = workspace(version);
    to_json(workspace.need(text.into()));
    to_json(workspace.check())
}

#[wasm_bindgen_test]
fn check_places_a_fault_by_line_and_by_string_index() {
    let result = check(Version::NEWEST, BROKEN);
    let [diagnostic] = result["diagnostics"].as_array().unwrap().as_slice() else {
        panic!("{result}")
    };
    let index = BROKEN[..BROKEN.find("path:").unwrap()].encode_utf16().count();
    assert_eq!(diagnostic["severity"], "error");
    assert_eq!(
        [&diagnostic["line"], &diagnostic["column"], &diagnostic["utf16_start"]],
        [13, 5, index]
    );
    assert_eq!(diagnostic["fixes"][0]["sure"], true);
}

#[wasm_bindgen_test]
fn the_pack_decides_what_is_served() {
    let cron_job = include_str!("../../web/examples/removed-api.yaml");
    let refuses = |version| {
        let result = check(version, cron_job);
        let diagnostics = result["diagnostics"].as_array().unwrap();
        diagnostics.iter().any(|diagnostic| diagnostic["severity"] == "error")
    };
    assert!(refuses(Version::NEWEST));
    assert!(!refuses("1.24".parse().unwrap()));
}

#[wasm_bindgen_test]
fn fix_needs_no_options() {
    let result = to_json(workspace(Version::NEWEST).fix(BROKEN.into(), JsValue::UNDEFINED));
    assert_eq!(result["text"], mended());
    assert_eq!(result["applied"].as_array().unwrap().len(), 1);
    assert_eq!(result["diagnostics"], json!([]));
}

#[wasm_bindgen_test]
fn fix_guesses_only_when_asked() {
    let by_default = to_json(fix(TWO_HOMES, json!({})));
    let with_guess = to_json(fix(TWO_HOMES, json!({ "guess": true })));
    assert_eq!(by_default["text"], TWO_HOMES);
    assert_eq!(by_default["diagnostics"][0]["severity"], "error");
    assert_ne!(with_guess["text"], TWO_HOMES);
    assert_eq!(with_guess["diagnostics"], json!([]));
}

#[wasm_bindgen_test]
fn bad_arguments_throw() {
    assert!(Workspace::new(b"<!doctype html>").is_err());
    assert!(fix(BROKEN, json!({ "guess": "yes" })).is_err());
}

#[wasm_bindgen_test]
fn deep_nesting_is_an_error_and_not_a_stack_overflow() {
    let result = check(
        Version::NEWEST,
        &format!("a: {}{}", "[".repeat(20_000), "]".repeat(20_000)),
    );
    assert_eq!(result["diagnostics"][0]["severity"], "error");
}
