//! What a chart is rendered with, besides its own files.

use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// As `--values`: paths in the tree. A later file wins.
    pub values_files: Vec<PathBuf>,
    /// As `--set`. These win over the files.
    pub set: Vec<String>,
    /// As `--set-string`. These win over `set`.
    pub set_string: Vec<String>,
    pub release: String,
    pub namespace: String,
    /// As `--kube-version`, such as `1.34.0`. Templates see it as it is given, with a `v` before it.
    pub kube_version: String,
    /// What `.Capabilities.APIVersions` holds. A server gives both `apps/v1` and `apps/v1/Deployment`.
    pub api_versions: Arc<[String]>,
    /// The names of the only templates to run, as [`Rendering::affected_by`](crate::Rendering::affected_by) gives.
    pub only: Option<Vec<String>>,
}

impl Options {
    /// Whether both are for the same release in the same cluster.
    pub(crate) fn has_same_target(&self, other: &Self) -> bool {
        self.release == other.release
            && self.namespace == other.namespace
            && self.kube_version == other.kube_version
            && (Arc::ptr_eq(&self.api_versions, &other.api_versions) || self.api_versions == other.api_versions)
    }

    pub(crate) fn has_same_values(&self, other: &Self) -> bool {
        self.values_files == other.values_files && self.set == other.set && self.set_string == other.set_string
    }
}

/// Those of `helm template`, but for the API versions, which only the caller knows.
impl Default for Options {
    fn default() -> Self {
        Self {
            values_files: Vec::new(),
            set: Vec::new(),
            set_string: Vec::new(),
            release: "release-name".into(),
            namespace: "default".into(),
            kube_version: "1.36.0".into(),
            api_versions: Arc::default(),
            only: None,
        }
    }
}
