//! How a build asks its caller to render a chart, so that this crate does not depend on Helm.

use std::path::Path;

use manifix_diagnostic::FileSpan;
use manifix_filetree::FileTree;

use crate::MappedText;

/// Its answer must depend only on the request and on the files under the chart's folder, since it is cached by those.
pub trait ChartRenderer {
    /// What `helm template` prints.
    fn render(&self, files: &FileTree, request: &ChartRequest) -> Result<MappedText, ChartFailure>;
}

#[derive(Clone, Debug)]
pub struct ChartRequest<'a> {
    /// The entry of `helmCharts`.
    pub place: FileSpan,
    pub folder: &'a Path,
    /// As if each were given with `--values`: a later one wins, and all win over the chart's own.
    pub values: Vec<MappedText>,
    pub release_name: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub api_versions: Vec<&'a str>,
    pub kube_version: Option<&'a str>,
    pub include_crds: bool,
    pub skip_hooks: bool,
    pub skip_tests: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartFailure {
    /// Helm fails on it. It becomes a fault.
    Refused,
    /// It cannot be rendered here, as when a subchart is missing. It becomes a gap.
    Unavailable,
}

/// Leaves every chart out.
pub struct NoCharts;

impl ChartRenderer for NoCharts {
    fn render(&self, _files: &FileTree, _request: &ChartRequest) -> Result<MappedText, ChartFailure> {
        Err(ChartFailure::Unavailable)
    }
}
