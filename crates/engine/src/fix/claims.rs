//! Has a group of files wait while an earlier one is mended that its verdicts rest on.

use manifix_diagnostic::FileId;

use crate::Workspace;

/// What the unfinished groups may yet change.
#[derive(Default)]
pub(super) struct Claims {
    /// Each by its `Chart.yaml` or its kustomization.
    #[cfg(feature = "full")]
    projects: rustc_hash::FxHashSet<FileId>,
    /// A mended CRD may bear on any file.
    #[cfg(feature = "full")]
    has_crd: bool,
}

#[cfg(feature = "full")]
impl Claims {
    pub(super) fn are_free(&self, workspace: &Workspace, files: &[FileId]) -> bool {
        !self.has_crd && !projects_of(workspace, files).any(|project| self.projects.contains(&project))
    }

    /// A group that only waits has a claim too, so that groups which share a project are mended in their order.
    pub(super) fn add(&mut self, workspace: &Workspace, files: &[FileId], is_changing: bool) {
        self.projects.extend(projects_of(workspace, files));
        let has_crd = |&file: &FileId| workspace.file(file).text.contains(manifix_filetype::CRD_KIND);
        self.has_crd |= is_changing && files.iter().any(has_crd);
    }
}

#[cfg(feature = "full")]
fn projects_of(workspace: &Workspace, files: &[FileId]) -> impl Iterator<Item = FileId> {
    let projects = files.iter().flat_map(|&file| workspace.projects_using(file));
    projects.map(|project| project.file)
}

/// In the small build each file is judged by itself.
#[cfg(not(feature = "full"))]
impl Claims {
    pub(super) fn are_free(&self, _workspace: &Workspace, _files: &[FileId]) -> bool {
        true
    }

    pub(super) fn add(&mut self, _workspace: &Workspace, _files: &[FileId], _is_changing: bool) {}
}
