//! The engine as JavaScript sees it. Whatever is exported here has to keep working, so little is.

#[cfg(feature = "full")]
mod generator;
mod session;

use gloo::utils::format::JsValueSerdeExt;
use manifix_diagnostic::report::{Problem, locate};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

#[cfg(feature = "full")]
pub use generator::Generator;

/// Smaller and faster than the default one.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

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
        Ok(JsValue::from_serde(&CheckResult {
            diagnostics: locate(text, &self.0.check(text)),
        })?)
    }

    /// Applies fixes to `text` until none is left.
    #[wasm_bindgen(unchecked_return_type = "FixResult")]
    pub fn fix(
        &self,
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "FixOptions")] options: JsValue,
    ) -> Result<JsValue, JsError> {
        let FixOptions { guess, warnings } = options.into_serde::<Option<_>>()?.unwrap_or_default();
        let fixed = self.0.fix(
            text,
            manifix_engine::FixOptions::default().guess(guess).warnings(warnings),
        );
        let diagnostics = locate(&fixed.text, &fixed.diagnostics);
        Ok(JsValue::from_serde(&FixResult {
            applied: fixed.titles(),
            text: fixed.text,
            diagnostics,
        })?)
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen]
impl Engine {
    /// Learns the kinds of the CRDs in `texts`. Throws, and learns none, if there is none or one does not parse.
    #[wasm_bindgen(js_name = addCrds)]
    pub fn add_crds(&mut self, texts: Vec<String>) -> Result<(), JsError> {
        let mut crds = manifix_engine::Crds::default();
        for (index, text) in texts.iter().enumerate() {
            crds.read(text)
                .map_err(|error| JsError::new(&format!("crds[{index}], {error}")))?;
        }
        if crds.is_empty() {
            return Err(JsError::new(
                "crds holds no CustomResourceDefinition of apiextensions.k8s.io/v1",
            ));
        }
        self.0 = self.0.with_crds(&crds);
        Ok(())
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
