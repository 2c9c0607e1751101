//! Runs the queries about a chart or an overlay that need no context: making a chart, and taking its secrets out.

use manifix_engine::{ProjectText, ProjectTexts, Workspace, chart_for_template};
use manifix_protocol::{File, QueryResult};

pub(super) fn start_chart(template: &str) -> QueryResult {
    let files = chart_for_template(template).into_iter().map(|file| File {
        name: file.path.to_owned(),
        text: file.text,
    });
    QueryResult::Chart(files.collect())
}

pub(super) fn redact(workspace: &Workspace, attachment: &str) -> QueryResult {
    let (files, set): (Vec<File>, String) = manifix_json::from_str(attachment).expect("the page speaks the protocol");
    let files = files
        .into_iter()
        .map(|File { name, text }| ProjectText { path: name, text });
    let project = ProjectTexts {
        files: files.collect(),
        set,
    };
    let ProjectTexts { files, set } = workspace.project_without_secrets(&project);
    let files = files
        .into_iter()
        .map(|ProjectText { path, text }| File { name: path, text });
    QueryResult::RedactedProject(files.collect(), set)
}
