//! `generateCrd` and `generateSample`, which only the full build has.

use gloo::utils::format::JsValueSerdeExt;
use manifix_diagnostic::report::{Problem, locate};
use manifix_engine::{CrdOptions, Descriptions, SourceFile};
use manifix_protocol::File;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Engine;

/// Makes CRDs from Go types, or from sample resources.
#[wasm_bindgen]
pub struct Generator {
    descriptions: Descriptions,
    engine: manifix_engine::Engine,
}

#[wasm_bindgen]
impl Generator {
    /// Takes the bytes of the table of descriptions, and of the schema pack to hold the CRDs against.
    /// Throws if they are not that.
    #[wasm_bindgen(constructor)]
    pub fn new(descriptions: &[u8], pack: &[u8]) -> Result<Generator, JsError> {
        Ok(Self {
            descriptions: Descriptions::from_table(descriptions)?,
            engine: manifix_engine::Engine::new(pack)?,
        })
    }

    #[wasm_bindgen(js_name = generateCrd, unchecked_return_type = "GenerateResult")]
    pub fn generate_crd(
        &self,
        #[wasm_bindgen(unchecked_param_type = "SourceFile[]")] files: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "GenerateOptions")] options: JsValue,
    ) -> Result<JsValue, JsError> {
        let files = files.into_serde::<Vec<File>>()?.into_iter();
        let files: Vec<_> = files.map(|file| SourceFile::new(file.name, file.text)).collect();
        let options: CrdOptions = options.into_serde::<Option<_>>()?.unwrap_or_default();
        let generated = self.engine.generate_crds(&files, &options, Some(&self.descriptions));
        let diagnostics = files
            .iter()
            .zip(&generated.diagnostics)
            .flat_map(|(file, diagnostics)| {
                locate(&file.text, diagnostics).into_iter().map(|problem| InFile {
                    file: &file.path,
                    problem,
                })
            });
        Ok(JsValue::from_serde(&GenerateResult {
            text: generated.text(),
            assumptions: generated.assumptions.iter().map(ToString::to_string).collect(),
            diagnostics: diagnostics.collect(),
        })?)
    }
}

#[wasm_bindgen]
impl Engine {
    /// A commented resource for each CRD in `text`.
    #[wasm_bindgen(js_name = generateSample, unchecked_return_type = "SampleResult")]
    pub fn generate_sample(&self, text: &str) -> Result<JsValue, JsError> {
        let generated = self.0.generate_samples(&SourceFile::new("", text));
        let diagnostics = locate(text, &generated.diagnostics[0]);
        Ok(JsValue::from_serde(&SampleResult {
            text: generated.text(),
            diagnostics,
        })?)
    }
}

#[derive(Serialize)]
struct SampleResult {
    text: String,
    diagnostics: Vec<Problem>,
}

#[derive(Serialize)]
struct GenerateResult<'a> {
    text: String,
    assumptions: Vec<String>,
    diagnostics: Vec<InFile<'a>>,
}

#[derive(Serialize)]
struct InFile<'a> {
    file: &'a str,
    #[serde(flatten)]
    problem: Problem,
}
