//! Groups the changes of a layout into mistakes, and picks the rule and the span that report each.

use manifix_diagnostic::{Diagnostic, Span};

use super::choice::{Action, Choice};
use super::edits;
use super::lines::Lines;
use crate::rules::{
    bad_punctuation, bad_whitespace, lost_indentation, missing_bar, missing_dash, missing_parent, needless_parent,
    over_indented, stray_dash, under_indented,
};
use crate::splice::minimal_edit;
use crate::wording::{Message, Parent, Subject};

/// The most lines that one diagnostic underlines, to keep it readable. Its fix still edits all of them.
const MAX_UNDERLINED_LINES: usize = 6;

/// One diagnostic for each group of lines that were out of place together, one for all the lines that are indented
/// with other blanks than spaces, and one for each line with bad punctuation.
pub(super) fn diagnostics(lines: &Lines, changes: &[Choice]) -> Vec<Diagnostic> {
    let mut groups: Vec<Vec<Choice>> = Vec::new();
    let mut bad_indents = Vec::new();
    for &choice in changes {
        if !choice.changes_layout(lines) {
            continue;
        }
        if only_replaces_blanks(lines, &choice) {
            bad_indents.push(choice);
            continue;
        }
        match groups.last_mut() {
            Some(group) if lines.is_flat || continues_group(lines, group, &choice) => group.push(choice),
            _ => groups.push(vec![choice]),
        }
    }

    let mut diagnostics = Vec::new();
    for group in &groups {
        diagnostics.push(group_diagnostic(lines, group, message(lines, group)));
    }
    if let Some(first) = bad_indents.first() {
        let character = lines[first.line].indent.chars().find(|&c| c != ' ');
        let message = bad_whitespace::indentation(character.unwrap_or('\t'), bad_indents.len());
        diagnostics.push(group_diagnostic(lines, &bad_indents, message));
    }
    diagnostics.extend(
        changes
            .iter()
            .filter_map(|choice| punctuation_diagnostic(lines, choice)),
    );
    diagnostics
}

/// Whether all that is wrong with the line is the characters of its indentation. With a tab, any column is right.
fn only_replaces_blanks(lines: &Lines, choice: &Choice) -> bool {
    let keeps_structure = matches!(
        choice.action,
        Action::Keep | Action::ContinueScalar | Action::CleanIndent
    );
    let has_bad_indent = lines.has_non_space_indent(choice.line) && !edits::moves_only_margin(lines, choice);
    keeps_structure && has_bad_indent && (choice.shift == 0 || lines.has_tab(choice.line))
}

fn continues_group(lines: &Lines, group: &[Choice], choice: &Choice) -> bool {
    let group_end = group.last().map(Choice::last_line);
    !choice.starts_mistake && lines.previous_data_line(choice.line) <= group_end
}

/// The first line of a group, and its siblings.
fn outermost<'g, 'a>(group: &'g [Choice<'a>]) -> impl Iterator<Item = &'g Choice<'a>> {
    let first = &group[0];
    group
        .iter()
        .filter(|choice| choice.depth == first.depth && choice.parent.line == first.parent.line)
}

fn message(lines: &Lines, group: &[Choice]) -> Message {
    if lines.is_flat && !is_one_shifted_block(group) {
        return lost_indentation::message();
    }
    let first = &group[0];
    let first_key = first.reading.and_then(|reading| reading.key());
    let has_dash = first.reading.is_some_and(|reading| reading.has_dash());
    let subject = if has_dash && first.action != Action::DropDash {
        Subject::Items(outermost(group).count())
    } else if first_key.is_some() {
        Subject::Keys(outermost(group).filter_map(|choice| choice.reading?.key()).collect())
    } else {
        Subject::Lines(group.len())
    };
    let parent = Parent {
        name: first.parent.name,
        is_item: first.parent.is_item,
    };
    let moves_right = first.shift > 0;
    match first.action {
        Action::AddDash => missing_dash::message(parent),
        Action::DropDash => stray_dash::message(&subject, parent),
        Action::AddParent { name, .. } => missing_parent::message(&subject, name),
        Action::DropParent => needless_parent::message(first_key.unwrap_or_default(), parent),
        Action::AddBar => missing_bar::message(parent.name),
        Action::Keep | Action::ContinueScalar | Action::CleanIndent => match (moves_right, first.belongs) {
            (true, true) => under_indented::message(&subject, parent),
            (true, false) => under_indented::misaligned(&subject),
            (false, true) => over_indented::message(&subject, parent),
            (false, false) => over_indented::misaligned(&subject),
        },
    }
}

/// Whether all the lines are shifted alike, and are siblings of the first or lie deeper.
fn is_one_shifted_block(group: &[Choice]) -> bool {
    let first = &group[0];
    group.iter().all(|choice| {
        let is_sibling = choice.depth == first.depth && choice.parent.line == first.parent.line;
        choice.shift == first.shift && (is_sibling || choice.depth > first.depth)
    })
}

fn group_diagnostic(lines: &Lines, group: &[Choice], mut message: Message) -> Diagnostic {
    let first = &group[0];
    if first.depth > 0 {
        message = message.with_parent_at(lines[first.parent.line].content_span());
    }
    let mut diagnostic = message.into_diagnostic(underline(lines, group), edits::for_group(lines, group));
    diagnostic.fixes[0].sure = !guesses_indent_in_scalar(lines, group);
    diagnostic
}

fn underline(lines: &Lines, group: &[Choice]) -> Span {
    let first = group[0].line;
    let start = if lines.has_non_space_indent(first) {
        lines[first].start
    } else {
        lines[first].content_span().start
    };
    let siblings = outermost(group).map(|choice| choice.line);
    let last = siblings.filter(|&line| line < first + MAX_UNDERLINED_LINES).max();
    Span::new(start, lines[last.unwrap_or(first)].content_span().end)
}

/// The schema says nothing of the indentation inside a scalar. So it is a guess if the group starts in the middle of a
/// scalar, or has several lines of one that have all fallen back to the column of their key.
fn guesses_indent_in_scalar(lines: &Lines, group: &[Choice]) -> bool {
    let is_in_scalar =
        |choice: &Choice| choice.action == Action::ContinueScalar && !lines.has_non_space_indent(choice.line);
    let first = &group[0];
    if is_in_scalar(first) && lines.previous_data_line(first.line) != Some(first.parent.line) {
        return true;
    }
    let is_level_with_key = |choice: &Choice| lines.column(choice.line) == lines.column(choice.parent.line);
    let mut scalars = group.split(|choice| !is_in_scalar(choice));
    scalars.any(|scalar| scalar.len() > 1 && scalar.iter().all(is_level_with_key))
}

fn punctuation_diagnostic(lines: &Lines, choice: &Choice) -> Option<Diagnostic> {
    let reading = choice.reading?;
    let message = bad_punctuation::message(reading.mistake?, reading.key());
    let line = &lines[choice.line];
    let mut edit = minimal_edit(line.content, reading.first_line());
    edit.span = edit.span.shifted(line.content_span().start);
    Some(message.into_diagnostic(line.content_span(), vec![edit]))
}
