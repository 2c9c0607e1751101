//! Lowers the verdict on a file that lies among those of an overlay, and that no kustomization lists as a resource.
//!
//! Such a file is mostly a patch that has been commented out, or a leftover. Kustomize never sends it to the server.

use manifix_check::Content;
use manifix_diagnostic::{FileId, RuleCode, Severity};
use manifix_filetree::normalized;

use super::FileReport;
use crate::{Role, Workspace};

impl Workspace {
    /// `report` is what `file` shows by itself.
    pub(super) fn excuse_if_unlisted(&self, file: FileId, report: &mut FileReport) {
        let found = self.file(file);
        let has_errors = report.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        let is_manifest = || self.analysis(file).protected.content == Content::Manifest;
        if !has_errors || found.role != Role::Found || !is_manifest() {
            return;
        }
        let path = normalized(&found.path);
        let kustomizations = &self.layout().kustomizations;
        if manifix_kustomize::is_kustomization_path(&path) || !kustomizations.listing(&path).is_empty() {
            return;
        }
        let Some(folder) = kustomizations.nearest_above(&path) else {
            return;
        };
        let own_path = path.strip_prefix(folder).unwrap_or(&path);
        let words = own_path.to_string_lossy().to_lowercase();
        let is_named_as_patch = words.replace("dispatch", "").contains("patch");
        let is_beside_listed_file = kustomizations.paths_named_in(folder).iter().any(|named| {
            let is_file = self.tree.file(&named.path).is_some();
            is_file && named.path.parent() == path.parent()
        });
        let is_among_its_files = path.parent() == Some(folder) || is_beside_listed_file;

        let lacks_fields = report
            .diagnostics
            .iter()
            .any(|found| found.code == RuleCode::MissingField);
        if is_named_as_patch && (lacks_fields || is_among_its_files) {
            *report = FileReport {
                skipped: Some(Content::Patch),
                ..FileReport::default()
            };
        } else if is_among_its_files {
            for error in report.diagnostics.iter_mut().filter(|found| found.is_error()) {
                error.severity = Severity::Warning;
                error.message += " No kustomization lists this file as a resource, so it may be unused or a patch.";
            }
        }
    }
}
