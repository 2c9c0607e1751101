//! What the worker generates from Go files or samples.

use serde::{Deserialize, Serialize};

use crate::File;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GeneratedOutput {
    pub crd: Option<Crd>,
    pub assumptions: Assumptions,
    /// The roles of the scaffolded project or, if no project can be made, of the RBAC markers. Empty without either.
    pub rbac: String,
    /// The roles of the markers alone, without what only the project's controller needs. Empty without markers.
    pub marked_rbac: String,
    /// The names of all files that have errors, whichever file is being edited.
    pub files_with_errors: Vec<String>,
}

/// One CRD or several, as one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crd {
    pub file: File,
    /// The `apiVersion` and the `kind` of each resource that the file defines.
    pub defines: Vec<(String, String)>,
    /// The file name of the largest CRD, if there are several.
    pub largest: Option<String>,
    /// The size of the largest CRD, as `kubectl apply` would store it.
    pub bytes: usize,
    /// The largest size that `kubectl apply` can store.
    pub limit: usize,
}

/// What the generator assumed because the source does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumptions {
    /// The assumed values that an option can override.
    pub overridable: Vec<(GvkField, String)>,
    /// The other assumptions, as sentences.
    pub notes: Vec<String>,
}

/// One of the three names that identify a resource type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GvkField {
    Group,
    Version,
    Kind,
}

/// An operator project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scaffold {
    pub name: String,
    pub files: Vec<File>,
    /// What became of the user's code, with names between backticks.
    pub notes: Vec<String>,
    /// The kinds that an operator can be made to own.
    pub ownable: Vec<String>,
}
