//! Warns of what Helm accepts in silence, and says which templates no values switched on.
//!
//! No fix here is sure: a values file has no schema to vouch for an edit, and `int64` changes what a template prints.

mod duplicates;
mod edits;
mod findings;
mod near_miss;
mod never_rendered;
mod numbers;
mod own_values;
mod rules;
mod trial;
mod unread;

use manifix_diagnostic::{FileDiagnostic, FileId, FileSpan, RuleCode};
use manifix_helm::Rendering;

pub(super) use findings::KeptFindings;
pub(super) use rules::{MISPRINTED_NUMBER, UNREAD_VALUE};

use super::run::{Chart, Run};
use trial::Trials;

/// How many warnings of one kind a file gets. The rest show when those are mended.
const MAX_WARNINGS: usize = 100;

/// The first of `runs` has the user's values, or only the defaults. `diagnostics` hold the chart's errors.
pub(super) fn add_warnings(
    chart: &Chart,
    runs: &[Run],
    findings: &mut KeptFindings,
    diagnostics: &mut Vec<FileDiagnostic>,
) {
    let renderings: Vec<&Rendering> = runs.iter().map(|run| &*run.rendering).collect();
    let mut usage = None;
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
            let is_compared = file.path.0.is_empty() && (file.is_users || !has_errors);
            let usage = is_compared.then(|| usage.get_or_insert_with(|| findings.usage(runs)).clone());
            for suspect in &findings.of_file(chart, file, usage.flatten()).suspects {
                let mut diagnostic = trials.with_tried_fixes(run, file.file, suspect.diagnostic.clone());
                if let Some(typo) = suspect.typo.as_ref().filter(|_| !file.is_users) {
                    own_values::add_other_side(chart, &run.rendering, typo, &mut diagnostic);
                }
                warnings.push(diagnostic);
            }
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
