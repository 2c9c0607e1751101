//! The engine as the npm package calls it. `npm/index.ts` wraps it in the functions that users see.

#[cfg(feature = "full")]
mod files;
#[cfg(feature = "full")]
mod full;
#[cfg(feature = "full")]
mod generator_types;
mod types;
#[cfg(all(test, feature = "full"))]
mod typescript;

use gloo::utils::format::JsValueSerdeExt;
use manifix_engine::report::problems;
use manifix_engine::{File, FileId, Language};
use wasm_bindgen::prelude::*;

use crate::session::need_of;
use types::{CheckResult, FixOptions, FixResult};

/// Checks and mends manifests for one version of Kubernetes.
#[wasm_bindgen]
pub struct Workspace {
    /// It holds no input. Each call works on a copy.
    empty: manifix_engine::Workspace,
    /// The copy for the last text, so that checking it again after a keystroke costs only one document.
    last: Option<(manifix_engine::Workspace, FileId)>,
    #[cfg(feature = "full")]
    last_files: Option<files::LastFiles>,
}

#[wasm_bindgen]
impl Workspace {
    /// Takes the bytes of a schema pack, and throws if they are not one.
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &[u8]) -> Result<Workspace, JsError> {
        Ok(Self {
            empty: manifix_engine::Workspace::new(pack)?,
            last: None,
            #[cfg(feature = "full")]
            last_files: None,
        })
    }

    /// What `text` needs and the workspace lacks, as a `Need` or `null`. Ask again once that is provided.
    ///
    /// `text` is UTF-8, because wasm-bindgen copies a string in far more slowly than `TextEncoder` encodes it.
    pub fn need(&mut self, text: Vec<u8>) -> Result<JsValue, JsError> {
        let (workspace, file) = self.with_manifest(String::from_utf8(text)?);
        Ok(JsValue::from_serde(&need_of(workspace, file))?)
    }

    /// Takes the unpacked bytes of a file that `need` has named, and throws if they are not that file.
    #[wasm_bindgen(js_name = addCatalogueFile)]
    pub fn add_catalogue_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        self.empty.add_catalogue_file(name, bytes)?;
        self.forget_copies();
        Ok(())
    }

    /// Finds what the API server would refuse in the text that `need` has just taken. Returns a `CheckResult`.
    ///
    /// It does not take the text again, because handing a long one over takes time.
    pub fn check(&self) -> Result<JsValue, JsError> {
        let (workspace, file) = self.last.as_ref().ok_or_else(|| JsError::new("there is no text"))?;
        let diagnostics = problems(workspace, &workspace.check(*file));
        Ok(JsValue::from_serde(&CheckResult { diagnostics })?)
    }

    /// Applies fixes to `text` until none is left. Takes `FixOptions`, and returns a `FixResult`.
    pub fn fix(&mut self, text: String, options: JsValue) -> Result<JsValue, JsError> {
        let options: Option<FixOptions> = options.into_serde()?;
        let (workspace, file) = self.with_manifest(text);
        let fixed = workspace.fix(&[file], options.unwrap_or_default().into()).remove(0);
        Ok(JsValue::from_serde(&FixResult::of(workspace, &fixed))?)
    }
}

impl Workspace {
    /// For a change to `empty`.
    fn forget_copies(&mut self) {
        self.last = None;
        #[cfg(feature = "full")]
        self.last_files.take();
    }

    fn with_manifest(&mut self, text: String) -> (&mut manifix_engine::Workspace, FileId) {
        let (workspace, file) = self.last.get_or_insert_with(|| {
            let mut workspace = self.empty.clone();
            let file = workspace.add(File::new("", "").with_language(Language::Yaml));
            (workspace, file)
        });
        workspace.change(*file, text);
        (workspace, *file)
    }
}
