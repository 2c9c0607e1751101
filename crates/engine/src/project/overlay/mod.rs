//! Builds an overlay, checks what comes out, and places each fault in the file to edit.

use std::sync::Arc;

use manifix_diagnostic::{Diagnostic, FileSpan, RuleCode, Severity, Span};
use manifix_kustomize::{Build, Certainty, NoCharts};

use super::results::ProjectReport;
use super::{Project, Rendered};
use crate::Workspace;

const DOCUMENT_SEPARATOR: &str = "---\n";

pub(super) fn render(workspace: &Workspace, project: &Project) -> Rendered {
    rendered(project, &build(workspace, project))
}

pub(super) fn check(workspace: &Workspace, project: &Project) -> ProjectReport {
    ProjectReport {
        rendered: Arc::new(render(workspace, project)),
        ..ProjectReport::default()
    }
}

fn build(workspace: &Workspace, project: &Project) -> Arc<Build> {
    let cache = &workspace.cache.renderers.kustomize;
    manifix_kustomize::build(&workspace.tree, &project.folder, &NoCharts, cache).unwrap_or_default()
}

fn rendered(project: &Project, build: &Build) -> Rendered {
    let mut rendered = Rendered::default();
    let start_of_kustomization = FileSpan::new(project.file, Span::default());
    rendered.source_map.push_generated(0, start_of_kustomization);
    for (index, object) in build.objects.iter().enumerate() {
        if index > 0 {
            rendered.push_generated(DOCUMENT_SEPARATOR, start_of_kustomization);
        }
        let yaml = &object.yaml;
        rendered.push_part(&yaml.text, &yaml.source_map, Span::new(0, yaml.text.len()));
    }
    for fault in build
        .faults
        .iter()
        .filter(|fault| fault.certainty == Certainty::Certain)
    {
        let message = fault.kind.to_string();
        rendered
            .faults
            .push(Diagnostic::new(Severity::Error, RuleCode::Syntax, fault.place, message));
    }
    for gap in &build.gaps {
        let message = gap.kind.to_string();
        rendered.faults.push(Diagnostic::new(
            Severity::Info,
            RuleCode::NotChecked,
            gap.place,
            message,
        ));
    }
    rendered.files = build.files.iter().map(|file| file.id).collect();
    rendered
}
