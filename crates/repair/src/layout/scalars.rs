//! Tries a line as a further line of the scalar that is open above it.

use manifix_schema::Type;
use manifix_yaml::outline::Form;

use super::block::{Block, Content, mix};
use super::choice::{Action, Choice};
use super::fit;
use super::input::LayoutInput;
use super::lines::{Column, Lines};
use super::run::{Run, ShiftPrice};
use super::state::{Score, State, Step};
use crate::costs::{self, Cost};

/// This many lines of a scalar are read to tell whether it holds `key: value` lines. Earlier ones are ignored, so that
/// a long scalar does not take quadratic time.
const MAX_LOOK_BACK: usize = 40;

/// Keeps the structure hashes of these steps apart from those of `place`.
const STRUCTURE_HASH_SEED: u64 = 1;

pub(super) fn add_steps<'a>(input: &'a LayoutInput<'a>, state: &State<'a>, line: usize, steps: &mut Vec<Step<'a>>) {
    let lines = &input.lines;
    let block = &state.block;
    let is_block_scalar = matches!(block.content, Content::BlockScalarHeader | Content::BlockScalar { .. });
    if is_block_scalar && is_next_block_scalar(lines, block, line) {
        return;
    }
    let has_blanks_in_scalar = is_block_scalar && lines.has_blanks_in_scalar(line, block.opener.line);
    let mut placer = ScalarPlacer {
        input,
        lines,
        block,
        run: state.run,
        line,
        column: if has_blanks_in_scalar {
            lines.leading_spaces(line)
        } else {
            lines.column(line)
        },
        has_blanks_in_scalar,
        steps,
    };
    match block.content {
        Content::BlockScalarHeader => match indentation_indicator(lines, block.opener.line) {
            Some(indent) => placer.start_block_scalar_with_indicator(indent),
            None => placer.start_block_scalar(),
        },
        Content::BlockScalar { margin, shift } => placer.continue_block_scalar(margin, shift),
        Content::PlainScalar => placer.continue_plain_scalar(),
        Content::Empty => placer.start_block_scalar_without_bar(),
        Content::Map(_) | Content::List(_) | Content::Complete => {}
    }
}

/// Whether the line is another key with a `|`, level with the key of `block`.
fn is_next_block_scalar(lines: &Lines, block: &Block, line: usize) -> bool {
    if lines.has_unreliable_column(line) || lines.column(line) != lines.opener_column(block.opener.line) {
        return false;
    }
    let shape = lines.shape(line);
    shape.key.is_some() && shape.dashes.is_empty() && shape.form == Form::BlockScalar
}

/// The 2 of `|2`.
fn indentation_indicator(lines: &Lines, key_line: usize) -> Option<Column> {
    let digit = lines.value(key_line).chars().find_map(|c| c.to_digit(10))?;
    Some(digit as Column)
}

/// Turns one line into steps that make it part of the innermost block's scalar.
struct ScalarPlacer<'a, 's> {
    input: &'a LayoutInput<'a>,
    lines: &'a Lines<'a>,
    block: &'s Block<'a>,
    run: Run<'a>,
    line: usize,
    /// The line's column, not counting blanks that are part of the scalar.
    column: Column,
    has_blanks_in_scalar: bool,
    steps: &'s mut Vec<Step<'a>>,
}

impl<'a> ScalarPlacer<'a, '_> {
    /// The first line of a block scalar sets its margin.
    fn start_block_scalar(&mut self) {
        for shift in self.shifts_under_key() {
            let penalty = if shift == self.usual_shift() {
                0
            } else {
                costs::UNUSUAL_INDENT
            };
            let margin = self.column + shift;
            self.add(
                shift,
                Content::BlockScalar { margin, shift },
                self.price(shift).plus(penalty),
            );
        }
    }

    /// With `|2` the margin is measured from the key, so the scalar moves as its key did.
    fn start_block_scalar_with_indicator(&mut self, indent: Column) {
        let key = self.block.opener;
        let margin = key.column + indent;
        let key_shift = key.column - self.lines.opener_column(key.line);
        let shift = key_shift.max(margin - self.column);
        self.add(shift, Content::BlockScalar { margin, shift }, self.price(shift));

        // Or only the key was out of line, and the scalar is right where it is.
        let run_starts_at_key = self.run.depth + 1 == self.block.depth;
        if shift != 0 && run_starts_at_key && self.column >= margin {
            self.add(0, Content::BlockScalar { margin, shift: 0 }, self.price(0));
        }
    }

    /// `first_shift` is that of the scalar's first line.
    fn continue_block_scalar(&mut self, margin: Column, first_shift: Column) {
        let content = self.block.content;
        let run_shift = self.run.shift;
        if first_shift == 0 && run_shift == 0 && self.lines.leading_spaces(self.line) >= margin {
            self.add(0, content, ShiftPrice::FREE);
            return;
        }
        // The lines of a scalar usually move as one.
        let shifted_column = self.column + first_shift;
        if shifted_column >= margin {
            self.add(first_shift, content, ShiftPrice::FREE);
        }
        if run_shift != first_shift && self.column + run_shift >= margin {
            // The line above was shifted on its own. That run usually ends at a line that is at the margin again.
            let cost = if shifted_column != margin {
                0
            } else if may_nest_under_line_above(self.lines, self.line) {
                costs::SPLIT_BLOCK_SCALAR
            } else {
                costs::SPLIT_BLOCK_SCALAR_UNPROMPTED
            };
            self.add(run_shift, content, ShiftPrice::same_mistake(cost));
        } else if shifted_column < margin {
            let to_margin = margin - self.column;
            self.add(to_margin, content, self.price(to_margin));
        }
        // Or only the first line was out of line, and the others are right where they are.
        if first_shift != 0 && self.column == margin && self.is_second_line() {
            let price = ShiftPrice::same_mistake(costs::SPLIT_BLOCK_SCALAR);
            self.add(0, Content::BlockScalar { margin, shift: 0 }, price);
        }
    }

    fn is_second_line(&self) -> bool {
        let above = self.lines.previous_data_line(self.line);
        let two_above = above.and_then(|above| self.lines.previous_data_line(above));
        two_above == Some(self.block.opener.line)
    }

    fn continue_plain_scalar(&mut self) {
        if !may_continue_plain_scalar(self.lines, self.line) {
            return;
        }
        // Only sentences are wrapped. After a name or a path, a line that is out of place is something else.
        let first_part = self.lines.value(self.block.opener.line);
        let may_be_wrapped = first_part.is_empty() || first_part.contains(' ');
        let mut penalty = costs::CONTINUATION_LINE;
        if self.lines.has_unreliable_column(self.line) {
            penalty += costs::UNPROVEN_CONTINUATION_LINE;
        }
        for shift in self.shifts_under_key() {
            if may_be_wrapped || shift == 0 || shift == self.run.shift {
                self.add(shift, Content::PlainScalar, self.price(shift).plus(penalty));
            }
        }
    }

    /// For a line under a key that takes a string, and has no value.
    fn start_block_scalar_without_bar(&mut self) {
        let key = self.block.opener;
        let shift = self.run.shift;
        let margin = self.column + shift;
        let takes_string = self.input.schema[self.block.ty] == Type::String;
        let is_under_key = !key.is_item && margin > key.column && !self.lines.is_flat;
        if takes_string && is_under_key && self.lines[self.line].has_data() {
            let price = ShiftPrice::new_mistake(self.add_bar_cost());
            self.add_step(Action::AddBar, shift, Content::BlockScalar { margin, shift }, price);
        }
    }

    fn add_bar_cost(&self) -> Cost {
        let input = self.input;
        let name = self.block.opener.name;
        let parent = self.block.parent.as_ref();
        let is_in_free_form_map = parent.is_some_and(|parent| matches!(input.schema[parent.ty], Type::Map(_)));
        if name.contains('.') {
            costs::ADD_BAR_AFTER_FILE_NAME
        } else if fit::names_free_form_map(input.schema, name) || (is_in_free_form_map && input.kind_has_field(name)) {
            costs::ADD_BAR_AFTER_FIELD_NAME
        } else if !is_in_free_form_map && self.starts_with_camel_case_field() {
            costs::ADD_BAR_ABOVE_FIELD
        } else {
            costs::ADD_BAR
        }
    }

    fn starts_with_camel_case_field(&self) -> bool {
        let key = self.lines.readings(self.line).first().and_then(|reading| reading.key());
        key.is_some_and(|key| fit::has_capital(key) && self.input.kind_has_field(key))
    }

    /// The shift that puts the line one level under its key.
    fn usual_shift(&self) -> Column {
        self.block.opener.column + self.lines.step() - self.column
    }

    /// The shifts to try for a line that only has to be deeper than its key, in ascending order.
    fn shifts_under_key(&self) -> Vec<Column> {
        let mut shifts = vec![self.usual_shift()];
        if !self.lines.is_flat {
            shifts.extend([0, self.run.shift]);
        }
        shifts.retain(|&shift| self.column + shift > self.block.opener.column);
        shifts.sort();
        shifts.dedup();
        shifts
    }

    fn price(&self, shift: Column) -> ShiftPrice {
        if self.has_blanks_in_scalar {
            self.run
                .price_ignoring_tabs(self.lines, self.line, shift, self.block.depth)
        } else {
            self.run.price(self.lines, self.line, shift, self.block.depth)
        }
    }

    fn add(&mut self, shift: Column, content: Content, price: ShiftPrice) {
        self.add_step(Action::ContinueScalar, shift, content, price);
    }

    /// `content` is what the block holds after the line.
    fn add_step(&mut self, action: Action<'a>, shift: Column, content: Content, price: ShiftPrice) {
        let (margin, indent_in_scalar) = match content {
            Content::BlockScalar { margin, .. } => (margin, self.column + shift - margin),
            // The indentation of a plain scalar's lines is not part of its value.
            _ => (self.block.opener.column + 1, 0),
        };
        // Only spaces count towards the margin. A line that reaches it with tabs needs an edit, even with no shift.
        let lacks_spaces = shift == 0 && self.lines.leading_spaces(self.line) < margin;
        let choice = Choice {
            shift,
            starts_mistake: price.starts_mistake || lacks_spaces,
            ..Choice::new(self.block, self.line, action)
        };
        let mut cost = price.cost;
        if action == Action::ContinueScalar && (self.lines.is_flat || choice.changes_layout(self.lines)) {
            cost += self.structure_penalty();
        }
        self.steps.push(Step {
            state: State {
                block: self.block.clone().with_content(content),
                run: self.run.after(&choice),
                next_line: self.line + 1,
            },
            score: Score::from_cost(cost),
            choice: Some(choice),
            structure_hash: mix(STRUCTURE_HASH_SEED, indent_in_scalar as u64),
        });
    }

    /// The penalty for shifting the line into the scalar, if it reads as something else.
    fn structure_penalty(&self) -> Cost {
        let Self { lines, block, line, .. } = *self;
        if !lines[line].has_data() {
            return costs::COMMENT_INTO_SCALAR;
        }
        let key_line = block.opener.line;
        let key_column = lines.column(key_line) + lines.shape(key_line).body as Column;
        let is_plain = block.content == Content::PlainScalar;
        let is_already_inside = lines.column(line) > key_column && !is_plain && !lines.has_unreliable_column(line);
        if is_already_inside {
            return 0;
        }

        let shape = lines.shape(line);
        let key = shape.key.map(|key| key.of(lines[line].content));
        let is_field = !lines.is_flat && key.is_some_and(|key| self.input.kind_has_field(key));
        let is_next_file = key.is_some() && shape.form == Form::BlockScalar;
        let is_in_list = || block.self_and_ancestors().any(|block| block.opener.is_item);
        let is_item = !shape.dashes.is_empty() && (is_plain || is_in_list());
        if is_field || is_next_file || is_item {
            return costs::STRUCTURE_INTO_SCALAR;
        }

        // The first `key: value` after a script or prose is more likely the next entry than a part of it.
        if key.is_some() && lines.column(line) == key_column {
            let earlier = key_line + 1..line;
            let is_entry = |earlier_line| lines.shape(earlier_line).key.is_some();
            if !earlier.is_empty() && !earlier.rev().take(MAX_LOOK_BACK).any(is_entry) {
                return costs::FIRST_ENTRY_INTO_SCALAR;
            }
        }
        match lines.readings(line).first() {
            Some(reading) if reading.mistake.is_none() => {
                fit::field_in_free_form_penalty(self.input.schema, block, reading)
            }
            _ => 0,
        }
    }
}

/// Whether the line above opens a block in the scalar's own language, or is inside one.
fn may_nest_under_line_above(lines: &Lines, line: usize) -> bool {
    let Some(above) = lines.previous_data_line(line) else {
        return false;
    };
    let content = lines[above].content;
    let opens_block = content.starts_with("- ")
        || content.ends_with([':', '{', '[', '(', '\\', '>'])
        || [" then", " do", "else"].iter().any(|word| content.ends_with(word));
    opens_block || lines.column(above) >= lines.column(line)
}

fn may_continue_plain_scalar(lines: &Lines, line: usize) -> bool {
    let data = lines[line].content.split(" #").next().unwrap_or_default();
    let is_ellipsis = matches!(data, "..." | "…");
    let has_key = data.contains(": ") || data.ends_with(':');
    lines[line].has_data() && !is_ellipsis && !has_key
}
