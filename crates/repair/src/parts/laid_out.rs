//! Searches the excerpt of one part, and moves what it finds to the document.

use manifix_check::{Finding, FindingId};
use manifix_diagnostic::{Diagnostic, Edit, Fix, RuleCode, Severity, SourceMap, Span};

use super::excerpt;
use super::members::Member;
use super::plan::{FaultKind, Part};
use super::shifts::Shifts;
use crate::assessment::Assessment;
use crate::checker::{CandidateChecker, FindingIds};
use crate::search::{self, Outcome};
use crate::wording::titles;
use crate::{candidates, costs};

/// A document after its likeliest layout.
pub(super) struct LaidOut<'a> {
    pub(super) checker: &'a CandidateChecker<'a>,
    /// The text before the layout, in which all diagnostics are placed.
    pub(super) written: &'a str,
    pub(super) text: &'a str,
    pub(super) to_written: SourceMap,
    pub(super) shifts: Shifts,
    pub(super) root: &'a Member<'a>,
}

/// The text in which one part is searched.
#[derive(Default)]
struct Excerpt {
    text: String,
    to_written: SourceMap,
}

impl LaidOut<'_> {
    /// The diagnostic of a finding that is not searched for fixes.
    pub(super) fn as_found(&self, finding: &Finding) -> Option<Diagnostic> {
        self.to_written.map_diagnostic(finding.to_diagnostic())
    }

    /// A row is searched only as far as is quick. If that does not settle it, the outcome is not complete.
    pub(super) fn search(&self, part: &Part) -> Outcome {
        if part.is_row && part.has_layout_faults() {
            return Outcome::default();
        }
        let spans = excerpt::spans(self.root, part);
        let mut excerpt = self.excerpt(&spans, &[]);
        let mut checker = self.checker.for_excerpt(&excerpt.text);
        // A CRD's validator goes through every field of an object, however few of them the excerpt has.
        if part.has_fault_in_huge_object(checker.schema()) {
            checker.leave_out_extension();
        }
        let seen = checker.assess(&excerpt.text);
        if !seen.parses {
            return self.without_search(part);
        }

        // An excerpt has findings that are not the part's: those of its neighbours, and those that miss what is left
        // out. And it does not show a fault that takes a part that is left out to see.
        let mut ignored: FindingIds = seen.findings.iter().map(|finding| finding.id).collect();
        let mut shifts = Vec::new();
        let mut diagnostics = Vec::new();
        for fault in &part.faults {
            match fault.kind {
                FaultKind::Layout(mistake) => {
                    shifts.extend(
                        mistake.fixes[0]
                            .edits
                            .iter()
                            .map(|edit| self.shifts.index_of(edit.span)),
                    );
                }
                FaultKind::Finding(finding) if self.shows(&excerpt, &seen, finding) => {
                    _ = ignored.remove(&finding.id())
                }
                FaultKind::Finding(finding) => diagnostics.extend(self.as_found(finding)),
            }
        }
        if !shifts.is_empty() {
            shifts.sort();
            excerpt = self.excerpt(&spans, &shifts);
            let as_written = checker.assess(&excerpt.text);
            ignored.retain(|&id| count(&as_written, id) <= count(&seen, id));
        }
        checker.ignore(ignored);

        let outcome = match mend_in_place(&checker, &excerpt.text, part) {
            Some(outcome) => outcome,
            None if part.is_row => return Outcome::default(),
            None => search::at_once(&checker, &excerpt.text),
        };
        let count_as_found = diagnostics.len();
        for diagnostic in outcome.diagnostics {
            let Some(diagnostic) = self.lower(&excerpt, part, diagnostic) else {
                continue;
            };
            // The excerpt may show a fault in other words than the document does.
            let is_same = |other: &Diagnostic| other.span == diagnostic.span && other.code == diagnostic.code;
            if !diagnostics[..count_as_found].iter().any(is_same) {
                diagnostics.push(diagnostic);
            }
        }
        // The search may have blamed a neighbour, whose own search does not see the fault.
        let is_error = |kind| matches!(kind, FaultKind::Finding(finding) if finding.severity() == Severity::Error);
        let has_errors = part.faults.iter().any(|fault| is_error(fault.kind));
        let loses_errors = has_errors && !diagnostics.iter().any(Diagnostic::is_error);
        if loses_errors {
            return self.without_search(part);
        }
        if part.has_layout_faults() && !diagnostics.iter().any(Diagnostic::is_error) {
            return self.with_lost_dashes(part, &diagnostics);
        }
        Outcome {
            diagnostics,
            is_complete: outcome.is_complete,
        }
    }

    /// Between mended neighbours, an item without its dash shows only as `warnings` of duplicate keys. The layout's
    /// error stands, and its fix is sure if one of those surely starts the same item.
    fn with_lost_dashes(&self, part: &Part, warnings: &[Diagnostic]) -> Outcome {
        let mut outcome = self.without_search(part);
        for mistake in &mut outcome.diagnostics {
            let starts_item = |warning: &Diagnostic| {
                let fix = warning
                    .fixes
                    .first()
                    .filter(|_| warning.span.start == mistake.span.start);
                fix.is_some_and(|fix| fix.sure && fix.title == titles::START_NEW_ITEM)
            };
            if mistake.code == RuleCode::MissingDash && warnings.iter().any(starts_item) {
                mistake.fixes[0].sure = true;
            }
        }
        outcome
    }

    /// The faults of `part` as they were found. No layout is sure, because it has not been compared with any other.
    fn without_search(&self, part: &Part) -> Outcome {
        let mut diagnostics = Vec::new();
        for fault in &part.faults {
            match fault.kind {
                FaultKind::Finding(finding) => diagnostics.extend(self.as_found(finding)),
                FaultKind::Layout(mistake) => {
                    let mut mistake = mistake.clone();
                    mistake.fixes[0].sure = false;
                    diagnostics.push(mistake);
                }
            }
        }
        Outcome {
            diagnostics,
            is_complete: true,
        }
    }

    /// Joins `spans`, with what was written in the place of the shifts at the indices `undone`. Both are in order.
    fn excerpt(&self, spans: &[Span], undone: &[usize]) -> Excerpt {
        let mut excerpt = Excerpt::default();
        let mut undone = undone.iter().map(|&index| self.shifts.get(index)).peekable();
        for span in spans {
            let mut start = span.start;
            while let Some(shift) = undone.next_if(|shift| shift.laid_out.end <= span.end) {
                if shift.laid_out.start < start {
                    continue;
                }
                self.copy(Span::new(start, shift.laid_out.start), &mut excerpt);
                excerpt.text += shift.written.of(self.written);
                excerpt.to_written.push_copy(shift.written);
                start = shift.laid_out.end;
            }
            self.copy(Span::new(start, span.end), &mut excerpt);
        }
        excerpt
    }

    fn copy(&self, span: Span, excerpt: &mut Excerpt) {
        if !span.is_empty() {
            excerpt.text += span.of(self.text);
            excerpt.to_written.append(&self.to_written, span);
        }
    }

    /// Whether `finding` is among those that were `seen` in the excerpt.
    fn shows(&self, excerpt: &Excerpt, seen: &Assessment, finding: &Finding) -> bool {
        let start = self.to_written.nearest_source(finding.span.start).start;
        let start_of = |span: Span| excerpt.to_written.nearest_source(span.start).start;
        let first = seen.findings.partition_point(|other| start_of(other.span) < start);
        let id = finding.id();
        let mut here = seen.findings[first..]
            .iter()
            .take_while(|other| start_of(other.span) == start);
        here.any(|other| other.id == id)
    }

    /// Moves a diagnostic of the excerpt to the document. `None` if it is about another part.
    fn lower(&self, excerpt: &Excerpt, part: &Part, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        let fixes = std::mem::take(&mut diagnostic.fixes);
        let mut diagnostic = excerpt.to_written.map_diagnostic(diagnostic)?;
        if !part.owns(self.shifts.laid_out(diagnostic.span.start)) {
            return None;
        }
        // Those after a fix that cannot be moved go too, so that a worse fix never becomes the best one.
        diagnostic.fixes = fixes
            .into_iter()
            .map_while(|fix| self.lower_fix(excerpt, part, fix))
            .collect();
        Some(diagnostic)
    }

    /// `None` if it edits text that the layout wrote, or reaches across text that was left out.
    fn lower_fix(&self, excerpt: &Excerpt, part: &Part, mut fix: Fix) -> Option<Fix> {
        for Edit { span, .. } in &mut fix.edits {
            let length = span.len();
            let byte_before = span.start.checked_sub(1).map(|start| Span::new(start, span.start));
            *span = match byte_before.and_then(|byte| excerpt.to_written.source(byte)) {
                // What is added at the end of the part stays there, and does not follow the text that was left out.
                Some(byte) if length == 0 && self.shifts.laid_out(byte.end) == part.span.end => {
                    Span::empty_at(byte.end)
                }
                _ => excerpt
                    .to_written
                    .source(*span)
                    .filter(|source| source.len() == length)?,
            };
            // Outside the part, a place that fits as well may have been left out.
            let laid_out = Span::new(self.shifts.laid_out(span.start), self.shifts.laid_out(span.end));
            fix.sure &= part.span.contains(laid_out);
        }
        Some(fix)
    }
}

fn count(assessment: &Assessment, id: FindingId) -> usize {
    assessment.findings.iter().filter(|finding| finding.id == id).count()
}

/// Spares the search for layouts where each error has a sure fix that no layout could rival, such as a pair of quotes.
fn mend_in_place(checker: &CandidateChecker, text: &str, part: &Part) -> Option<Outcome> {
    if part.has_layout_faults() || part.is_object() {
        return None;
    }
    let round = candidates::rank(checker, text);
    let is_sure = |diagnostic: &Diagnostic| diagnostic.fixes.first().is_some_and(|fix| fix.sure);
    let is_cheap = round.costliest + costs::MARGIN <= costs::SHIFT;
    // No layout is searched for a warning in any case.
    let has_only_warnings = !part.has_mistakes();
    let is_settled = has_only_warnings || (is_cheap && round.diagnostics.iter().all(is_sure));
    is_settled.then(|| Outcome {
        diagnostics: round.diagnostics,
        is_complete: checker.has_budget(),
    })
}
