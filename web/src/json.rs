//! Converts plain data to and from the values that web/bridge takes and returns.

use gloo::utils::format::JsValueSerdeExt;
use js_sys::JSON;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data is valid JSON")
}

pub(crate) fn to_js(value: &impl Serialize) -> JsValue {
    JsValue::from_serde(value).expect("plain data is valid JSON")
}

pub(crate) fn from_js<T: DeserializeOwned>(value: &JsValue) -> T {
    // `undefined` has no JSON.
    let json = JSON::stringify(value).ok().and_then(|json| json.as_string());
    manifix_json::from_str(json.as_deref().unwrap_or("null")).expect("the bridge sends what its types say")
}
