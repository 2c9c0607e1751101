//! The engine as the npm package calls it. `npm/index.ts` wraps it in the functions that users see.

#[cfg(feature = "full")]
mod full;
#[cfg(feature = "full")]
mod generator_types;
mod types;
#[cfg(all(test, feature = "full"))]
mod typescript;

use gloo::utils::format::JsValueSerdeExt;
use manifix_engine::report::problems;
use manifix_engine::{File, FileId, Files, Language};
use wasm_bindgen::prelude::*;

use types::{CheckResult, FixOptions, FixResult};

/// Checks and mends manifests for one version of Kubernetes. No call keeps the text that it is given.
#[wasm_bindgen]
pub struct Workspace(manifix_engine::Workspace);

#[wasm_bindgen]
impl Workspace {
    /// Takes the bytes of a schema pack, and throws if they are not one.
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &[u8]) -> Result<Workspace, JsError> {
        Ok(Self(manifix_engine::Workspace::new(pack)?))
    }

    /// Finds what the API server would refuse in `text`. Returns a `CheckResult`.
    pub fn check(&self, text: String) -> Result<JsValue, JsError> {
        let (workspace, file) = self.with_manifest(text);
        let diagnostics = problems(&workspace, &workspace.check(file));
        Ok(JsValue::from_serde(&CheckResult { diagnostics })?)
    }

    /// Applies fixes to `text` until none is left. Takes `FixOptions`, and returns a `FixResult`.
    pub fn fix(&self, text: String, options: JsValue) -> Result<JsValue, JsError> {
        let options: Option<FixOptions> = options.into_serde()?;
        let (mut workspace, file) = self.with_manifest(text);
        let fixed = workspace.fix(&[file], options.unwrap_or_default().into()).remove(0);
        let result = FixResult {
            text: workspace.text(file).to_owned(),
            applied: fixed.titles(),
            diagnostics: problems(&workspace, &fixed.diagnostics),
        };
        Ok(JsValue::from_serde(&result)?)
    }
}

impl Workspace {
    /// A copy of the workspace, for one call.
    fn with_manifest(&self, text: String) -> (manifix_engine::Workspace, FileId) {
        let mut workspace = self.0.clone();
        let file = workspace.add(File::new("", text).with_language(Language::Yaml));
        (workspace, file)
    }
}
