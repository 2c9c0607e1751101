use manifix_schema::Version;
use serde::{Deserialize, Serialize};

/// All that a text is judged by, besides itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    pub version: Version,
    pub role: Role,
    /// The path of the text. Go files of one folder make a package.
    pub name: String,
    /// For a manifest, the CRDs, kustomizations and charts beside it. For Go or a sample, the other files of that sort.
    pub others: Vec<File>,
    pub options: Options,
}

impl Setting {
    /// For a text that stands alone.
    pub fn new(version: Version, role: Role) -> Self {
        let name = if role == Role::Go { "types.go" } else { "manifest.yaml" };
        Self {
            version,
            role,
            name: name.to_owned(),
            others: Vec::new(),
            options: Options::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Manifest,
    Go,
    /// Custom resources to infer a CRD from.
    Sample,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// How CRDs are generated. Unlike the rest of this crate it is part of drafts and share links: only ever add to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// This and the next two stand in for what a fragment leaves out.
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
