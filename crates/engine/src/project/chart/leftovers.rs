//! Reports what the search has not explained: faults, errors without a known cause, warnings and notes.

use manifix_check::{Content, Finding};
use manifix_diagnostic::wording::backticked;
use manifix_diagnostic::{Diagnostic, FileDiagnostic, Severity};

use manifix_yaml::Document as Tree;

use super::run::{Chart, Document, Run};
use super::search::Search;
use super::{excuses, faults, placement, references, unset};

/// `run` is of the search's draft. The diagnostics are in the user's files.
pub(super) fn report(chart: &Chart, run: &Run, search: &mut Search) -> Vec<FileDiagnostic> {
    let mut diagnostics = Vec::new();
    for fault in &run.rendering.faults {
        let has_errors = |template| run.faulty_documents(template).next().is_some();
        let is_found_by_check = faults::is_about_output(fault) && fault.template.is_some_and(has_errors);
        if !is_found_by_check {
            diagnostics.extend(faults::diagnostic(chart, search.draft(), &run.rendering, fault));
        }
    }
    if !faults::lacks_own_values(chart) {
        for document in &run.documents {
            diagnostics.extend(report_document(chart, run, document, search));
        }
        for reference in references::check(run) {
            let document = &run.documents[reference.document];
            let mut diagnostic = placed_with_fixes(run, document, &reference.diagnostic, search);
            diagnostic.span = placement::place_of_reference(run.view(document), reference.diagnostic.span);
            diagnostic.labels.retain(|label| label.span != diagnostic.span);
            diagnostic.labels.extend(reference.labels);
            diagnostics.push(diagnostic);
        }
    }
    diagnostics.into_iter().map(|found| search.to_original(found)).collect()
}

fn report_document(chart: &Chart, run: &Run, document: &Document, search: &mut Search) -> Vec<FileDiagnostic> {
    let view = run.view(document);
    let checked = &document.result.checked;
    if checked.diagnostics.is_empty() {
        return Vec::new();
    }
    let parsed = Tree::parse(view.text, view.whole());
    let findings = document.result.cluster.checker.check(&parsed);
    // Braces that are still there after rendering are plain text, so the findings stand as they are.
    let as_found: Vec<Diagnostic>;
    let diagnostics = if checked.content == Content::Template {
        as_found = findings.iter().map(Finding::to_diagnostic).collect();
        &as_found
    } else {
        &checked.diagnostics
    };

    let mut reported = Vec::new();
    for found in diagnostics {
        if excuses::is_excused(view, found) {
            continue;
        }
        let same_fault = |finding: &&Finding| finding.span == found.span && finding.rule.code == found.code;
        let finding = findings
            .iter()
            .find(same_fault)
            .or_else(|| findings.first().filter(|_| parsed.is_err()));
        let may_need_values = !chart.has_given_values && found.severity != Severity::Info;
        let blank = finding
            .filter(|_| may_need_values)
            .and_then(|finding| unset::blank_behind(search.draft(), view, finding));
        match blank {
            Some(blank) if found.is_error() => {
                let name = backticked(&blank.name);
                let reason = format!("{name} is not set, and the cluster refuses the output without it.");
                reported.push(faults::not_checked(
                    blank.place,
                    &format!("{reason} {}", faults::GIVE_VALUES),
                ));
            }
            Some(_) => {}
            None => reported.push(placed_with_fixes(run, document, found, search)),
        }
    }
    reported
}

fn placed_with_fixes(run: &Run, document: &Document, found: &Diagnostic, search: &mut Search) -> FileDiagnostic {
    let view = run.view(document);
    let mut diagnostic = placement::placed(view, found);
    if view.template.file.is_none() {
        diagnostic.message += &format!(" It is in the output of {}.", backticked(&view.template.name));
    }
    diagnostic.fixes = search.lowered_fixes(run, document, found);
    diagnostic
}
