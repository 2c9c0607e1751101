//! Renders a chart, checks what comes out, and places each fault in the template or the values to edit.
//!
//! 1. `run` renders the chart with one set of values, and checks each document. For a healthy chart that is all.
//! 2. `search` looks for the edits of the source that take the errors away. Each one that it finds is a diagnostic.
//! 3. `leftovers` reports what is still there after those edits, at the origin that `placement` finds for it. What
//!    only follows from a value that the user is meant to set (`unset`) is `not checked`.
//! 4. `silent` warns of what Helm accepts, but is probably not meant.
//!
//! Each run takes what it can from an earlier one: that of the last check (`recent`), or that with the default values.

mod document;
mod draft;
mod excuses;
mod faults;
mod help;
mod leftovers;
mod output;
mod placement;
mod recent;
mod references;
mod rules;
mod run;
mod search;
mod silent;
mod source_line;
mod template_text;
mod unset;
mod usage;

use std::collections::BTreeSet;
use std::path::Path;

use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Files, Place, Span};
use manifix_helm::limits::MAX_FILE_BYTES;
use manifix_helm::{Options, Purpose, Rendering};
use rustc_hash::FxHashSet;

pub(crate) use recent::RecentCharts;
pub(crate) use rules::RULES;

use super::results::ProjectReport;
use super::{Project, Rendered};
use crate::{Content, Workspace};
use recent::LastCheck;
use run::{Chart, Run};
use search::Search;

pub(super) fn render(workspace: &Workspace, project: &Project) -> Rendered {
    let last = workspace.cache.recent_charts.get(project.file);
    let earlier = Vec::from_iter(last.runs.first().map(|run| &*run.rendering));
    let chart = Chart::new(workspace, project);
    let rendering = chart.render(&earlier, &workspace.tree, &helm_options(workspace));
    output::rendered(workspace, project, &rendering)
}

pub(super) fn check(workspace: &Workspace, project: &Project) -> ProjectReport {
    let chart = Chart::new(workspace, project);
    let last = workspace.cache.recent_charts.get(project.file);
    let mut runs = Vec::new();
    for values in chart.values_sets() {
        let earlier = Vec::from_iter(last.runs.get(runs.len()).into_iter().chain(runs.first()));
        runs.push(Run::new(&chart, &earlier, &workspace.tree, values));
    }

    let mut report = ProjectReport {
        sources: output::files_of(workspace, project),
        ..ProjectReport::default()
    };
    for file in judged_files(&chart, &runs) {
        report.files.entry(file).or_default();
    }
    count_objects(&runs[0], project, &mut report);
    judge_crds(workspace, &runs[0].rendering, &mut report);

    let mut diagnostics = faults::notes_on_unread_files(&chart);
    let mut search = Search::new(&chart, &runs);
    for run in &runs {
        let mended = search.mend(run);
        let mut found = mended.diagnostics;
        let last_run = mended.run.as_ref().unwrap_or(run);
        found.extend(leftovers::report(&chart, last_run, &mut search));
        for diagnostic in &mut found {
            run.values.name_in(diagnostic, &chart);
        }
        diagnostics.extend(found);
        let documents = run.documents.iter().chain(&last_run.documents);
        report
            .documents
            .extend(documents.map(|document| document.result.clone()));
    }

    let mut findings = last.findings.clone();
    silent::add_warnings(&chart, &runs, &mut findings, &mut diagnostics);

    let mut reported = FxHashSet::default();
    for mut diagnostic in diagnostics {
        keep_within_texts(&chart, &mut diagnostic);
        if reported.insert((diagnostic.span, diagnostic.code, diagnostic.severity)) {
            report.add(diagnostic);
        }
    }
    report.crds = runs[0].crds.clone();
    workspace
        .cache
        .recent_charts
        .keep(project.file, LastCheck { runs, findings });
    report
}

/// Parses `file` if it is a template or the values of a chart, so that threads can share that work.
pub(super) fn read_ahead(workspace: &Workspace, file: FileId) {
    let path = &workspace.file(file).path;
    let cache = &workspace.cache.renderers.helm;
    let Some(in_tree) = workspace.tree.file(path) else {
        return;
    };
    match workspace.content_by_layout(file) {
        _ if in_tree.content.bytes().len() > MAX_FILE_BYTES => {}
        Some(Content::Template) => _ = cache.syntax(in_tree),
        Some(Content::OtherTool) => cache.read_ahead(path, in_tree),
        _ => {}
    }
}

/// A file under `crds/` is plain YAML, and keeps its own verdict, but for what holds only for `kubectl apply`.
fn judge_crds(workspace: &Workspace, rendering: &Rendering, report: &mut ProjectReport) {
    let crds = rendering
        .templates
        .iter()
        .filter(|template| template.purpose == Purpose::Crds);
    for file in crds.filter_map(|template| template.file) {
        // No shorter text comes near the limit.
        let is_large = workspace.text(file).len() > crate::APPLY_LIMIT / 2;
        if !is_large || !workspace.file(file).role.is_input() || report.files.contains_key(&file) {
            continue;
        }
        let own = &workspace.analysis(file).report;
        let verdict = report.files.entry(file).or_default();
        verdict.objects = own.objects;
        let kept = own
            .diagnostics
            .iter()
            .filter(|found| !excuses::is_about_kubectl_apply(found.code));
        verdict.diagnostics.extend(kept.cloned());
    }
}

/// The templates, the values and the `Chart.yaml` of the chart and its subcharts, and the files that templates read.
fn judged_files(chart: &Chart, runs: &[Run]) -> Vec<FileId> {
    let is_part_of_chart = |path: &Path| {
        let inner = path.strip_prefix(&chart.project.folder).unwrap_or(path);
        let parts: Vec<_> = inner.iter().filter_map(|part| part.to_str()).collect();
        let mut in_own_chart = &parts[..];
        while let ["charts", _, rest @ ..] = in_own_chart {
            in_own_chart = rest;
        }
        matches!(in_own_chart, ["templates", _, ..] | ["Chart.yaml" | "values.yaml"])
    };
    let tree = &chart.workspace.tree;
    let own = tree.files_under(&chart.project.folder);
    let own = own.filter(|(path, _)| is_part_of_chart(path)).map(|(_, file)| file);
    let values_paths = runs.iter().flat_map(|run| &run.values.options.values_files);
    let values = values_paths.filter_map(|path| tree.file(path));
    let texts = own.chain(values).filter(|file| file.content.text().is_some());
    let mut files: Vec<FileId> = texts.map(|file| file.id).collect();

    // What `.Files` reads is often a template itself, or no manifest at all.
    let templates = runs.iter().flat_map(|run| &run.rendering.templates);
    let read = templates
        .filter(|it| it.purpose != Purpose::Crds)
        .flat_map(|it| &it.depends_on);
    let read: FxHashSet<FileId> = read.copied().collect();
    files.extend(read.into_iter().filter(|&file| !chart.workspace.text(file).is_empty()));
    files
}

/// A template that stopped counts as one object that was not checked.
fn count_objects(run: &Run, project: &Project, report: &mut ProjectReport) {
    let templates = &run.rendering.templates;
    let judged = |file: Option<FileId>, report: &ProjectReport| {
        file.filter(|file| report.files.contains_key(file))
            .unwrap_or(project.file)
    };
    for document in &run.documents {
        let file = judged(templates[document.template].file, report);
        report.files.entry(file).or_default().objects += document.result.checked.objects;
    }
    for template in templates {
        if template.purpose == Purpose::Manifests && !template.is_complete {
            let file = judged(template.file, report);
            report.files.entry(file).or_default().objects.not_checked += 1;
        }
    }
}

/// Helm also renders files that are not UTF-8, which have no text to show. What is in one goes to `Chart.yaml`.
fn keep_within_texts(chart: &Chart, diagnostic: &mut FileDiagnostic) {
    let within_text = |place: FileSpan| {
        let text = chart.workspace.text(place.file);
        let has_text = !text.is_empty() && place.end <= text.len();
        let span = || {
            Span::new(
                text.floor_char_boundary(place.start),
                text.ceil_char_boundary(place.end),
            )
        };
        has_text.then(|| place.with_span(span()))
    };
    diagnostic.span = within_text(diagnostic.span).unwrap_or(chart.start());
    diagnostic
        .labels
        .retain(|label| within_text(label.span) == Some(label.span));
}

/// The user's options, with `.Capabilities` as a server of the workspace's version would answer.
pub(super) fn helm_options(workspace: &Workspace) -> Options {
    let api_versions = workspace.cache.renderers.api_versions.get_or_init(|| {
        let mut api_versions = BTreeSet::new();
        for kind in workspace.built_in.checker.schema().served_kinds() {
            api_versions.insert(kind.api_version.clone());
            api_versions.insert(format!("{}/{}", kind.api_version, kind.name));
        }
        api_versions.into_iter().collect()
    });
    let given = workspace.chart_options();
    Options {
        values_files: given.values.clone(),
        set: given.set.clone(),
        release: given.release.clone(),
        namespace: given.namespace.clone(),
        kube_version: format!("{}.0", workspace.version()),
        api_versions: api_versions.clone(),
        ..Options::default()
    }
}
