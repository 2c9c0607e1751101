//! Candidates for a values file or a `Chart.yaml` that does not parse.

use manifix_diagnostic::{Diagnostic, Edit, FileSpan, Patch, Place, RuleCode, SourceMap, Span};
use manifix_helm::Rendering;
use manifix_yaml::Document;
use manifix_yaml::outline::{self, Line};

use super::super::assessment::Assessment;
use super::super::candidate::{Candidate, Mistake, Support};
use super::super::costs::{self, Cost};
use super::super::effect::Trials;
use super::keys::{Keys, Mentions};
use super::lines::shift_in_file;
use super::suspects;
use crate::project::chart::draft::Draft;
use crate::project::chart::source_line::SourceLine;

/// Of the edits that get the parser equally far, how many of the likeliest are rendered.
const MAX_CANDIDATES: usize = 4;
/// How many lines on each side of the error the repair of manifests is given, at most.
const MAX_CONTEXT_LINES: usize = 150;

pub(super) fn candidates(trials: &mut Trials, draft: &Draft, rendering: &Rendering, error: FileSpan) -> Vec<Candidate> {
    let text = draft.text(error.file);
    let lines: Vec<Line> = outline::lines(text).filter(Line::has_data).collect();
    if lines.is_empty() {
        return Vec::new();
    }
    let at = suspects::line_at(&lines, error.start);
    let mut suspects = suspects::up_to(&lines, at);
    suspects.sort();
    suspects.dedup();

    let mut candidates = Vec::new();
    for index in suspects {
        let line = SourceLine::at(text, lines[index].start);
        for by in suspects::shifts(&lines, index) {
            let parent = suspects::parent_key(&lines, index, line.indent().saturating_add_signed(by));
            candidates.extend(shift_in_file(error.file, line, by, parent));
        }
    }
    let section = error.with_span(section_around(&lines, at));
    candidates.extend(repairs(trials, draft, section));
    best_by_parsing(trials, draft, rendering, section, candidates)
}

/// The entries of the top level around the line at `at`: two that start before it, and all up to the next after it.
fn section_around(lines: &[Line], at: usize) -> Span {
    let is_top_level = |index: &usize| lines[*index].indent.is_empty() && !lines[*index].content.starts_with('-');
    let first = (0..at).rev().filter(is_top_level).nth(1).unwrap_or(0);
    let next = (at + 1..lines.len()).find(is_top_level).unwrap_or(lines.len());
    Span::new(lines[first].start, lines[next - 1].end)
}

/// What the repair of manifests makes of the layout and the punctuation. It finds what no shift of one line mends.
fn repairs(trials: &mut Trials, draft: &Draft, section: FileSpan) -> Vec<Candidate> {
    let text = draft.text_at(section);
    if text.lines().filter(|line| !line.trim_start().starts_with('#')).count() > 2 * MAX_CONTEXT_LINES {
        return Vec::new();
    }
    let checker = &trials.chart.workspace.built_in.checker;
    let parsed = Document::parse(text, Span::new(0, text.len()));
    let is_about_layout = |found: &Diagnostic| {
        use RuleCode::{BadLineBreak, BadPunctuation, BadWhitespace, MissingBar, MissingDash, StrayDash, Syntax};
        let is_shift = matches!(found.code, RuleCode::UnderIndented | RuleCode::OverIndented);
        is_shift
            || matches!(
                found.code,
                BadLineBreak | BadPunctuation | BadWhitespace | MissingBar | MissingDash | StrayDash | Syntax
            )
    };
    let diagnostics = manifix_repair::diagnose(checker, text, checker.check(&parsed));
    let source_map = SourceMap::of_copy(section);

    let mut candidates = Vec::new();
    for found in diagnostics.into_iter().filter(is_about_layout).take(MAX_CANDIDATES) {
        let Some(mut diagnostic) = source_map.map_diagnostic(found) else {
            continue;
        };
        let Some(fix) = std::mem::take(&mut diagnostic.fixes).into_iter().next() else {
            continue;
        };
        let is_spacing = fix.edits.iter().all(|edit| {
            let words = |text: &str| text.replace(char::is_whitespace, "");
            words(draft.text_at(edit.span)) == words(&edit.text)
        });
        let (cost, support) = match diagnostic.code {
            RuleCode::BadWhitespace if fix.sure => (costs::SLIP, Support::Plausible),
            _ if fix.sure && is_spacing => (costs::SLIP + 2 * costs::FURTHER_LINE, Support::Plausible),
            _ => (costs::GUESS, Support::Guess),
        };
        let place = diagnostic.span;
        let mistake = Mistake::Repaired {
            diagnostic: Box::new(diagnostic),
            title: fix.title,
        };
        candidates.push(Candidate::new(mistake, place, fix.edits, cost).with_support(support));
    }
    candidates
}

/// Keeps those that get the parser farthest, and adds to the cost of each how oddly it leaves the keys.
fn best_by_parsing(
    trials: &mut Trials,
    draft: &Draft,
    rendering: &Rendering,
    section: FileSpan,
    candidates: Vec<Candidate>,
) -> Vec<Candidate> {
    let text = draft.text(section.file);
    let mentions = Mentions::of(draft, rendering);
    let mut least_errors = Assessment::of_values(text).errors - 1;
    let mut best: Vec<(Cost, Candidate)> = Vec::new();
    for candidate in candidates {
        if !trials.has_budget() {
            break;
        }
        let edits = candidate
            .edits
            .iter()
            .map(|edit| Edit::replace(edit.span.span(), &edit.text));
        let edited = Patch::of(&Vec::from_iter(edits)).apply(text);
        // Most edits leave the error where it is, and the parser stops there.
        let errors = Assessment::errors_of_values(&edited);
        trials.charge(section.end);
        if errors > least_errors {
            continue;
        }
        if errors < least_errors {
            least_errors = errors;
            best.clear();
        }
        let mentioned = mentions.count_in(&Keys::of(&edited)) as Cost;
        let oddness = Assessment::of_values(&edited).doubts - costs::MENTIONED_KEY * mentioned;
        best.push((oddness, candidate));
    }

    let least_oddness = best.iter().map(|(oddness, _)| *oddness).min().unwrap_or_default();
    let mut candidates = Vec::new();
    for (oddness, mut candidate) in best {
        candidate.cost += oddness - least_oddness;
        candidates.push(candidate);
    }
    candidates.sort_by_key(|candidate| candidate.cost);
    candidates.truncate(MAX_CANDIDATES);
    candidates
}
