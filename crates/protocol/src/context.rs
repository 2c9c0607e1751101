//! What the worker has to know about a text besides the text itself.

use manifix_filetype::{Language, describes_its_folder};
use manifix_schema::Version;
use serde::{Deserialize, Serialize};

/// The name of the file that a label is in, if it is in [`FileContext::previous`].
pub const PREVIOUS_NAME: &str = "(earlier)";

/// Everything besides the text that decides the result of a query.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileContext {
    pub version: Version,
    pub input_type: InputType,
    /// The path of the text. Go files of one folder make a package.
    pub name: String,
    /// For a manifest, the CRDs beside it or, in a chart or an overlay, all other files. For Go or a sample, the other
    /// files of that sort.
    pub others: Vec<File>,
    pub options: Options,
    pub render: RenderOptions,
    /// What is running, or the earlier CRD of Go types. If it is empty, all objects are taken to be new.
    pub previous: String,
    /// Whether `name` is a file of the worker's folder. The folder then has its text, and takes the place of `others`.
    pub is_in_folder: bool,
}

impl FileContext {
    /// The context of a text that stands alone.
    pub fn new(version: Version, input_type: InputType) -> Self {
        let name = match input_type {
            InputType::Go => "types.go",
            InputType::Manifest | InputType::Sample => "manifest.yaml",
            InputType::Markdown => "README.md",
        };
        Self {
            version,
            input_type,
            name: name.to_owned(),
            others: Vec::new(),
            options: Options::default(),
            render: RenderOptions::default(),
            previous: String::new(),
            is_in_folder: false,
        }
    }

    /// Whether the text and `others` hold a chart or an overlay. They are then judged as the files of a folder are.
    pub fn is_project(&self) -> bool {
        let mut names = self.others.iter().map(|other| &other.name).chain([&self.name]);
        self.input_type == InputType::Manifest && !self.is_in_folder && names.any(|name| describes_its_folder(name))
    }
}

/// What the text in an editor is, which decides what is done with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputType {
    Manifest,
    Go,
    /// Custom resources to infer a CRD from.
    Sample,
    /// Prose with manifests in fenced blocks. Only a folder has it.
    Markdown,
}

impl InputType {
    pub fn language(self) -> Language {
        match self {
            Self::Go => Language::Go,
            Self::Manifest | Self::Sample => Language::Yaml,
            Self::Markdown => Language::Markdown,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// How CRDs are generated. Unlike the rest of this crate it is part of drafts and share links: only add fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The group, version and kind to use where the Go source does not say.
    pub group: Option<String>,
    pub version: Option<String>,
    pub kind: Option<String>,
    pub max_desc_len: Option<usize>,
    pub embedded_object_meta: bool,
    pub allow_floats: bool,
    pub ignore_unexported_fields: bool,
    /// The kinds that the scaffolded operator creates.
    pub owns: Vec<String>,
}

/// What is rendered, and what Helm is told. It is part of drafts and share links too: only add fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct RenderOptions {
    /// The name of the `Chart.yaml` or the kustomization whose output is shown, where there are several.
    pub project: Option<String>,
    /// The names of the files that are given as `--values`. A later one wins.
    pub values: Vec<String>,
    /// As it would follow `--set`. If this or one of the next two is empty, Helm is not told it.
    pub set: String,
    pub release: String,
    pub namespace: String,
}
