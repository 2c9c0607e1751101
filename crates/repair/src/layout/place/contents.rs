//! Completes a step whose block and column are chosen, by opening a block for each dash and for the key of the line.

use manifix_schema::{Type, TypeId};
use manifix_yaml::MAX_DEPTH;
use manifix_yaml::outline::Form;

use super::{PartialStep, Placer};
use crate::costs;
use crate::layout::block::{Block, Content, Opener, mix};
use crate::layout::choice::Action;
use crate::layout::fit::{self, ValueFit};
use crate::layout::lines::Column;
use crate::layout::root;
use crate::layout::state::{Score, State, Step};
use crate::rules::bad_punctuation::Mistake;

/// Keeps the structure hashes of these steps apart from those of `scalars`.
const STRUCTURE_HASH_SEED: u64 = 2;

impl<'a> Placer<'a, '_> {
    /// Opens an item for each dash of the line, if it has any, and then places what follows them.
    pub(super) fn place_dashes(&mut self, mut block: Block<'a>, mut step: PartialStep<'a>) {
        let shape = &self.reading.shape;
        if block.depth + shape.dashes.len() >= MAX_DEPTH {
            return;
        }
        let line_start = self.column + step.choice.shift;
        for &offset in &shape.dashes {
            if self.is_too_costly(step.score) {
                return;
            }
            let item_type = fit::item_type(self.input.schema, block.ty);
            // A list where none belongs is one finding, so only its first item pays.
            if item_type.is_none() && block.content == Content::Empty {
                step.score.estimate += costs::UNDECODABLE;
            }
            block = self.open_item(block, line_start + offset as Column, item_type.unwrap_or(TypeId::ANY));
        }
        self.place_key_and_value(block, line_start + shape.body as Column, step);
    }

    pub(super) fn open_item(&self, list: Block<'a>, column: Column, item_type: TypeId) -> Block<'a> {
        let schema = self.input.schema;
        if schema[item_type] != Type::Resource {
            return list.open_item(self.line, column, item_type);
        }
        // The item is a whole object, whose own header says what its type is.
        let lines = self.lines;
        let starts_next_item =
            |&line: &usize| lines.column(line) <= self.column && lines[line].content.starts_with('-');
        let end = (self.line + 1..lines.count())
            .find(starts_next_item)
            .unwrap_or(lines.count());
        list.open_item(self.line, column, root::guess_type(schema, lines, self.line..end))
    }

    /// Places the part of the line after its dashes, which starts in `column`.
    pub(super) fn place_key_and_value(&mut self, block: Block<'a>, column: Column, mut step: PartialStep<'a>) {
        if self.is_too_costly(step.score) {
            return;
        }
        let schema = self.input.schema;
        let reading = self.reading;
        let value = match reading.shape.form {
            Form::Absent => Content::Empty,
            Form::Plain => Content::PlainScalar,
            Form::BlockScalar => Content::BlockScalarHeader,
            _ => Content::Complete,
        };
        let Some(key) = reading.key() else {
            step.score.estimate += ValueFit::of(schema, block.ty, reading).estimate();
            self.finish_step(block.with_content(value), step);
            return;
        };
        // Any prose reads as a key that lacks its colon, so nothing else about such a line may be a guess.
        if reading.mistake == Some(Mistake::NoColon) {
            let has_new_parent = matches!(step.choice.action, Action::AddParent { .. });
            if has_new_parent || !fit::accepts(schema, block.ty, reading) {
                return;
            }
        }
        let placement_score = step.score + self.key_score(&block, key, &step);

        let opener = Opener {
            name: key,
            is_item: false,
            line: self.line,
            column,
        };
        for meaning in fit::key_meanings(self.input, &block, key, reading) {
            step.score = placement_score + meaning.score;
            step.choice.belongs = meaning.score.estimate < costs::MISPLACED_KEY_THRESHOLD;
            if !self.is_too_costly(step.score) {
                let entry = block.clone().open_entry(opener, meaning.field, meaning.ty);
                self.finish_step(entry.with_content(value), step);
            }
        }
    }

    /// What it costs to put `key` in `block`, whatever the key means there.
    fn key_score(&self, block: &Block, key: &str, step: &PartialStep) -> Score {
        let mut score = Score::default();
        // A map where none belongs is one finding, so only its first key pays.
        let block_type = fit::type_as_map(self.input.schema, block.ty);
        let takes_keys = matches!(block_type, Type::Object(_) | Type::Map(_) | Type::Any);
        if !takes_keys && block.content == Content::Empty {
            score.estimate += costs::UNDECODABLE;
        }
        if self.lines.has_unreliable_column(self.line) {
            score.cost += fit::out_of_order_penalty(block, key);
        }
        let choice = &step.choice;
        let is_indented = choice.starts_mistake && choice.shift > 0 && choice.action != Action::DropDash;
        if is_indented {
            score.cost += fit::field_as_label_penalty(self.input, block, key);
        }
        score
    }

    /// Adds the step, after which `innermost` is the innermost open block.
    pub(super) fn finish_step(&mut self, innermost: Block<'a>, step: PartialStep<'a>) {
        let PartialStep { choice, score } = step;
        // The name of a new parent lives in the schema, so its address identifies the field.
        let new_parent = match choice.action {
            Action::AddParent { name, .. } => name.as_ptr() as u64,
            _ => 0,
        };
        let structure = [
            innermost.depth as u64,
            choice.depth as u64,
            self.reading_index as u64,
            new_parent,
        ];
        self.max_cost = self.max_cost.min(score.total() + costs::BEAM_SPREAD);
        self.steps.push(Step {
            state: State {
                block: innermost,
                run: self.run.after(&choice),
                next_line: choice.last_line() + 1,
            },
            score,
            choice: Some(choice),
            structure_hash: structure.into_iter().fold(STRUCTURE_HASH_SEED, mix),
        });
    }
}
