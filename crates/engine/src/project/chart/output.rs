//! A rendering as hosts get it: the text that `helm template` prints, with its source map.

use manifix_diagnostic::{Diagnostic, FileId, FileSpan, Files, Severity, Span};
use manifix_helm::Rendering;
use rustc_hash::FxHashMap;

use crate::Workspace;
use crate::project::{Project, Rendered};

pub(super) fn rendered(workspace: &Workspace, project: &Project, rendering: &Rendering) -> Rendered {
    let mut rendered = Rendered {
        files: files_of(workspace, project),
        ..Rendered::default()
    };
    let start_of_chart = FileSpan::new(project.file, Span::default());
    rendered.source_map.push_generated(0, start_of_chart);

    let mut source_maps = FxHashMap::default();
    let manifests = rendering.manifests();
    let last_ordinary = manifests.iter().rposition(|(_, manifest)| manifest.hooks.is_empty());
    for (index, &(template, manifest)) in manifests.iter().enumerate() {
        // Helm trims what comes before the hooks.
        let is_trimmed = Some(index) == last_ordinary;
        let start_of_template = template.file.map(|file| FileSpan::new(file, Span::default()));
        let place = start_of_template.unwrap_or(rendering.charts[template.chart].place);
        let source_map = source_maps
            .entry(&template.name)
            .or_insert_with(|| template.output.source_map());
        let output = template.output.text();
        let whole = manifest.span.of(output);
        let document = if is_trimmed { whole.trim_end() } else { whole };

        rendered.push_generated(&format!("---\n# Source: {}\n", template.name), place);
        rendered.push_part(
            output,
            source_map,
            Span::new(0, document.len()).shifted(manifest.span.start),
        );
        rendered.push_generated("\n", place);
    }

    for fault in rendering
        .faults
        .iter()
        .filter(|fault| fault.stops_helm() || fault.is_limit())
    {
        let place = fault.span.unwrap_or(start_of_chart);
        let diagnostic = Diagnostic::new(Severity::Error, super::faults::code(fault), place, fault.message());
        if fault.follows_from.is_none() && !rendered.faults.contains(&diagnostic) {
            rendered.faults.push(diagnostic);
        }
    }
    let functions = rendering.stand_ins().join(", ");
    if !functions.is_empty() {
        let notice =
            format!("The output holds fixed stand-ins for {functions}. They are not secret: do not deploy them.");
        rendered.notices.push(notice);
    }
    for (file, reason) in workspace.unread_files_under(&project.folder) {
        let name = workspace.name(file);
        rendered.notices.push(format!("{name} was not read, because {reason}."));
    }
    rendered
}

/// Any file of the chart may bear on it, since `.Files` and `.helmignore` reach them all.
pub(super) fn files_of(workspace: &Workspace, project: &Project) -> Vec<FileId> {
    let own = workspace.tree.files_under(&project.folder).map(|(_, file)| file);
    let values_paths = workspace.chart_options().values.iter();
    let values = values_paths.filter_map(|path| workspace.tree.file(path));
    own.chain(values).map(|file| file.id).collect()
}
