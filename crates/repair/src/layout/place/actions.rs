//! What may be done to a line so that a given block takes it, and in which columns.
//!
//! Each `try_*` method is given the block, and the score of the reading and of closing the blocks inside that one.

use manifix_schema::{Field, Object, Type, TypeId};
use manifix_yaml::outline::Form;

use super::{PartialStep, Placer};
use crate::conventions;
use crate::costs::{self, Cost};
use crate::layout::block::{Block, Content, Opener};
use crate::layout::choice::{Action, Choice};
use crate::layout::fit;
use crate::layout::lines::{Column, DASH_WIDTH};
use crate::layout::run::ShiftPrice;
use crate::layout::state::Score;

/// An object with more fields than this is more than a wrapper of its free-form maps, so an unknown key in it is not
/// taken for an entry of one.
const MAX_WRAPPER_FIELDS: usize = 8;

/// What a block's child starts with.
#[derive(Clone, Copy, PartialEq)]
enum Child {
    Key,
    Dash,
}

/// A column in which a block could take a child.
struct ChildColumn {
    column: Column,
    penalty: Cost,
}

impl<'a> Placer<'a, '_> {
    /// Leaves the line what it is, and at most shifts it.
    pub(super) fn try_keeping(&mut self, block: &Block<'a>, score: Score) {
        let has_dash = self.reading.has_dash();
        let is_bare_value = !has_dash && self.reading.key().is_none();
        if is_bare_value && block.content != Content::Empty {
            return;
        }
        let child = if has_dash { Child::Dash } else { Child::Key };
        for ChildColumn { column, penalty } in self.child_columns(block, child, &[self.column]) {
            let shift = column - self.column;
            let step = self.start_step(block, Action::Keep, shift, &[], score + Score::from_cost(penalty));
            if !self.is_too_costly(step.score) && (self.is_suspect || !step.choice.starts_mistake) {
                self.place_dashes(block.clone(), step);
            }
        }
    }

    pub(super) fn try_adding_dash(&mut self, block: &Block<'a>, score: Score) {
        let schema = self.input.schema;
        let Some(item_type) = fit::item_type(schema, block.ty) else {
            return;
        };
        let is_list = item_type != TypeId::ANY || matches!(block.content, Content::List(_));
        if self.reading.has_dash() || !is_list {
            return;
        }
        // Any key will do for an object, because it may be misspelt.
        let may_be_field = self.reading.key().is_some() && schema.object(item_type).is_some();
        if !may_be_field && !fit::accepts(schema, item_type, self.reading) {
            return;
        }
        let mut dash_cost = self.dash_cost(Action::AddDash);
        if self.has_mistyped_dash(block) {
            dash_cost += costs::SECOND_DASH;
        }
        // The dash either goes into the indentation, or pushes the line to the right.
        let as_written = [self.column - DASH_WIDTH, self.column];
        for ChildColumn { column, penalty } in self.child_columns(block, Child::Dash, &as_written) {
            let shift = column + DASH_WIDTH - self.column;
            let mut cost = dash_cost + penalty;
            if shift != 0 && block.content != Content::Empty {
                cost += costs::DASH_ON_OUTDENTED_LINE;
            }
            let step = self.start_step(
                block,
                Action::AddDash,
                shift,
                &[0, DASH_WIDTH],
                score + Score::from_cost(cost),
            );
            let item = self.open_item(block.clone(), column, item_type);
            self.place_key_and_value(item, column + DASH_WIDTH, step);
        }
    }

    /// Whether the line starts with something like a dash, and that is not a program's flag.
    fn has_mistyped_dash(&self, list: &Block) -> bool {
        let text = &self.reading.text;
        let is_flag = conventions::holds_flags(list.opener.name) && text.starts_with('-') && text.is_ascii();
        !is_flag && self.lines.readings(self.line).iter().any(|reading| reading.has_dash())
    }

    pub(super) fn try_dropping_dash(&mut self, block: &Block<'a>, score: Score) {
        let reading = self.reading;
        let has_one_plain_dash = reading.shape.dashes.len() == 1 && self.lines[self.line].content.starts_with("- ");
        let may_be_map = block.ty != TypeId::ANY || matches!(block.content, Content::Map(_));
        if !has_one_plain_dash || !may_be_map || reading.key().is_none() {
            return;
        }
        if !fit::accepts(self.input.schema, block.ty, reading) {
            return;
        }
        // The dash either becomes indentation, or the key takes its place.
        let dash_width = reading.shape.body as Column;
        let as_written = [self.column + dash_width, self.column];
        for ChildColumn { column, penalty } in self.child_columns(block, Child::Key, &as_written) {
            let shift = column - dash_width - self.column;
            let score = score + Score::from_cost(self.dash_cost(Action::DropDash) + penalty);
            let step = self.start_step(block, Action::DropDash, shift, &[0, -dash_width], score);
            self.place_key_and_value(block.clone(), column, step);
        }
    }

    fn dash_cost(&self, action: Action) -> Cost {
        if self.run.action == action {
            costs::DASH_AGAIN
        } else {
            costs::DASH
        }
    }

    /// Tries each field that the block lacks as a new key above the line.
    pub(super) fn try_adding_parent(&mut self, block: &Block<'a>, score: Score) {
        let (Type::Object(object), Some(key)) = (fit::type_as_map(self.input.schema, block.ty), self.reading.key())
        else {
            return;
        };
        let has_dash = self.reading.has_dash();
        let needs_no_parent = object.open || (!has_dash && object.field(key).is_some());
        let score = score + Score::from_cost(costs::ADD_PARENT);
        if needs_no_parent || object.fields.len() > fit::MAX_SCANNED_FIELDS || self.is_too_costly(score) {
            return;
        }
        let indent = if has_dash {
            self.lines.list_step()
        } else {
            self.lines.step()
        };
        for field in &object.fields {
            let Some(parent_penalty) = self.new_parent_penalty(object, field, key) else {
                continue;
            };
            // No manifest may have ephemeral containers.
            if field.unvalidated || field.name == "ephemeralContainers" || block.has_key(&field.name) {
                continue;
            }
            // Either the parent's line was lost, or the level was never there and the line has to be indented.
            let as_written = [self.column - indent, self.column];
            for ChildColumn { column, penalty } in self.child_columns(block, Child::Key, &as_written) {
                let name = field.name.as_str();
                let shift = column + indent - self.column;
                let score = score + Score::from_cost(parent_penalty + penalty);
                let step = self.start_step(block, Action::AddParent { name, column }, shift, &[0, indent], score);
                let opener = Opener {
                    name,
                    is_item: false,
                    line: self.line,
                    column,
                };
                self.place_dashes(block.clone().open_entry(opener, name, field.ty), step);
            }
        }
    }

    /// The penalty for `field` of `object` as the new parent of the line. `None` if it would not take the line.
    fn new_parent_penalty(&self, object: &Object, field: &Field, key: &str) -> Option<Cost> {
        let schema = self.input.schema;
        let (child_type, penalty) = match (&schema[field.ty], self.reading.has_dash()) {
            (Type::List(item_type), true) => (*item_type, 0),
            (Type::Object(_), false) => (field.ty, 0),
            (Type::Map(_), false) if object.name() == "ObjectMeta" => {
                let mix_up = conventions::label_or_annotation_penalty(&field.name, key);
                (field.ty, costs::INTO_FREE_FORM + mix_up)
            }
            (Type::Map(_), false) if object.fields.len() <= MAX_WRAPPER_FIELDS => {
                (field.ty, costs::ADD_FREE_FORM_PARENT)
            }
            _ => return None,
        };
        fit::accepts(schema, child_type, self.reading).then_some(penalty)
    }

    /// Tries removing the line, if it is a key whose children could stand in its place.
    pub(super) fn try_dropping_parent(&mut self, block: &Block<'a>, score: Score) {
        let reading = self.reading;
        let Some(key) = reading.key() else { return };
        let is_bare_key = !reading.has_dash() && reading.shape.form == Form::Absent && reading.mistake.is_none();
        let column = self.column + self.run.shift;
        let is_in_block = match block.content {
            Content::Map(key_column) => column == key_column,
            Content::Empty => column > block.opener.column,
            _ => false,
        };
        if !is_bare_key || !is_in_block {
            return;
        }
        let child_column = match self.lines.next_data_line(self.line) {
            Some(next) if self.lines.column(next) > self.column => self.lines.column(next),
            _ => return,
        };
        let Some(penalty) = self.dropped_parent_penalty(block, key) else {
            return;
        };
        // The step starts a run with the shift that the children need, so they follow at little cost.
        let shift = column - child_column;
        let score = score + Score::from_cost(costs::DROP_PARENT + penalty);
        let step = self.start_step(block, Action::DropParent, shift, &[shift], score);
        self.finish_step(block.clone().with_content(Content::Map(column)), step);
    }

    /// The penalty for dropping `key` from `block`. `None` if the key may have children there.
    fn dropped_parent_penalty(&self, block: &Block, key: &str) -> Option<Cost> {
        let input = self.input;
        let looks_needless = match fit::type_as_map(input.schema, block.ty) {
            Type::Object(object) if !object.open && object.field(key).is_none() => !input.kind_has_field(key),
            Type::Map(value_type) if matches!(input.schema[*value_type], Type::String | Type::Quantity) => {
                conventions::is_common_needless_parent(key)
                    || (fit::names_free_form_map(input.schema, key) && !input.kind_has_field(key))
            }
            _ => return None,
        };
        Some(if looks_needless {
            0
        } else {
            costs::DROP_MEANINGFUL_PARENT
        })
    }

    /// The columns in which `block` could take the child, in ascending order. `as_written` are the columns that the
    /// child has if the line is not shifted, the likeliest first.
    fn child_columns(&self, block: &Block, child: Child, as_written: &[Column]) -> Vec<ChildColumn> {
        let opener = block.opener;
        let (least, usual) = match (block.content, child) {
            // It has to line up with its siblings.
            (Content::Map(column), Child::Key) | (Content::List(column), Child::Dash) => {
                return vec![ChildColumn { column, penalty: 0 }];
            }
            (Content::Empty, _) if block.is_root() => (0, 0),
            (Content::Empty, _) if opener.is_item => (opener.column + 1, opener.column + DASH_WIDTH),
            (Content::Empty, Child::Dash) => (opener.column, opener.column + self.lines.list_step()),
            (Content::Empty, Child::Key) => (opener.column + 1, opener.column + self.lines.step()),
            _ => return Vec::new(),
        };
        let mut columns = vec![usual];
        if !self.lines.is_flat {
            for &column in as_written {
                columns.extend([column, column + self.run.shift]);
            }
            // The line below may be its sibling, and be the one that is right.
            if as_written[0] + self.run.shift != usual {
                columns.extend(self.column_implied_by_next_line(child));
            }
            columns.sort();
            columns.dedup();
        }
        let with_penalty = |column| ChildColumn {
            column,
            penalty: if column == usual { 0 } else { costs::UNUSUAL_INDENT },
        };
        columns
            .into_iter()
            .filter(|&column| column >= least)
            .map(with_penalty)
            .collect()
    }

    fn column_implied_by_next_line(&self, child: Child) -> Option<Column> {
        let next = self.lines.next_data_line(self.line)?;
        let is_inside_item = child == Child::Dash && !self.lines[next].content.starts_with('-');
        let inset = if is_inside_item { DASH_WIDTH } else { 0 };
        Some(self.lines.column(next) - inset)
    }

    /// Makes the choice, and adds the cost of its shift to `score`. `free_shifts` are part of the action itself.
    fn start_step(
        &self,
        block: &Block<'a>,
        action: Action<'a>,
        shift: Column,
        free_shifts: &[Column],
        score: Score,
    ) -> PartialStep<'a> {
        let price = if free_shifts.contains(&shift) {
            ShiftPrice::FREE
        } else {
            self.run.price(self.lines, self.line, shift, block.depth)
        };
        let is_new_action = action != Action::Keep && action != self.run.action;
        let choice = Choice {
            reading: Some(self.reading),
            shift,
            starts_mistake: price.starts_mistake || is_new_action,
            ..Choice::new(block, self.line, action)
        };
        PartialStep {
            choice,
            score: score + Score::from_cost(price.cost),
        }
    }
}
