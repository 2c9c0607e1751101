//! Finds the cheapest repair of a document that has errors.

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Diagnostic, RuleCode, SourceMap};
use manifix_schema::Schema;
use manifix_yaml::split_documents;

use crate::assessment::{Assessment, leaves_object_unchecked};
use crate::checker::CandidateChecker;
use crate::costs::{self, Cost};
use crate::layout::{self, Layout};
use crate::repair::{Repair, patch_of_best_fixes};
use crate::{candidates, cleanup, parts, rivals};

/// An object with more faults than this is searched part by part.
pub(crate) const MAX_FAULTS_AT_ONCE: usize = 32;

/// A layout may turn this many known fields into something else, because a label may be named like a field. A layout
/// that loses more is dropped: it silences errors by burying fields where any key is allowed.
const MAX_FIELDS_LOST: usize = 2;

pub(crate) fn diagnose_errors(checker: &CandidateChecker, text: &str) -> Vec<Diagnostic> {
    let mut diagnostics = cleanup::diagnose(checker.schema(), text);
    if diagnostics.is_empty() {
        return diagnose_document(checker, text);
    }
    // The clean-up may add a `---`, and so leave several documents.
    let patch = patch_of_best_fixes(&diagnostics);
    let cleaned = patch.apply(text);
    let cleaned_to_text = patch.source_map();
    for document in split_documents(&cleaned) {
        let document_to_cleaned = SourceMap::of_copy(document);
        for diagnostic in diagnose_document(checker, document.of(&cleaned)) {
            // A diagnostic on what the patch wrote has no place in the user's text. It shows once the patch is applied.
            if let Some(in_cleaned) = document_to_cleaned.map_diagnostic(diagnostic)
                && let Some(in_text) = cleaned_to_text.map_diagnostic(in_cleaned)
            {
                diagnostics.push(in_text);
            }
        }
    }
    diagnostics
}

/// Whether the finding calls for the whole search, layouts included.
pub(crate) fn is_mistake(finding: &Finding) -> bool {
    finding.is_error() && !finding.lacks_evidence()
}

pub(crate) fn may_have_repair(finding: &Finding) -> bool {
    is_mistake(finding) || !matches!(finding.cause, Cause::Other)
}

/// What a search has found.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Whether it ran to its end, within the budget.
    pub(crate) is_complete: bool,
}

/// Searches the whole of `text` at once if it has few faults and the budget lasts, and otherwise part by part.
pub(crate) fn diagnose_document(checker: &CandidateChecker, text: &str) -> Vec<Diagnostic> {
    if parts::is_plain_list(text)
        && let Some(diagnostics) = parts::diagnose(checker, text, &[])
    {
        return diagnostics;
    }
    if text.contains("List")
        && let Some(diagnostics) = parts::broken_list::diagnose(checker, text)
    {
        return diagnostics;
    }
    let survey = Survey::new(checker, text);
    let likeliest = survey.layouts.first().map(|layout| layout.diagnostics.clone());
    let likeliest = likeliest.unwrap_or_default();
    if survey.faults.max(likeliest.len()) > MAX_FAULTS_AT_ONCE {
        let by_parts = by_parts(checker, text, &likeliest, survey.as_written);
        return by_parts.unwrap_or_else(|| survey.repair(checker, text).diagnostics);
    }
    let as_written = survey.as_written;
    let outcome = survey.repair(checker, text);
    if outcome.is_complete {
        return outcome.diagnostics;
    }
    by_parts(checker, text, &likeliest, as_written).unwrap_or(outcome.diagnostics)
}

/// Searches the whole of `text`, however many faults it has.
pub(crate) fn at_once(checker: &CandidateChecker, text: &str) -> Outcome {
    Survey::new(checker, text).repair(checker, text)
}

/// A layout is chosen by estimates. So the parts are cut from its result only if the checker finds that better too.
/// `as_written` is the cost of leaving the text as it is, if it parses.
fn by_parts(
    checker: &CandidateChecker,
    text: &str,
    layout: &[Diagnostic],
    as_written: Option<Cost>,
) -> Option<Vec<Diagnostic>> {
    let is_better_than = |as_written: Cost| {
        let laid_out = patch_of_best_fixes(layout).apply(text);
        let result = checker.assess(&laid_out);
        let keeps_fields = checker.count_known_fields(&laid_out) + MAX_FIELDS_LOST >= checker.count_known_fields(text);
        result.parses && result.remaining_cost(&result) < as_written && keeps_fields
    };
    let is_usable = !layout.is_empty() && as_written.is_none_or(is_better_than);
    parts::diagnose(checker, text, if is_usable { layout } else { &[] })
}

/// What is known of a text before any repair is priced. It takes time in proportion to the text.
struct Survey {
    original: Assessment,
    /// The cost of leaving the text as it is. `None` if it does not parse.
    as_written: Option<Cost>,
    /// How many findings may have a repair.
    faults: usize,
    has_mistakes: bool,
    layouts: Vec<Layout>,
}

impl Survey {
    fn new(checker: &CandidateChecker, text: &str) -> Self {
        let schema = checker.schema();
        let mut error_offsets = Vec::new();
        let mut survey = checker.with_findings(text, |findings, original| {
            let has_mistakes = findings.iter().any(is_mistake);
            if has_mistakes {
                error_offsets = possible_layout_errors(schema, text, findings, &original);
            }
            Self {
                as_written: original.parses.then(|| original.remaining_cost(&original)),
                original,
                faults: findings.iter().filter(|finding| may_have_repair(finding)).count(),
                has_mistakes,
                layouts: Vec::new(),
            }
        });
        if !error_offsets.is_empty() {
            survey.layouts = layout::search(schema, text, survey.original.parses, &error_offsets);
        }
        survey
    }

    fn repair(self, checker: &CandidateChecker, text: &str) -> Outcome {
        let diagnostics = if self.has_mistakes {
            cheapest_repair(checker, text, &self.original, self.layouts)
        } else {
            candidates::rank(checker, text).diagnostics
        };
        Outcome {
            diagnostics,
            is_complete: checker.has_budget(),
        }
    }
}

fn cheapest_repair(
    checker: &CandidateChecker,
    text: &str,
    original: &Assessment,
    layouts: Vec<Layout>,
) -> Vec<Diagnostic> {
    let Shortlist {
        mut repairs,
        is_complete,
    } = shortlist(checker, text, original, layouts);
    let duplicates_as_written = repairs[0].result.duplicate_keys;

    repairs.sort_by_key(|repair| repair.cost);
    let winner = repairs.remove(0);
    // A key that comes to stand twice in one map silently loses a value.
    let adds_duplicates = winner.result.duplicate_keys > duplicates_as_written;
    let may_layout_be_sure = is_complete && winner.result.parses && !adds_duplicates;
    rivals::reconcile(winner, repairs, may_layout_be_sure)
}

/// The offsets of the errors that another layout might resolve.
fn possible_layout_errors(schema: &Schema, text: &str, findings: &[Finding], assessment: &Assessment) -> Vec<usize> {
    if cleanup::is_json(text) {
        return Vec::new();
    }
    let errors = || findings.iter().filter(|finding| finding.is_error());
    // Under a kind that is merely misnamed, nothing points to the layout. A second `kind` does.
    if assessment.duplicate_keys == 0 && errors().any(is_misnamed_kind) {
        return Vec::new();
    }
    // A text that fails to parse without a syntax error is past one of the parser's limits.
    if !assessment.parses && !errors().any(|error| matches!(error.cause, Cause::Syntax)) {
        return Vec::new();
    }
    let mut offsets = Vec::new();
    for error in errors().filter(|error| !matches!(error.cause, Cause::Expression)) {
        // No layout finds a place for a field that this release has nowhere. One could only bury it.
        if let Cause::FieldOfOtherRelease { entry, .. } = error.cause
            && !schema.has_field(entry.name())
        {
            continue;
        }
        offsets.push(error.span.start);
    }
    offsets
}

/// Whether the object has a header, but one that names no served kind.
fn is_misnamed_kind(error: &Finding) -> bool {
    leaves_object_unchecked(error) && matches!(error.cause, Cause::OutdatedVersion { .. } | Cause::NotAmong { .. })
}

/// The repairs that might win.
struct Shortlist {
    /// The first keeps the layout as it is written.
    repairs: Vec<Repair>,
    /// Whether the budget lasted for every layout that might have come near the best.
    is_complete: bool,
}

/// Prices the layout as it is written, and then each of `layouts` that might come near the best.
fn shortlist(checker: &CandidateChecker, text: &str, original: &Assessment, mut layouts: Vec<Layout>) -> Shortlist {
    let as_written = take_layout_as_written(&mut layouts);
    let mut repairs = vec![Repair::new(checker, text, original, as_written)];
    let mut best_cost = repairs[0].cost;
    let known_fields = if original.parses && !layouts.is_empty() {
        checker.count_known_fields(text)
    } else {
        0
    };

    let mut is_complete = true;
    for layout in layouts {
        if layout.optimistic_cost() >= best_cost + costs::MARGIN {
            continue;
        }
        // One other layout is priced even with no budget left.
        is_complete = checker.has_budget();
        if !is_complete && repairs.len() > 1 {
            break;
        }
        let repair = Repair::new(checker, text, original, layout);
        let is_sham = || {
            makes_text_worse(checker, &repair, &repairs[0], known_fields)
                || removes_lines(text, &repair, &repairs[0])
                || shifts_key_in_vain(&repair)
        };
        if original.parses && is_sham() {
            continue;
        }
        best_cost = best_cost.min(repair.cost);
        repairs.push(repair);
    }
    charge_for_no_parsing_progress(&mut repairs);
    Shortlist { repairs, is_complete }
}

/// Takes the layout that changes nothing out of `layouts`, or makes one up if the search dropped it.
fn take_layout_as_written(layouts: &mut Vec<Layout>) -> Layout {
    if let Some(position) = layouts.iter().position(|layout| layout.diagnostics.is_empty()) {
        return layouts.remove(position);
    }
    // The penalties that the search saw are in the text as it is written too, so it does not start from zero.
    Layout {
        diagnostics: Vec::new(),
        cost: layouts.first().map_or(0, |cheapest| cheapest.cost),
        estimate: 0,
    }
}

/// Whether the repair of a text that parses breaks it, or only hides errors: under a field that cannot be decoded, or
/// where any key is allowed. `known_fields` is the count for the user's text.
fn makes_text_worse(checker: &CandidateChecker, repair: &Repair, as_written: &Repair, known_fields: usize) -> bool {
    !repair.result.parses
        || repair.result.undecodable_findings() > as_written.result.undecodable_findings()
        || repair.result.undecodable_lines() > as_written.result.undecodable_lines()
        || repair.result.stray_list_keys > as_written.result.stray_list_keys
        || checker.count_known_fields(&repair.result_text) + MAX_FIELDS_LOST < known_fields
}

/// Whether the layout puts lines where they cannot stay, so that removing them takes their faults away too.
fn removes_lines(text: &str, repair: &Repair, as_written: &Repair) -> bool {
    let count = |text: &str| text.lines().count();
    // Each of the layout's own fixes may drop a parent.
    let accounted_for = count(&repair.result_text) + repair.layout_diagnostics + MAX_FIELDS_LOST;
    accounted_for < count(text).min(count(&as_written.result_text))
}

/// Whether the layout shifts a key to a place where it does not belong either, however it is spelt.
fn shifts_key_in_vain(repair: &Repair) -> bool {
    let (of_layout, left) = repair.diagnostics.split_at(repair.layout_diagnostics);
    let is_astray = |found: &&Diagnostic| match found.code {
        RuleCode::MisplacedField => true,
        RuleCode::UnknownField => found
            .fixes
            .first()
            .is_none_or(|fix| !found.span.contains(fix.edits[0].span)),
        _ => false,
    };
    let is_shifted = |key: &Diagnostic| of_layout.iter().any(|mistake| mistake.span.start == key.span.start);
    left.iter().filter(is_astray).any(is_shifted)
}

/// Of the texts that still do not parse, prefers those that parse further than the first, which is the user's.
fn charge_for_no_parsing_progress(repairs: &mut [Repair]) {
    // The syntax error that is left is a repair's last diagnostic.
    let parses_up_to = |repair: &Repair| repair.diagnostics.last().map_or(0, |last| last.span.start);
    let as_written = parses_up_to(&repairs[0]);
    for repair in repairs {
        if !repair.result.parses && parses_up_to(repair) <= as_written {
            repair.cost += costs::NO_PARSING_PROGRESS;
        }
    }
}
