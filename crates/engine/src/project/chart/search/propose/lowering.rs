//! Turns the fixes of a rendered document into edits of the text and the values that it was made from.

use manifix_diagnostic::{Diagnostic, Edit, FileSpan, Place, RuleCode, Span};
use manifix_helm::template::{Piece, Role, Source};

use super::super::candidate::{Candidate, Mistake, Support, replace};
use super::super::costs::{self, Cost};
use super::moves::{self, Move};
use super::{Scene, indentation, lines, quotes, unprinted};
use crate::project::chart::source_line::SourceLine;
use crate::project::chart::{excuses, placement};

/// The most diagnostics of one document, and fixes of one diagnostic, that become candidates in one step.
const MAX_DIAGNOSTICS: usize = 6;
const MAX_FIXES: usize = 2;

pub(super) struct Lowered {
    pub(super) edits: Vec<Edit<FileSpan>>,
    /// The shifts of lines and the changes of widths among them.
    shifts: Vec<Candidate>,
    /// Whether switched-off lines would have to move with them.
    pub(super) leaves_lines_behind: bool,
}

impl Lowered {
    fn without_shifts(edits: Vec<Edit<FileSpan>>) -> Self {
        Self {
            edits,
            shifts: Vec::new(),
            leaves_lines_behind: false,
        }
    }
}

pub(super) fn candidates(scene: &Scene, diagnostics: &[Diagnostic]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for found in worth_trying(scene, diagnostics).take(MAX_DIAGNOSTICS) {
        let ranks = 0..found.fixes.len().min(MAX_FIXES);
        candidates.extend(ranks.filter_map(|rank| candidate(scene, found, rank)));
    }
    candidates
}

/// What is missing from the output is mostly there in the source, in the wrong place or waiting for a value.
pub(super) fn worth_trying<'d>(scene: &Scene, diagnostics: &'d [Diagnostic]) -> impl Iterator<Item = &'d Diagnostic> {
    diagnostics.iter().filter(|found| {
        found.is_error() && found.code != RuleCode::MissingField && !excuses::is_excused(scene.document, found)
    })
}

/// For the fix of `found` that has this `rank`.
pub(super) fn candidate(scene: &Scene, found: &Diagnostic, rank: usize) -> Option<Candidate> {
    let fix = &found.fixes[rank];
    let Lowered {
        edits,
        mut shifts,
        leaves_lines_behind,
    } = lower(scene, &fix.edits)?;
    let is_only_shifts = shifts.len() == edits.len();
    if is_only_shifts && shifts.len() == 1 {
        return Some(shifts.remove(0).with_preview(fix.edits.clone()));
    }
    let mut cost = match shifts.iter().map(|shift| shift.cost).max() {
        Some(cost) if is_only_shifts => cost + costs::FURTHER_LINE * (shifts.len() as Cost - 1).min(3),
        _ if fix.sure && found.code == RuleCode::UnknownField => costs::SLIP - costs::EVIDENCE,
        _ if fix.sure => costs::SLIP - costs::HINT,
        _ => costs::GUESS + costs::FURTHER_LINE * rank as Cost,
    };
    if leaves_lines_behind {
        cost += costs::LINES_LEFT_BEHIND;
    }
    let adds_quotes = |edit: &Edit| quotes::is_quoted(&edit.text, edit.span.of(scene.document.text));
    let is_on_its_own = found.code == RuleCode::UnknownField || fix.edits.iter().all(adds_quotes);
    let support = match (fix.sure && !leaves_lines_behind, is_only_shifts) {
        (true, false) if is_on_its_own => Support::Evident,
        (true, _) => Support::Plausible,
        (false, _) => Support::Guess,
    };
    let mut diagnostic = placement::placed(scene.document, found);
    if edits.iter().all(|edit| edit.span.file != diagnostic.span.file) {
        diagnostic.span = edits[0].span;
    }
    let place = diagnostic.span;
    let mistake = Mistake::Repaired {
        diagnostic: Box::new(diagnostic),
        title: fix.title.clone(),
    };
    let candidate = Candidate::new(mistake, place, edits, cost).with_support(support);
    Some(candidate.with_preview(fix.edits.clone()))
}

/// A rendered line that an edit moves sideways.
#[derive(Clone, Copy, PartialEq)]
struct Shift {
    line: usize,
    by: isize,
}

/// `None` if an edit is of text that no file has.
pub(super) fn lower(scene: &Scene, edits: &[Edit]) -> Option<Lowered> {
    if let Some(edits) = joined_separator(scene, edits) {
        return Some(Lowered::without_shifts(edits));
    }
    let as_printed = lower_each(scene, edits).filter(|lowered| !moves::changes_conditions(scene, &lowered.edits));
    match Move::of(scene, edits) {
        Some(moved) if as_printed.is_none() || !moved.is_plain_text() => {
            moved.edits(scene).map(Lowered::without_shifts)
        }
        _ => as_printed,
    }
}

fn lower_each(scene: &Scene, edits: &[Edit]) -> Option<Lowered> {
    let mut lowered = Vec::new();
    let mut shifts = Vec::new();
    for edit in edits {
        if let Some(edit) = whole_value(scene, edit) {
            lowered.push(edit);
            continue;
        }
        for part in smallest_parts(scene.document.text, edit) {
            if quotes::is_quoted(&part.text, part.span.of(scene.document.text)) {
                lowered.extend(quotes::around(scene, part.span, &part.text[..1])?);
                continue;
            }
            match as_shift(scene, &part) {
                Some(shift) => shifts.push(shift),
                None => lowered.push(reindented(scene, &part, in_copied_text(scene, &part)?)),
            }
        }
    }
    let shifts = lower_shifts(scene, shifts)?;
    lowered.extend(shifts.iter().flat_map(|shift| shift.edits.clone()));
    (!lowered.is_empty()).then(|| Lowered {
        edits: lowered,
        leaves_lines_behind: unprinted::are_left_behind(scene, &shifts),
        shifts,
    })
}

/// For a fix that adds a `---` where the template has one, but a `-}}` has joined it to the line above.
fn joined_separator(scene: &Scene, edits: &[Edit]) -> Option<Vec<Edit<FileSpan>>> {
    let edit = edits.first().filter(|edit| edit.text.starts_with("---"))?;
    let above = scene.line_at(edit.span.start).checked_sub(1);
    let above = above.filter(|&above| scene.lines[above].content.ends_with("---"))?;
    Some(indentation::trims_before_text(scene, above).pop()?.edits)
}

/// New lines of `lowered` are indented as the output wants them. Its source may stand further to the left.
fn reindented(scene: &Scene, rendered: &Edit, mut lowered: Edit<FileSpan>) -> Edit<FileSpan> {
    let in_output = SourceLine::at(scene.document.text, rendered.span.start).indent();
    let in_source = SourceLine::at(scene.draft.text(lowered.span.file), lowered.span.start).indent();
    let padding = " ".repeat(in_output.saturating_sub(in_source));
    lowered.text = lowered.text.replace(&format!("\n{padding}"), "\n");
    lowered
}

/// For an edit of just what one key or value of a values file was printed as, which may be spelt differently there.
fn whole_value(scene: &Scene, edit: &Edit) -> Option<Edit<FileSpan>> {
    let is_quote = |piece: &Piece| matches!(piece.source(), Source::Computed { .. }) && piece.text() == "\"";
    let mut written = scene.document.pieces_in(edit.span).filter(|piece| !is_quote(piece));
    let value = scene.document.value_of(written.next()?)?;
    let is_one_value = written.all(|piece| scene.document.value_of(piece) == Some(value));

    let unquoted = |text: &str| text.trim_matches(['"', '\'']).to_owned();
    let old = edit.span.of(scene.document.text);
    let source = scene.draft.text_at(value);
    let is_number = source.parse::<f64>().is_ok();
    if !is_one_value || edit.text.contains('\n') || (unquoted(old) != unquoted(source) && !is_number) {
        return None;
    }
    // `1.10` is printed as `1.1`, and what its author meant is the former.
    let only_adds_quotes = unquoted(&edit.text) == old && edit.text != old && is_number;
    let text = if only_adds_quotes {
        format!("\"{source}\"")
    } else {
        edit.text.clone()
    };
    Some(replace(value, text))
}

/// Cuts `edit` down to what it changes, since the text that it leaves may have been printed by actions.
fn smallest_parts(text: &str, edit: &Edit) -> Vec<Edit> {
    let old = edit.span.of(text);
    if old.matches('\n').count() != edit.text.matches('\n').count() {
        return without_common_ends(edit.span.start, old, &edit.text);
    }
    let mut parts = Vec::new();
    let mut start = edit.span.start;
    for (old, new) in old.split('\n').zip(edit.text.split('\n')) {
        parts.extend(without_common_ends(start, old, new));
        start += old.len() + 1;
    }
    parts
}

/// The edits that make `new` of `old`, which is at `start`.
fn without_common_ends(start: usize, old: &str, new: &str) -> Vec<Edit> {
    let end = start + old.len();
    if old == new {
        return Vec::new();
    }
    if quotes::is_quoted(old, new) {
        return vec![
            Edit::delete(Span::new(start, start + 1)),
            Edit::delete(Span::new(end - 1, end)),
        ];
    }
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    };
    let prefix = common(&mut old.chars().zip(new.chars()));
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let suffix = common(&mut old.chars().rev().zip(new.chars().rev()));
    vec![Edit::replace(
        Span::new(start + prefix, end - suffix),
        &new[..new.len() - suffix],
    )]
}

fn as_shift(scene: &Scene, edit: &Edit) -> Option<Shift> {
    let index = scene.line_at(edit.span.start);
    let line = scene.lines.get(index)?;
    let is_spaces = |text: &str| text.bytes().all(|byte| byte == b' ');
    let is_in_indentation = Span::new(line.start, line.content_span().start).contains(edit.span);
    (is_in_indentation && is_spaces(line.indent) && is_spaces(&edit.text)).then_some(Shift {
        line: index,
        by: edit.text.len() as isize - edit.span.len() as isize,
    })
}

/// Where all the lines of one action move alike, its width changes. Any other line is shifted where it is written.
fn lower_shifts(scene: &Scene, mut shifts: Vec<Shift>) -> Option<Vec<Candidate>> {
    shifts.retain(|shift| scene.lines[shift.line].has_data());
    let mut lowered: Vec<Candidate> = Vec::new();
    for print in scene.prints.iter().filter(|print| print.indent.is_some()) {
        let Some(&Shift { by, .. }) = shifts.iter().find(|shift| print.touches(scene.lines[shift.line])) else {
            continue;
        };
        let is_printed = |line: usize| scene.lines[line].has_data() && print.touches(scene.lines[line]);
        let printed = (0..scene.lines.len()).filter(|&line| is_printed(line)).count();
        let moved = shifts
            .iter()
            .filter(|shift| shift.by == by && is_printed(shift.line))
            .count();
        if moved == printed {
            shifts.retain(|shift| !is_printed(shift.line));
            lowered.push(indentation::other_width(scene, print, by)?);
        }
    }
    for shift in shifts {
        let candidate = lines::shift(scene, shift.line, shift.by)?;
        if lowered.iter().all(|earlier| earlier.edits != candidate.edits) {
            lowered.push(candidate);
        }
    }
    Some(lowered)
}

fn in_copied_text(scene: &Scene, edit: &Edit) -> Option<Edit<FileSpan>> {
    let copied = |piece: Piece| match piece.source() {
        Source::Copied { span, role, .. } => Some((span, role)),
        _ => None,
    };
    if edit.span.is_empty() {
        let offset = edit.span.start;
        let next = scene.document.byte_at(offset).and_then(copied);
        let previous = offset
            .checked_sub(1)
            .and_then(|before| copied(scene.document.byte_at(before)?));
        let before_next = next.map(|(span, role)| (span.with_span(Span::empty_at(span.start)), role));
        let after_previous = previous.map(|(span, role)| (span.with_span(Span::empty_at(span.end)), role));
        // A letter belongs to the word before it. Anything else goes into the template's own text, if that is there.
        let continues_word =
            edit.text.starts_with(char::is_alphanumeric) && scene.text_before(offset).ends_with(char::is_alphanumeric);
        // What ends a line stays on it. A `{{-` may have taken away the source's line break, and the next is far off.
        let rest = &scene.document.text[offset..];
        let ends_line = !scene.text_before(offset).is_empty() && (rest.is_empty() || rest.starts_with(['\r', '\n']));
        let sides = if continues_word || ends_line {
            [after_previous, before_next]
        } else {
            [before_next, after_previous]
        };
        let mut sides = sides.into_iter().flatten();
        let preferred = sides.clone().find(|&(_, role)| continues_word || role == Role::Literal);
        let (place, _) = preferred.or_else(|| sides.next())?;
        return Some(replace(place, &edit.text));
    }

    let mut whole: Option<FileSpan> = None;
    for piece in scene.document.pieces_in(edit.span) {
        let (span, _) = copied(piece)?;
        whole = match whole {
            None => Some(span),
            Some(whole) if whole.file == span.file && whole.end == span.start => {
                Some(FileSpan { end: span.end, ..whole })
            }
            Some(_) => return None,
        };
    }
    Some(replace(whole?, &edit.text))
}
