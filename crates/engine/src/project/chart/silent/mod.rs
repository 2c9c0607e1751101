//! Warns of what Helm accepts in silence, and says which templates no values switched on.
//!
//! No fix here is sure: a values file has no schema to vouch for an edit, and `int64` changes what a template prints.

mod duplicates;
mod edits;
mod near_miss;
mod never_rendered;
mod numbers;
mod own_values;
mod rules;
mod trial;
mod unread;

use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, Files, RuleCode};
use manifix_helm::{Rendering, ValuesFile};
use manifix_yaml::{Document, split_documents};

pub(super) use rules::{MISPRINTED_NUMBER, UNREAD_VALUE};

use super::run::{Chart, Run};
use super::usage::Usage;
use trial::Trials;

/// How many warnings of one kind a file gets. The rest show when those are mended.
const MAX_WARNINGS: usize = 100;

/// The first of `runs` has the user's values, or only the defaults. `diagnostics` hold the chart's errors.
pub(super) fn add_warnings(chart: &Chart, runs: &[Run], diagnostics: &mut Vec<FileDiagnostic>) {
    let renderings: Vec<&Rendering> = runs.iter().map(|run| &run.rendering).collect();
    let usage = Usage::of(&renderings);
    let has_errors = diagnostics.iter().any(FileDiagnostic::is_error);
    let mut trials = Trials::new(chart);
    let mut warnings = Vec::new();
    let mut checked_files: Vec<FileId> = Vec::new();
    for run in runs {
        for file in &run.rendering.values_files {
            if checked_files.contains(&file.file) {
                continue;
            }
            checked_files.push(file.file);
            // A subchart's defaults are its author's business. An error in a template may be why one is not read.
            let is_compared = usage.is_complete && file.path.0.is_empty() && (file.is_users || !has_errors);
            let usage = is_compared.then_some(&usage);
            warnings.extend(check_values_file(chart, usage, run, file, &mut trials));
        }
    }
    warnings.extend(numbers::check(chart, runs, &mut trials));

    for warning in warnings {
        let mut errors = diagnostics.iter_mut().filter(|other| other.is_error());
        match errors.find(|error| has_same_cause(error, &warning)) {
            Some(error) if error.code == RuleCode::ValuesSchema && error.fixes.is_empty() => {
                error.fixes = warning.fixes
            }
            Some(_) => {}
            None => diagnostics.push(warning),
        }
    }
    diagnostics.extend(never_rendered::check(&renderings));
}

/// Without `usage`, it looks only for duplicate keys.
fn check_values_file(
    chart: &Chart,
    usage: Option<&Usage>,
    run: &Run,
    file: &ValuesFile,
    trials: &mut Trials,
) -> Vec<FileDiagnostic> {
    let text = chart.workspace.text(file.file);
    let mut diagnostics = Vec::new();
    for span in split_documents(text) {
        let Ok(document) = Document::parse(text, span) else {
            continue;
        };
        for duplicate in duplicates::check(&document) {
            diagnostics.push(trials.with_tried_fixes(run, file.file, duplicate));
        }
        let Some(usage) = usage else { continue };
        for unread in unread::check(&document, &usage.keys, file.is_users) {
            let mut diagnostic = trials.with_tried_fixes(run, file.file, unread.diagnostic);
            if let Some(typo) = unread.typo.filter(|_| !file.is_users) {
                own_values::add_other_side(chart, &run.rendering, &typo, &mut diagnostic);
            }
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

/// Whether `error` is at a place of `warning`, or is mended where that is.
fn has_same_cause(error: &FileDiagnostic, warning: &FileDiagnostic) -> bool {
    let touch = |a: FileSpan, b: FileSpan| a.file == b.file && a.start <= b.end && b.start <= a.end;
    let is_at = |place: FileSpan| {
        let mut own_places = warning.labels.iter().map(|label| label.span).chain([warning.span]);
        own_places.any(|own| touch(own, place))
    };
    let edits = |diagnostic: &FileDiagnostic| -> Vec<FileSpan> {
        let best = diagnostic.fixes.iter().take(1);
        best.flat_map(|fix| &fix.edits).map(|edit| edit.span).collect()
    };
    let own_edits = edits(warning);
    let collides = |place: FileSpan| own_edits.iter().any(|&own| touch(own, place));
    is_at(error.span) || edits(error).into_iter().any(|place| is_at(place) || collides(place))
}
