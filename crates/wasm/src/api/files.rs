//! `checkFiles`, `fixFiles` and `render`, which treat their files as the command treats a folder.
//!
//! The comments on the results are published with their TypeScript types.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gloo::utils::format::JsValueSerdeExt;
use manifix_engine::report::{Problem, problems};
use manifix_engine::{File, FileId, Files, Project, is_checked_in_folders, skip_reason};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::Workspace;
use super::generator_types::ProblemInFile;
use super::types::{FixOptions, FixResult};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct CheckFilesResult {
    /// By path. A file that is not YAML, JSON, Markdown or Go by its name is left out, unless a chart or an overlay uses it.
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

/// What Helm is told on its command line.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub(super) struct ChartOptions {
    /// The paths, among the files, of further values files. A later one wins.
    values: Option<Vec<String>>,
    /// Each as it would follow `--set`, such as `"image.tag=v2"`.
    set: Option<Vec<String>>,
    /// By default, `release-name`.
    release: Option<String>,
    /// By default, `default`.
    namespace: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct RenderResult {
    /// What `helm template` or `kustomize build` would print. Empty if there is any diagnostic.
    text: String,
    /// Why it could not be rendered whole. The output itself is not checked.
    diagnostics: Vec<ProblemInFile>,
    /// What else to know of `text`, such as that it holds stand-ins for random values.
    notices: Vec<String>,
}

/// The files of the last call, so that a keystroke in one of them costs only what it bears on.
pub(super) struct LastFiles {
    workspace: manifix_engine::Workspace,
    ids: BTreeMap<String, FileId>,
}

#[wasm_bindgen]
impl Workspace {
    /// Takes texts by their paths, perhaps their earlier versions, and `ChartOptions`. Returns a `CheckFilesResult`.
    #[wasm_bindgen(js_name = checkFiles)]
    pub fn check_files(&mut self, texts: JsValue, previous: JsValue, chart: JsValue) -> Result<JsValue, JsError> {
        let (mut workspace, inputs) = self.with_files(&texts, &chart)?;
        self.add_previous(&mut workspace, &previous)?;
        let mut files = BTreeMap::new();
        for id in with_used_files(&workspace, inputs) {
            let report = workspace.report(id);
            let diagnostics = problems(&workspace, &report.diagnostics);
            let skipped = report.skipped.map(skip_reason);
            files.insert(workspace.name(id).to_owned(), FileResult { diagnostics, skipped });
        }
        Ok(JsValue::from_serde(&CheckFilesResult { files })?)
    }

    /// Takes what `checkFiles` does and `FixOptions`, and returns a `FixFilesResult`.
    #[wasm_bindgen(js_name = fixFiles)]
    pub fn fix_files(
        &mut self,
        texts: JsValue,
        previous: JsValue,
        chart: JsValue,
        options: JsValue,
    ) -> Result<JsValue, JsError> {
        let options: Option<FixOptions> = options.into_serde()?;
        let (mut workspace, inputs) = self.with_files(&texts, &chart)?;
        self.add_previous(&mut workspace, &previous)?;
        let ids = with_used_files(&workspace, inputs);
        let mut files = BTreeMap::new();
        for fixed in workspace.fix(&ids, options.unwrap_or_default().into()) {
            files.insert(workspace.name(fixed.file).to_owned(), FixResult::of(&workspace, &fixed));
        }
        Ok(JsValue::from_serde(&FixFilesResult { files })?)
    }

    /// Takes texts by their paths, `ChartOptions` and perhaps a folder among them, and returns a `RenderResult`.
    pub fn render(&mut self, texts: JsValue, chart: JsValue, folder: Option<String>) -> Result<JsValue, JsError> {
        let (workspace, _) = self.with_files(&texts, &chart)?;
        let rendered = workspace.render(project_to_render(&workspace, folder.as_deref())?);
        let is_whole = rendered.faults.is_empty();
        let result = RenderResult {
            text: if is_whole { rendered.text.clone() } else { String::new() },
            diagnostics: ProblemInFile::all(&workspace, &rendered.faults),
            notices: rendered.notices.clone(),
        };
        Ok(JsValue::from_serde(&result)?)
    }
}

impl Workspace {
    /// A workspace with the files, and those of them that are checked by their names.
    fn with_files(
        &mut self,
        texts: &JsValue,
        chart: &JsValue,
    ) -> Result<(manifix_engine::Workspace, Vec<FileId>), JsError> {
        let texts: BTreeMap<String, String> = texts.into_serde()?;
        let last = self.last_files.take().filter(|last| last.ids.keys().eq(texts.keys()));
        let (mut workspace, mut ids) = match last {
            Some(last) => (last.workspace, last.ids),
            None => (self.empty.clone(), BTreeMap::new()),
        };
        for (path, text) in texts {
            match ids.get(&path) {
                Some(&id) => workspace.change(id, text),
                None => _ = ids.insert(path.clone(), workspace.add(File::found(path, text))),
            }
        }
        let checked = ids.iter().filter(|(path, _)| is_checked_in_folders(path));
        let inputs = checked.map(|(_, &id)| id).collect();

        let chart: Option<ChartOptions> = chart.into_serde()?;
        let options = chart.unwrap_or_default().for_engine();
        if let Some(missing) = options.values.iter().find(|path| !workspace.has_path(path)) {
            return Err(JsError::new(&format!(
                "the values file {} is not among the files",
                missing.display()
            )));
        }
        workspace.set_chart_options(options);
        self.last_files = Some(LastFiles {
            workspace: workspace.clone(),
            ids,
        });
        Ok((workspace, inputs))
    }

    /// Gives `workspace` the earlier `texts`, if there are any. Their charts get the same options.
    fn add_previous(&self, workspace: &mut manifix_engine::Workspace, texts: &JsValue) -> Result<(), JsError> {
        let Some(texts) = texts.into_serde::<Option<BTreeMap<String, String>>>()? else {
            return Ok(());
        };
        let mut previous = self.empty.clone();
        for (path, text) in texts {
            let file = File::found(path.as_str(), text);
            previous.add(file.with_name(format!("previous:{path}")));
        }
        let mut options = workspace.chart_options().clone();
        options.values.retain(|path| previous.has_path(path));
        previous.set_chart_options(options);
        workspace.set_previous(Some(previous));
        Ok(())
    }
}

impl ChartOptions {
    fn for_engine(self) -> manifix_engine::ChartOptions {
        let defaults = manifix_engine::ChartOptions::default();
        manifix_engine::ChartOptions {
            values: self.values.into_iter().flatten().map(PathBuf::from).collect(),
            set: self.set.unwrap_or_default(),
            release: self.release.unwrap_or(defaults.release),
            namespace: self.namespace.unwrap_or(defaults.namespace),
        }
    }
}

fn with_used_files(workspace: &manifix_engine::Workspace, mut inputs: Vec<FileId>) -> Vec<FileId> {
    inputs.extend(workspace.used_files().iter().map(|used| used.id));
    inputs
}

/// The project in `folder` or, without one, the only project that no other takes in.
fn project_to_render<'w>(
    workspace: &'w manifix_engine::Workspace,
    folder: Option<&str>,
) -> Result<&'w Project, JsError> {
    if let Some(folder) = folder {
        let missing = || JsError::new(&format!("the folder {folder} holds no chart and no kustomization"));
        return workspace.project_in(Path::new(folder)).ok_or_else(missing);
    }
    let projects: Vec<&Project> = workspace.outermost_projects().collect();
    match projects[..] {
        [project] => Ok(project),
        [] => Err(JsError::new("the files hold no chart and no kustomization")),
        _ => {
            let folders: Vec<_> = projects
                .iter()
                .map(|project| project.folder.to_string_lossy())
                .collect();
            Err(JsError::new(&format!(
                "give one of these as `folder`: {}",
                folders.join(", ")
            )))
        }
    }
}
