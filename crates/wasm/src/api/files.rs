//! `checkFiles` and `fixFiles`, which treat their files as the command treats a folder.
//!
//! The comments on the results are published with their TypeScript types.

use std::collections::BTreeMap;

use gloo::utils::format::JsValueSerdeExt;
use manifix_engine::report::{Problem, problems};
use manifix_engine::{File, FileId, Files, Role, is_checked_in_folders, skip_reason};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::Workspace;
use super::types::{FixOptions, FixResult};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct CheckFilesResult {
    /// By path. A file that is not YAML, JSON, Markdown or Go by its name is left out.
    files: BTreeMap<String, FileResult>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FileResult {
    diagnostics: Vec<Problem>,
    /// Why the file was not checked, if it is not meant for kubectl.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = r#""other-tool" | "template" | "patch" | "no-object""#))]
    skipped: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct FixFilesResult {
    /// By path, as for `checkFiles`. A file with nothing `applied` has the text that was given.
    files: BTreeMap<String, FixResult>,
}

#[wasm_bindgen]
impl Workspace {
    /// Takes texts by their paths, and returns a `CheckFilesResult`.
    #[wasm_bindgen(js_name = checkFiles)]
    pub fn check_files(&self, texts: JsValue) -> Result<JsValue, JsError> {
        let (workspace, ids) = self.with_files(texts.into_serde()?);
        let mut files = BTreeMap::new();
        for id in ids {
            let report = workspace.report(id);
            let diagnostics = problems(&workspace, &report.diagnostics);
            let skipped = report.skipped.map(skip_reason);
            files.insert(workspace.name(id).to_owned(), FileResult { diagnostics, skipped });
        }
        Ok(JsValue::from_serde(&CheckFilesResult { files })?)
    }

    /// Takes texts by their paths and `FixOptions`, and returns a `FixFilesResult`.
    #[wasm_bindgen(js_name = fixFiles)]
    pub fn fix_files(&self, texts: JsValue, options: JsValue) -> Result<JsValue, JsError> {
        let options: Option<FixOptions> = options.into_serde()?;
        let (mut workspace, ids) = self.with_files(texts.into_serde()?);
        let mut files = BTreeMap::new();
        for fixed in workspace.fix(&ids, options.unwrap_or_default().into()) {
            files.insert(workspace.name(fixed.file).to_owned(), FixResult::of(&workspace, &fixed));
        }
        Ok(JsValue::from_serde(&FixFilesResult { files })?)
    }
}

impl Workspace {
    fn with_files(&self, texts: BTreeMap<String, String>) -> (manifix_engine::Workspace, Vec<FileId>) {
        let mut workspace = self.empty.clone();
        let mut ids = Vec::new();
        for (path, text) in texts {
            if is_checked_in_folders(&path) {
                ids.push(workspace.add(File::new(path, text).with_role(Role::Found)));
            }
        }
        (workspace, ids)
    }
}
