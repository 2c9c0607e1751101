//! Tries a line as an entry or an item of each block that is open above it.
//!
//! This file picks the reading and the block. `actions.rs` picks what is done to the line and its column, and
//! `contents.rs` opens the blocks that the line starts, which completes a step.

mod actions;
mod contents;

use manifix_schema::TypeId;
use manifix_yaml::MAX_DEPTH;

use super::block::{Block, Content};
use super::choice::{Action, Choice};
use super::fit;
use super::input::LayoutInput;
use super::lines::{Column, Lines};
use super::readings::Reading;
use super::run::Run;
use super::state::{Score, State, Step};
use crate::costs::{self, Cost};

/// Adds the steps that cost at most `max_cost`. Only a suspect line may start a mistake.
pub(super) fn add_steps<'a>(
    input: &'a LayoutInput<'a>,
    state: &State<'a>,
    line: usize,
    max_cost: Cost,
    is_suspect: bool,
    steps: &mut Vec<Step<'a>>,
) {
    let lines = &input.lines;
    for (reading_index, reading) in lines.readings(line).iter().enumerate() {
        let mut placer = Placer {
            input,
            lines,
            run: state.run,
            line,
            column: lines.column(line),
            is_suspect,
            reading,
            reading_index,
            max_cost,
            steps,
        };
        placer.try_open_blocks(&state.block);
        if !is_suspect {
            break;
        }
    }

    // A line that is right as it stands is not moved to where it does not belong. Otherwise the search would misplace a
    // good key, so that the unknown keys under it land in a map that takes anything.
    let are_all_blocks_typed = state.block.self_and_ancestors().all(|block| block.ty != TypeId::ANY);
    if are_all_blocks_typed && steps.iter().any(is_right_as_it_stands) {
        steps.retain(|step| !misplaces_line(step));
    }
}

fn is_right_as_it_stands(step: &Step) -> bool {
    let stays_and_belongs = |choice: Choice| choice.belongs && choice.action == Action::Keep && choice.shift == 0;
    step.score.estimate == 0 && step.choice.is_some_and(stays_and_belongs)
}

fn misplaces_line(step: &Step) -> bool {
    step.choice
        .is_some_and(|choice| choice.starts_mistake && !choice.belongs)
}

/// Turns one reading of a line into steps.
struct Placer<'a, 's> {
    input: &'a LayoutInput<'a>,
    lines: &'a Lines<'a>,
    run: Run<'a>,
    line: usize,
    /// The column in which the line is written.
    column: Column,
    is_suspect: bool,
    reading: &'a Reading<'a>,
    reading_index: usize,
    /// The beam would drop any step that costs more. It falls as cheaper steps are found.
    max_cost: Cost,
    steps: &'s mut Vec<Step<'a>>,
}

/// A choice and its score so far, before the line's key and value have been looked at.
#[derive(Clone, Copy)]
struct PartialStep<'a> {
    choice: Choice<'a>,
    score: Score,
}

impl<'a> Placer<'a, '_> {
    /// Tries the blocks from the innermost out. To put the line in one is to close those inside it.
    fn try_open_blocks(&mut self, innermost: &Block<'a>) {
        let may_restructure = self.is_suspect || self.run.action != Action::Keep;
        let mut score = Score::from_cost(self.reading.cost);
        for block in innermost.self_and_ancestors() {
            if self.is_too_costly(score) {
                break;
            }
            let takes_children = matches!(block.content, Content::Empty | Content::Map(_) | Content::List(_));
            if takes_children && block.depth < MAX_DEPTH {
                self.try_keeping(block, score);
                if may_restructure {
                    self.try_adding_dash(block, score);
                    self.try_dropping_dash(block, score);
                    self.try_adding_parent(block, score);
                    self.try_dropping_parent(block, score);
                }
            }
            if self.lines.has_unreliable_column(self.line) && self.could_take_line(block) {
                score.cost += costs::CLOSE_FITTING_BLOCK;
            }
            score.estimate += fit::closing_estimate(self.input.schema, block);
        }
    }

    fn is_too_costly(&self, score: Score) -> bool {
        score.total() > self.max_cost
    }

    fn could_take_line(&self, block: &Block) -> bool {
        let schema = self.input.schema;
        let reading = self.reading;
        match block.content {
            Content::BlockScalar { .. } => true,
            Content::List(_) if reading.has_dash() => {
                fit::item_type(schema, block.ty).is_some_and(|item| fit::accepts(schema, item, reading))
            }
            Content::Map(_) if !reading.has_dash() => {
                let has_new_key = reading.key().is_some_and(|key| !block.has_key(key));
                has_new_key && fit::accepts(schema, block.ty, reading)
            }
            _ => false,
        }
    }
}
