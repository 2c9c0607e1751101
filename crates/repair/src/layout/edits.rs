//! Turns the choices for a group of lines into text edits.

use manifix_diagnostic::{Edit, Span};

use super::choice::{Action, Choice};
use super::lines::{Column, DASH_WIDTH, Lines};
use super::readings::Reading;

/// The edits to the lines themselves, and to the comments and blank lines that move with them.
pub(super) fn for_group(lines: &Lines, group: &[Choice]) -> Vec<Edit> {
    let mut editor = Editor {
        lines,
        edits: Vec::new(),
    };
    let mut previous = None;
    for choice in group {
        editor.shift_comments_above(choice, previous);
        editor.edit_line(choice);
        editor.shift_rest_of_value(choice);
        editor.shift_blank_lines_in_scalar(choice);
        previous = Some(choice);
    }
    editor.edits
}

/// Whether only the leading spaces of a scalar's line change, because any blanks after them are part of the scalar.
pub(super) fn moves_only_margin(lines: &Lines, choice: &Choice) -> bool {
    if choice.action != Action::ContinueScalar {
        return false;
    }
    let indent = lines[choice.line].indent;
    let continues_with_spaces = !choice.starts_mistake && !indent.starts_with('\t') && indent.is_ascii();
    continues_with_spaces || (choice.shift != 0 && lines.has_blanks_in_scalar(choice.line, choice.parent.line))
}

struct Editor<'l, 'a> {
    lines: &'l Lines<'a>,
    edits: Vec<Edit>,
}

impl Editor<'_, '_> {
    fn edit_line(&mut self, choice: &Choice) {
        let lines = self.lines;
        let line = choice.line;
        let column = lines.column(line) + choice.shift;
        match (choice.action, choice.reading) {
            (Action::AddDash, _) => self.replace_indent(line, spaces(column - DASH_WIDTH) + "- "),
            (Action::DropDash, Some(reading)) => self.drop_dash(line, reading, column),
            (
                Action::AddParent {
                    name,
                    column: parent_column,
                },
                _,
            ) => {
                let parent_line = format!("{}{name}:{}", spaces(parent_column), lines.spacing.newline);
                self.replace_indent(line, parent_line + &spaces(column));
            }
            (Action::DropParent, Some(reading)) => self.drop_key(line, reading),
            (Action::AddBar, _) => {
                self.add_bar(choice.parent.line);
                if choice.shift != 0 {
                    self.indent_to(line, column);
                }
            }
            (Action::ContinueScalar, _) if let Some(margin) = missing_makefile_margin(lines, choice) => {
                self.edits.push(Edit::insert(lines[line].start, spaces(margin)));
            }
            _ if moves_only_margin(lines, choice) => self.shift_leading_spaces(line, choice.shift),
            _ => self.indent_to(line, column),
        }
    }

    /// Replaces the dash by spaces, so that the line starts in `column` and the key keeps its distance from there.
    fn drop_dash(&mut self, line: usize, reading: &Reading, column: Column) {
        let line = &self.lines[line];
        // If the reading has corrected the blanks after the dash, those are left to the edit for its punctuation.
        let dash_as_read = reading.text.bytes().take(reading.shape.body);
        let unchanged = dash_as_read
            .zip(line.content.bytes())
            .take_while(|(read, written)| read == written);
        let width = unchanged.count();
        let span = Span::new(line.start, line.content_span().start + width);
        self.edits.push(Edit::replace(span, spaces(column + width as Column)));
    }

    /// Deletes the line, or only its key if it has a comment.
    fn drop_key(&mut self, line: usize, reading: &Reading) {
        let line = &self.lines[line];
        let content = line.content_span();
        let comment_start = content.start + reading.shape.value.end;
        let span = if comment_start < content.end {
            Span::new(content.start, comment_start)
        } else {
            Span::new(line.start, line.end)
        };
        self.edits.push(Edit::delete(span));
    }

    fn add_bar(&mut self, key_line: usize) {
        let line = &self.lines[key_line];
        let up_to_colon = line.content[..self.lines.shape(key_line).value.start].trim_end();
        self.edits
            .push(Edit::insert(line.content_span().start + up_to_colon.len(), " |"));
    }

    /// Shifts the further lines of a quoted or bracketed value along with its first.
    fn shift_rest_of_value(&mut self, choice: &Choice) {
        let lines = self.lines;
        // In a flat text they are level with their key, and have to end up deeper.
        let shift = if lines.is_flat {
            lines.column(choice.line) + choice.shift + lines.step()
        } else {
            choice.shift
        };
        for line in choice.line + 1..=choice.last_line() {
            self.indent_to(line, lines.column(line) + shift);
        }
    }

    /// In a block scalar, a blank line's spaces past the margin are content. So they move as the margin does.
    fn shift_blank_lines_in_scalar(&mut self, choice: &Choice) {
        if choice.action != Action::ContinueScalar || choice.shift == 0 {
            return;
        }
        // Each line takes the blank lines below it along, and the scalar's first line also those above it.
        let lines = self.lines;
        let mut above = choice.parent.line + 1..choice.line;
        if !above.clone().all(|line| lines.is_blank(line)) {
            above = 0..0;
        }
        let below = (choice.line + 1..lines.count()).take_while(|&line| lines.is_blank(line));
        for line in above.chain(below) {
            if lines.leading_spaces(line) > 0 {
                self.shift_leading_spaces(line, choice.shift);
            }
        }
    }

    /// A comment moves with the line below it if the two are level, or if it is indented and lies between two lines of
    /// the group. `previous` is the group's choice before this one.
    fn shift_comments_above(&mut self, choice: &Choice, previous: Option<&Choice>) {
        if choice.reading.is_none() || choice.shift == 0 || choice.action == Action::DropParent {
            return;
        }
        let lines = self.lines;
        let data_line_above = lines.previous_data_line(choice.line);
        let is_inside_group = previous.is_some_and(|previous| Some(previous.last_line()) >= data_line_above);
        let last_other_line = data_line_above.max(previous.map(|previous| previous.line));
        let first_comment = last_other_line.map_or(0, |line| line + 1);
        for comment in first_comment..choice.line {
            if lines.is_blank(comment) || lines.has_non_space_indent(comment) {
                continue;
            }
            let column = lines.column(comment);
            if column == lines.column(choice.line) || (is_inside_group && column > 0) {
                self.indent_to(comment, column + choice.shift);
            }
        }
    }

    /// Indents the line with spaces, unless it is so already. A blank line is emptied.
    fn indent_to(&mut self, line: usize, column: Column) {
        let indent = if self.lines.is_blank(line) {
            String::new()
        } else {
            spaces(column)
        };
        if indent != self.lines[line].indent {
            self.replace_indent(line, indent);
        }
    }

    fn replace_indent(&mut self, line: usize, text: String) {
        let line = &self.lines[line];
        let indent = Span::new(line.start, line.content_span().start);
        self.edits.push(Edit::replace(indent, text));
    }

    fn shift_leading_spaces(&mut self, line: usize, shift: Column) {
        let start = self.lines[line].start;
        let count = self.lines.leading_spaces(line);
        let span = Span::new(start, start + count as usize);
        self.edits.push(Edit::replace(span, spaces(count + shift)));
    }
}

/// In a Makefile, the tab before a command is part of the scalar. A line that starts with one lacks the whole margin.
fn missing_makefile_margin(lines: &Lines, choice: &Choice) -> Option<Column> {
    if !lines[choice.line].indent.starts_with('\t') {
        return None;
    }
    let file_name = choice.parent.name.to_ascii_lowercase();
    let is_makefile = file_name.contains("makefile") || file_name.ends_with(".mk");
    let first_line = lines.next_data_line(choice.parent.line)?;
    (is_makefile && !lines.has_non_space_indent(first_line)).then(|| lines.column(first_line))
}

fn spaces(count: Column) -> String {
    " ".repeat(count.max(0) as usize)
}
