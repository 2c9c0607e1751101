//! Turns a path's choices into faults, each with the edits that undo it.

use manifix_diagnostic::{Diagnostic, Edit, Label, Span};
use manifix_yaml::outline::Shape;

use super::choice::{Action, Choice};
use super::sheet::{Column, DASH_WIDTH, Sheet};
use crate::rules::{self, Lines, Parent, Wording};
use crate::splice::difference;

/// A longer run is underlined on its first line only.
const LONGEST_UNDERLINE: usize = 6;

pub(super) fn faults(sheet: &Sheet, choices: &[Choice]) -> Vec<Diagnostic> {
    let mut runs: Vec<Vec<Choice>> = Vec::new();
    let mut whitespace = Vec::new();
    let mut last_line = None;
    for choice in choices.iter().filter(|choice| choice.changes_layout(sheet)) {
        let only_shifts = matches!(choice.action, Action::Keep | Action::Text | Action::Clean);
        let follows_on = !choice.opens_fault && sheet.previous_data_line(choice.line) <= last_line;
        let is_dirty = sheet.is_dirty(choice.line) && !keeps_inner_indent(sheet, choice);
        if only_shifts && is_dirty && (choice.shift == 0 || sheet.has_tab(choice.line)) {
            whitespace.push(*choice);
            continue;
        }
        match runs.last_mut() {
            Some(run) if follows_on || sheet.is_flat => run.push(*choice),
            _ => runs.push(vec![*choice]),
        }
        last_line = Some(choice.line + further_lines(choice));
    }

    let mut faults: Vec<_> = runs.iter().map(|run| fault(sheet, run, describe(sheet, run))).collect();
    if let Some(first) = whitespace.first() {
        let culprit = sheet.lines[first.line]
            .indent
            .chars()
            .find(|&c| c != ' ')
            .unwrap_or('\t');
        faults.push(fault(
            sheet,
            &whitespace,
            rules::bad_whitespace::indentation(culprit, whitespace.len()),
        ));
    }
    faults.extend(choices.iter().filter_map(|choice| damage(sheet, choice)));
    faults
}

/// Whether only the line's margin moves, the rest of its indentation being its text's own.
fn keeps_inner_indent(sheet: &Sheet, choice: &Choice) -> bool {
    let indent = sheet.lines[choice.line].indent;
    let goes_on_in_spaces = !choice.opens_fault && !indent.starts_with('\t') && indent.is_ascii();
    let has_own = choice.shift != 0 && sheet.has_own_inner_indent(choice.line, choice.owner.line);
    choice.action == Action::Text && (goes_on_in_spaces || has_own)
}

/// In a Makefile the tab before a command is the text's own, and what the line lacks is the margin of its rule.
fn margin_of_recipe(sheet: &Sheet, choice: &Choice) -> Option<Column> {
    let name = choice.owner.name.to_ascii_lowercase();
    let is_makefile = name.contains("makefile") || name.ends_with(".mk");
    let first_line = sheet
        .next_data_line(choice.owner.line)
        .filter(|&first| !sheet.is_dirty(first))?;
    (is_makefile && sheet.lines[choice.line].indent.starts_with('\t')).then(|| sheet.column(first_line))
}

fn further_lines(choice: &Choice) -> usize {
    choice.reading.map_or(0, |reading| reading.further_lines())
}

/// The lines of a run that are not under another of its lines.
fn heads<'r, 'a>(run: &'r [Choice<'a>]) -> impl Iterator<Item = &'r Choice<'a>> {
    run.iter()
        .filter(|choice| choice.depth == run[0].depth && choice.owner.line == run[0].owner.line)
}

fn describe(sheet: &Sheet, run: &[Choice]) -> Wording {
    let first = &run[0];
    let parent = Parent {
        name: first.owner.name,
        is_item: first.owner.is_item,
    };
    let has_dash = first.reading.is_some_and(|reading| !reading.shape.dashes.is_empty());
    let keys = || heads(run).filter_map(|choice| choice.reading?.key()).collect();
    let lines = match first.reading.and_then(|reading| reading.key()) {
        _ if has_dash && first.action != Action::DropDash => Lines::Items(heads(run).count()),
        Some(_) => Lines::Keys(keys()),
        None => Lines::Text(run.len()),
    };
    match first.action {
        _ if sheet.is_flat
            && run
                .iter()
                .any(|choice| choice.shift != first.shift || choice.depth < first.depth) =>
        {
            rules::lost_indentation::wording()
        }
        _ if sheet.is_flat && heads(run).count() < run.iter().filter(|choice| choice.depth == first.depth).count() => {
            rules::lost_indentation::wording()
        }
        Action::AddDash => rules::missing_dash::wording(parent),
        Action::DropDash => rules::stray_dash::wording(&lines, parent),
        Action::AddParent(name, _) => rules::missing_parent::wording(&lines, name),
        Action::DropParent => rules::needless_parent::wording(keys()[0], parent),
        Action::AddBar => rules::missing_bar::wording(parent.name),
        _ if !first.is_at_home && first.shift > 0 => rules::under_indented::out_of_line(&lines),
        _ if !first.is_at_home => rules::over_indented::out_of_line(&lines),
        _ if first.shift > 0 => rules::under_indented::wording(&lines, parent),
        _ => rules::over_indented::wording(&lines, parent),
    }
}

fn fault(sheet: &Sheet, run: &[Choice], wording: Wording) -> Diagnostic {
    let first = &run[0];
    let line = &sheet.lines[first.line];
    let last_head = heads(run)
        .map(|choice| choice.line)
        .filter(|&last| last < first.line + LONGEST_UNDERLINE)
        .max();
    let end = sheet.lines[last_head.unwrap_or(first.line)].content_span().end;
    let start = if sheet.is_dirty(first.line) {
        line.start
    } else {
        line.content_span().start
    };

    let mut edits = Vec::new();
    for (index, choice) in run.iter().enumerate() {
        let above = index.checked_sub(1).map(|above| &run[above]);
        comment_edits(sheet, above, choice, &mut edits);
        line_edits(sheet, choice, &mut edits);
        blank_line_edits(sheet, choice, &mut edits);
    }
    let label = wording.parent_label.filter(|_| first.depth > 0);
    let mut diagnostic = wording.at(Span::new(start, end), edits);
    diagnostic.fixes[0].sure = !guesses_at_text(sheet, run);
    let owner = sheet.lines[first.owner.line].content_span();
    diagnostic.labels.extend(label.map(|message| Label {
        span: owner,
        message: message.into(),
    }));
    diagnostic
}

/// The schema says nothing of the indentation inside a text, so where that was lost, it can only be guessed.
fn guesses_at_text(sheet: &Sheet, run: &[Choice]) -> bool {
    let is_text = |choice: &Choice| choice.action == Action::Text && !sheet.is_dirty(choice.line);
    let starts_midway = is_text(&run[0]) && sheet.previous_data_line(run[0].line) != Some(run[0].owner.line);
    let is_level_with_key =
        |choice: &Choice| is_text(choice) && sheet.column(choice.line) == sheet.column(choice.owner.line);
    let mut texts = run.chunk_by(|a, b| is_text(a) && is_text(b));
    starts_midway || texts.any(|text| text.len() > 1 && text.iter().all(is_level_with_key))
}

fn spaces(count: Column) -> String {
    " ".repeat(count.max(0) as usize)
}

fn reindent(sheet: &Sheet, line: usize, column: Column) -> Option<Edit> {
    let line = &sheet.lines[line];
    let indent = if line.content.is_empty() {
        String::new()
    } else {
        spaces(column)
    };
    (indent != line.indent).then(|| Edit::replace(Span::new(line.start, line.content_span().start), indent))
}

fn line_edits(sheet: &Sheet, choice: &Choice, edits: &mut Vec<Edit>) {
    let (line, column) = (&sheet.lines[choice.line], sheet.column(choice.line) + choice.shift);
    let indent = Span::new(line.start, line.content_span().start);
    match (choice.action, choice.reading) {
        (Action::AddDash, _) => edits.push(Edit::replace(indent, spaces(column - DASH_WIDTH) + "- ")),
        (Action::DropDash, Some(reading)) => {
            // Blanks after the dash that the reading has rewritten are left to the edit for its damage.
            let before_key = reading.text.bytes().take(reading.shape.body);
            let width = before_key
                .zip(line.content.bytes())
                .take_while(|(read, written)| read == written)
                .count();
            edits.push(Edit::replace(
                Span::new(indent.start, indent.end + width),
                spaces(column + width as Column),
            ));
        }
        (Action::AddParent(name, parent_column), _) => {
            let text = format!(
                "{}{name}:{}{}",
                spaces(parent_column),
                sheet.style.newline,
                spaces(column)
            );
            edits.push(Edit::replace(indent, text));
        }
        (Action::DropParent, Some(reading)) => {
            let comment = indent.end + reading.shape.value.end;
            let has_comment = comment < line.content_span().end;
            edits.push(Edit::delete(if has_comment {
                Span::new(indent.end, comment)
            } else {
                Span::new(line.start, line.end)
            }));
        }
        (Action::AddBar, _) => {
            let key_line = &sheet.lines[choice.owner.line];
            let value = Shape::read(key_line.content).value.start;
            edits.push(Edit::insert(
                key_line.content_span().start + key_line.content[..value].trim_end().len(),
                " |",
            ));
            edits.extend(reindent(sheet, choice.line, column).filter(|_| choice.shift != 0));
        }
        (Action::Text, _) if let Some(margin) = margin_of_recipe(sheet, choice) => {
            edits.push(Edit::insert(line.start, spaces(margin)));
        }
        _ if keeps_inner_indent(sheet, choice) => {
            let margin = sheet.spaces(choice.line);
            edits.push(Edit::replace(
                Span::new(0, margin as usize).shifted(line.start),
                spaces(margin + choice.shift),
            ));
        }
        _ => edits.extend(reindent(sheet, choice.line, column)),
    }
    let further = choice.line + 1..=choice.line + further_lines(choice);
    let shift = if sheet.is_flat {
        column + sheet.step()
    } else {
        choice.shift
    };
    edits.extend(further.filter_map(|line| reindent(sheet, line, sheet.column(line) + shift)));
}

/// In a block of text, the spaces of a blank line count from the margin, so they move with it.
fn blank_line_edits(sheet: &Sheet, choice: &Choice, edits: &mut Vec<Edit>) {
    if choice.action != Action::Text || choice.shift == 0 {
        return;
    }
    let is_blank = |line: &usize| sheet.lines[*line].content.is_empty();
    let below = (choice.line + 1..sheet.lines.len()).take_while(is_blank);
    let is_first = (choice.owner.line + 1..choice.line).all(|line| is_blank(&line));
    let above = (choice.owner.line + 1..choice.line).filter(|_| is_first);
    for line in above.chain(below).filter(|&line| sheet.spaces(line) > 0) {
        let margin = Span::new(0, sheet.spaces(line) as usize).shifted(sheet.lines[line].start);
        edits.push(Edit::replace(margin, spaces(sheet.spaces(line) + choice.shift)));
    }
}

/// Comments move with the line that they stand above, or with the run that they are inside.
fn comment_edits(sheet: &Sheet, above: Option<&Choice>, choice: &Choice, edits: &mut Vec<Edit>) {
    if choice.reading.is_none() || choice.shift == 0 || choice.action == Action::DropParent {
        return;
    }
    let previous = sheet.previous_data_line(choice.line);
    let is_inside = above.is_some_and(|above| Some(above.line + further_lines(above)) >= previous);
    let from = previous.max(above.map(|above| above.line)).map_or(0, |line| line + 1);
    let comments = (from..choice.line).filter(|&line| !sheet.lines[line].content.is_empty() && !sheet.is_dirty(line));
    for line in comments {
        let is_level = sheet.column(line) == sheet.column(choice.line);
        if is_level || (is_inside && sheet.column(line) > 0) {
            edits.extend(reindent(sheet, line, sheet.column(line) + choice.shift));
        }
    }
}

fn damage(sheet: &Sheet, choice: &Choice) -> Option<Diagnostic> {
    let reading = choice.reading?;
    let line = &sheet.lines[choice.line];
    let wording = rules::bad_punctuation::wording(reading.damage?, reading.key());
    let mut edit = difference(line.content, reading.first_line());
    edit.span = edit.span.shifted(line.content_span().start);
    Some(wording.at(line.content_span(), vec![edit]))
}
