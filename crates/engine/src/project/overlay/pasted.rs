//! Checks a kustomization that comes without its folder, as an overlay all of whose files are elsewhere.

use std::path::PathBuf;

use manifix_diagnostic::{FileId, RuleCode};
use manifix_filetype::Language;
use manifix_yaml::split_documents;
use rustc_hash::FxHashMap;

use super::symptoms::Examination;
use super::trial::Trials;
use super::{Overlay, causes, fragments};
use crate::{FileReport, Project, ProjectKind, Role, Workspace};

/// Whether the text of `file`, which the user has named or pasted, is one kustomization.
pub(super) fn is_kustomization(workspace: &Workspace, file: FileId) -> bool {
    let input = workspace.file(file);
    if input.role != Role::Input || input.language != Language::Yaml {
        return false;
    }
    // The first test only saves time.
    let has_api_version = input.text.contains("kustomize.config.k8s.io/")
        && fragments::outermost_value(&input.text, "apiVersion")
            .is_some_and(|text| text.starts_with("kustomize.config."));
    let has_note = || {
        let own = &workspace.analysis(file).report.diagnostics;
        own.iter().any(|found| found.code == RuleCode::Kustomization)
    };
    let has_data = |span: &manifix_diagnostic::Span| {
        let mut lines = manifix_yaml::outline::lines(span.of(&input.text));
        lines.any(|line| line.has_data() && line.content != "---")
    };
    (has_api_version || has_note()) && split_documents(&input.text).into_iter().filter(has_data).count() == 1
}

/// `None` unless `file` is a kustomization with errors. It otherwise keeps the note that its files are not checked.
pub(crate) fn report(workspace: &Workspace, file: FileId) -> Option<FileReport> {
    if !is_kustomization(workspace, file) {
        return None;
    }
    let project = Project {
        kind: ProjectKind::Overlay,
        folder: PathBuf::new(),
        file,
    };
    let overlay = Overlay::new(workspace, &project, FxHashMap::default());
    let examination = Examination::of(&overlay, None);
    let mut trials = Trials::new(&overlay, &examination);
    let mut diagnostics = causes::find(&mut trials);
    diagnostics.extend(trials.unexplained().map(|symptom| symptom.diagnostic.clone()));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    diagnostics.iter().any(|found| found.is_error()).then(|| FileReport {
        diagnostics,
        ..FileReport::default()
    })
}
