//! The calls that only the full build has.

use std::sync::Arc;

use gloo::utils::format::JsValueSerdeExt;
use manifix_engine::report::problems;
use manifix_engine::{CRD_API_VERSION, Descriptions, File, Language, Role};
use wasm_bindgen::prelude::*;

use super::Workspace;
use super::generator_types::{GenerateOptions, GenerateResult, ProblemInFile, SampleResult, SourceFile};

#[wasm_bindgen]
impl Workspace {
    /// Learns the kinds of the CRDs in `texts`. Throws, and learns none, if there is none or one does not parse.
    #[wasm_bindgen(js_name = addCrds)]
    pub fn add_crds(&mut self, texts: Vec<String>) -> Result<(), JsError> {
        let mut workspace = self.empty.clone();
        let mut count = 0;
        for (index, text) in texts.into_iter().enumerate() {
            let file = workspace.add(
                File::new("", text)
                    .with_language(Language::Yaml)
                    .with_role(Role::Context),
            );
            let report = workspace.report_on_crds(file);
            if let Some(error) = report.syntax_error {
                return Err(JsError::new(&format!("crds[{index}], {error}")));
            }
            count += report.count;
        }
        if count == 0 {
            return Err(JsError::new(&format!(
                "crds holds no CustomResourceDefinition of {CRD_API_VERSION}"
            )));
        }
        self.empty = workspace;
        self.forget_copies();
        Ok(())
    }

    /// Takes the bytes of the table of descriptions, and throws if they are not one.
    #[wasm_bindgen(js_name = setDescriptions)]
    pub fn set_descriptions(&mut self, table: &[u8]) -> Result<(), JsError> {
        self.empty.set_descriptions(Arc::new(Descriptions::from_table(table)?));
        Ok(())
    }

    /// Takes a list of `SourceFile` and `GenerateOptions`, and returns a `GenerateResult`.
    #[wasm_bindgen(js_name = generateCrd)]
    pub fn generate_crd(&self, files: JsValue, options: JsValue) -> Result<JsValue, JsError> {
        let files: Vec<SourceFile> = files.into_serde()?;
        let options: Option<GenerateOptions> = options.into_serde()?;
        let mut workspace = self.empty.clone();
        workspace.set_crd_options(options.unwrap_or_default().into());
        for file in files {
            workspace.add(File::new(file.name, file.text));
        }

        let generated = workspace.generate_crds();
        let diagnostics = ProblemInFile::all(&workspace, &generated.diagnostics);
        let assumptions = generated.assumptions.iter().map(ToString::to_string).collect();
        Ok(JsValue::from_serde(&GenerateResult {
            text: generated.text(),
            assumptions,
            diagnostics,
        })?)
    }

    /// A commented resource for each CRD in `text`. Returns a `SampleResult`.
    #[wasm_bindgen(js_name = generateSample)]
    pub fn generate_sample(&mut self, text: String) -> Result<JsValue, JsError> {
        let (workspace, file) = self.with_manifest(text);
        let generated = workspace.generate_samples(file);
        let diagnostics = problems(workspace, &generated.diagnostics);
        Ok(JsValue::from_serde(&SampleResult {
            text: generated.text(),
            diagnostics,
        })?)
    }
}
