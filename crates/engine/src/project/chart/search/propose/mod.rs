//! Makes the candidates for a fault, or for the errors of one document.

mod actions;
mod evident;
mod faults;
mod indentation;
mod keys;
mod lines;
mod lowering;
mod moves;
mod prints;
mod quotes;
mod suspects;
mod unprinted;
mod values;
mod values_syntax;

use manifix_check::Finding;
use manifix_diagnostic::{Diagnostic, Edit, FileSpan, RuleCode, Span};
use manifix_helm::{Fault, Problem};
use manifix_yaml::Document as Tree;
use manifix_yaml::outline::{self, Line};
use rustc_hash::{FxHashMap, FxHashSet};

use super::assessment::is_mistake;
use super::candidate::{Candidate, Mistake};
use super::effect::Trials;
use crate::project::chart::document::DocumentView;
use crate::project::chart::draft::Draft;
use crate::project::chart::run::{Document, Run};
pub(super) use evident::evident_candidates;
use prints::Print;

/// The most errors of one document whose surroundings are searched in one step.
const MAX_FINDINGS: usize = 5;

pub(super) struct Proposal {
    /// Of the document's first error.
    pub(super) code: RuleCode,
    pub(super) span: Span,
    /// Those nearest to the errors come first.
    pub(super) candidates: Vec<Candidate>,
}

/// A rendered document, with all that candidates are made from.
struct Scene<'a> {
    draft: &'a Draft<'a>,
    document: DocumentView<'a>,
    /// Those that are not blank.
    lines: Vec<Line<'a>>,
    prints: Vec<Print<'a>>,
}

impl<'a> Scene<'a> {
    fn new(draft: &'a Draft<'a>, document: DocumentView<'a>) -> Self {
        let lines = outline::lines(document.text).filter(|line| !line.content.is_empty());
        Self {
            draft,
            document,
            lines: lines.collect(),
            prints: prints::all_in(draft, document),
        }
    }

    /// The index of the line that holds `offset`, or of the next one that is not blank.
    fn line_at(&self, offset: usize) -> usize {
        suspects::line_at(&self.lines, offset)
    }

    /// What stands before `offset` on its line.
    fn text_before(&self, offset: usize) -> &'a str {
        let before = self.document.text.get(..offset).unwrap_or_default();
        before.rsplit('\n').next().unwrap_or_default()
    }
}

pub(super) fn for_document(draft: &Draft, view: DocumentView, document: &Document) -> Option<Proposal> {
    let parsed = Tree::parse(view.text, view.whole());
    let mut findings: Vec<Finding> = document.result.cluster.checker.check(&parsed);
    findings.retain(is_mistake);
    findings.truncate(MAX_FINDINGS);
    let first = findings.first()?;

    let scene = Scene::new(draft, view);
    let suspects = suspects::of_findings(&scene.lines, &findings);
    let diagnostics = &document.result.checked.diagnostics;
    let mut candidates = lowering::candidates(&scene, diagnostics);
    let mut is_visited = vec![false; scene.prints.len()];
    for &index in &suspects.lines {
        let line = scene.lines[index];
        let is_faulty = suspects.faulty.contains(&index);
        candidates.extend(lines::shifts(&scene, index, is_faulty));
        candidates.extend(indentation::trims_before_text(&scene, index));
        candidates.extend(actions::spaced_braces(&scene, index));
        for (print, is_visited) in scene.prints.iter().zip(&mut is_visited) {
            if !*is_visited && print.touches(line) {
                *is_visited = true;
                candidates.extend(indentation::candidates(&scene, print));
                candidates.extend(actions::candidates(&scene, print, &findings, diagnostics));
            }
        }
    }
    candidates.extend(keys::misspelt_labels(&scene, &findings));
    candidates.extend(values::kept_defaults(&scene, &suspects.lines, &findings));
    candidates.extend(values::strays(draft, view.rendering, None));
    candidates.extend(values::misspelt_fields(draft, view.rendering, view.template));
    let misspelt = misspelt_keys(view.text, diagnostics);
    candidates.retain(|candidate| !hides_under(candidate, &misspelt));
    Some(Proposal {
        code: first.rule.code,
        span: first.span,
        candidates: tidied(draft, candidates),
    })
}

/// The unknown fields whose best fix is another spelling.
fn misspelt_keys<'t>(text: &'t str, diagnostics: &[Diagnostic]) -> FxHashSet<&'t str> {
    let is_renamed = |found: &&Diagnostic| {
        let edits = found.fixes.first().map(|fix| &fix.edits[..]);
        found.code == RuleCode::UnknownField && matches!(edits, Some([only]) if only.span == found.span)
    };
    diagnostics
        .iter()
        .filter(is_renamed)
        .map(|found| found.span.of(text))
        .collect()
}

/// Nothing under an unknown field is checked, so a line that is put there only seems mended.
fn hides_under(candidate: &Candidate, misspelt: &FxHashSet<&str>) -> bool {
    match &candidate.mistake {
        Mistake::Shift { parent, .. } | Mistake::Width { parent, .. } => {
            parent.as_deref().is_some_and(|parent| misspelt.contains(parent))
        }
        _ => false,
    }
}

pub(super) fn for_fault(trials: &mut Trials, draft: &Draft, run: &Run, fault: &Fault) -> Vec<Candidate> {
    let rendering = &run.rendering;
    let mut candidates = faults::candidates(draft, rendering, fault);
    match (&fault.problem, fault.span, fault.template) {
        (Problem::Yaml(_), Some(place), _) => candidates = values_syntax::candidates(trials, draft, rendering, place),
        (Problem::Schema { .. }, ..) => candidates.extend(values::strays(draft, rendering, Some(fault))),
        (_, _, Some(template)) => {
            candidates.extend(values::strays(draft, rendering, Some(fault)));
            candidates.extend(values::misspelt_fields(
                draft,
                rendering,
                &rendering.templates[template],
            ));
        }
        _ => {}
    }
    tidied(draft, candidates)
}

/// The edits of the source that come to `edits` of the rendered `document`, if there are such.
pub(super) fn lower(draft: &Draft, document: DocumentView, edits: &[Edit]) -> Option<Vec<Edit<FileSpan>>> {
    let mut lowered = lowering::lower(&Scene::new(draft, document), edits)?;
    tidy(draft, &mut lowered.edits);
    (!lowered.leaves_lines_behind).then_some(lowered.edits)
}

/// Of candidates with the same edits, the one with the lowest cost stays. At equal cost that is the later one.
fn tidied(draft: &Draft, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut distinct: Vec<Candidate> = Vec::new();
    let mut positions = FxHashMap::default();
    for mut candidate in candidates {
        tidy(draft, &mut candidate.edits);
        let position = *positions.entry(candidate.edits.clone()).or_insert(distinct.len());
        match distinct.get_mut(position) {
            None => distinct.push(candidate),
            Some(earlier) if candidate.cost <= earlier.cost => *earlier = candidate,
            Some(_) => {}
        }
    }
    distinct
}

/// Sorts `edits`, and gives them the line breaks of their files.
fn tidy(draft: &Draft, edits: &mut Vec<Edit<FileSpan>>) {
    for edit in edits.iter_mut().filter(|edit| edit.text.contains('\n')) {
        if draft.text(edit.span.file).contains("\r\n") {
            edit.text = edit.text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
    }
    edits.sort_by_key(|edit| edit.span);
    edits.dedup();
}
