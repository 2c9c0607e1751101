//! The engine as JavaScript sees it. Whatever is exported here has to keep working, so little is.

mod session;

use gloo::utils::format::JsValueSerdeExt;
use manifix_diagnostic::report::{Problem, locate};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// Checks and mends manifests for one version of Kubernetes.
#[wasm_bindgen]
pub struct Engine(manifix_engine::Engine);

#[wasm_bindgen]
impl Engine {
    /// Takes the bytes of a schema pack, and throws if they are not one.
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &[u8]) -> Result<Engine, JsError> {
        Ok(Self(manifix_engine::Engine::new(pack)?))
    }

    /// Finds what the API server would refuse in `text`.
    #[wasm_bindgen(unchecked_return_type = "CheckResult")]
    pub fn check(&self, text: &str) -> Result<JsValue, JsError> {
        Ok(JsValue::from_serde(&CheckResult { diagnostics: locate(text, &self.0.check(text)) })?)
    }

    /// Applies fixes to `text` until none is left.
    #[wasm_bindgen(unchecked_return_type = "FixResult")]
    pub fn fix(
        &self,
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "FixOptions")] options: JsValue,
    ) -> Result<JsValue, JsError> {
        let FixOptions { guess, warnings } = options.into_serde::<Option<_>>()?.unwrap_or_default();
        let fixed = self.0.fix(text, manifix_engine::FixOptions::default().guess(guess).warnings(warnings));
        let diagnostics = locate(&fixed.text, &fixed.diagnostics);
        Ok(JsValue::from_serde(&FixResult { text: fixed.text, applied: fixed.applied, diagnostics })?)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FixOptions {
    guess: bool,
    warnings: bool,
}

#[derive(Serialize)]
struct CheckResult {
    diagnostics: Vec<Problem>,
}

#[derive(Serialize)]
struct FixResult {
    text: String,
    applied: Vec<String>,
    diagnostics: Vec<Problem>,
}
