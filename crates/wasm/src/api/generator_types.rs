//! The options and results of the generators. Their comments are published with their TypeScript types.

use manifix_engine::report::{Problem, problems};
use manifix_engine::{CrdOptions, FileDiagnostic, Files, Workspace};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct SourceFile {
    /// Its path. Go files of one folder make a package.
    pub(super) name: String,
    pub(super) text: String,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub(super) struct GenerateOptions {
    /// This and the next two stand in for what the source leaves out.
    group: Option<String>,
    version: Option<String>,
    kind: Option<String>,
    /// Cuts descriptions to this many bytes. 0 drops them.
    max_desc_len: Option<usize>,
    /// Spells out the fields of each embedded `ObjectMeta`.
    embedded_object_meta: Option<bool>,
    /// Takes `float32` and `float64` fields, which controller-gen calls dangerous.
    allow_floats: Option<bool>,
    /// Leaves out the fields whose names start in lower case.
    ignore_unexported_fields: Option<bool>,
}

impl From<GenerateOptions> for CrdOptions {
    fn from(given: GenerateOptions) -> Self {
        let mut options = Self::default();
        options.group = given.group;
        options.version = given.version;
        options.kind = given.kind;
        options.max_desc_len = given.max_desc_len;
        options.embedded_object_meta = given.embedded_object_meta.unwrap_or_default();
        options.allow_floats = given.allow_floats.unwrap_or_default();
        options.ignore_unexported_fields = given.ignore_unexported_fields.unwrap_or_default();
        options
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GenerateResult {
    /// The CRDs as YAML. Where there are errors, they are the best that could be made.
    pub(super) text: String,
    /// What the source leaves out, and what was taken for it.
    pub(super) assumptions: Vec<String>,
    pub(super) diagnostics: Vec<ProblemInFile>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "FileDiagnostic"))]
pub(super) struct ProblemInFile {
    /// The name of the file that it is in.
    file: String,
    #[serde(flatten)]
    problem: Problem,
}

impl ProblemInFile {
    pub(super) fn all(workspace: &Workspace, diagnostics: &[FileDiagnostic]) -> Vec<Self> {
        let mut all = Vec::new();
        for (diagnostic, problem) in diagnostics.iter().zip(problems(workspace, diagnostics)) {
            let file = workspace.name(diagnostic.span.file).to_owned();
            all.push(Self { file, problem });
        }
        all
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct SampleResult {
    /// A commented resource for each CRD, as YAML. Empty if there is no CRD, or one has errors.
    pub(super) text: String,
    /// The errors of the CRDs, and a note for each constraint that a sample does not meet.
    pub(super) diagnostics: Vec<Problem>,
}
