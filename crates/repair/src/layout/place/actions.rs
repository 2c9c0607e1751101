//! What may have to be done to a line for a block to take it, and in which column.

use manifix_schema::{Type, TypeId};
use manifix_yaml::outline::Form;

use super::{Draft, Placer};
use crate::costs::{self, Cost};
use crate::layout::choice::{Action, Choice, Price};
use crate::layout::frame::{Body, Frame, Owner};
use crate::layout::sheet::{Column, DASH_WIDTH};
use crate::layout::{fit, text};
use crate::usage;

/// An object with more fields than this is more than a wrapper of its free-form maps.
const WRAPPER_FIELDS: usize = 8;

impl<'a> Placer<'a, '_> {
    pub(super) fn as_written(&mut self, frame: &Frame<'a>, price: Price, is_suspect: bool) {
        let is_bare_value = !self.has_dash() && self.reading.key().is_none();
        if is_bare_value && frame.body != Body::Empty {
            return;
        }
        for (column, oddity) in self.columns(frame, self.has_dash(), &[self.column]) {
            let draft = self.draft(
                frame,
                Action::Keep,
                column - self.column,
                &[],
                price + Price::paid(oddity),
            );
            if draft.price.total() <= self.limit && (is_suspect || !draft.choice.opens_fault) {
                self.dashes(frame.clone(), 0, draft);
            }
        }
    }

    pub(super) fn with_dash_added(&mut self, frame: &Frame<'a>, price: Price) {
        let Some(item) = fit::item_type(self.sheet.schema, frame.ty) else {
            return;
        };
        let is_list = item != TypeId::ANY || matches!(frame.body, Body::List(_));
        let may_be_misspelt = self.reading.key().is_some() && self.sheet.schema.object(item).is_some();
        if self.has_dash() || !is_list || !(may_be_misspelt || fit::takes(self.sheet.schema, item, self.reading)) {
            return;
        }
        // A line that starts with something like a dash has its dash already, unless it is a program's flag.
        let is_flag =
            usage::holds_flags(frame.owner.name) && self.reading.text.starts_with('-') && self.reading.text.is_ascii();
        let has_damaged_dash = !is_flag
            && self
                .sheet
                .readings(self.line)
                .iter()
                .any(|other| !other.shape.dashes.is_empty());
        for (column, oddity) in self.columns(frame, true, &[self.column - DASH_WIDTH, self.column]) {
            let shift = column + DASH_WIDTH - self.column;
            // Level with the dashes above, the line may as well have slid out of the last item.
            let slid = if shift != 0 && frame.body != Body::Empty {
                costs::ODD_INDENT * 2
            } else {
                0
            };
            let unlikely = if has_damaged_dash { costs::UNLIKELY_NAME } else { 0 };
            let price = price + Price::paid(oddity + slid + unlikely + self.dash_cost(Action::AddDash));
            let draft = self.draft(frame, Action::AddDash, shift, &[0, DASH_WIDTH], price);
            let item = self.open_item(frame.clone(), column, item);
            self.body(item, column + DASH_WIDTH, draft);
        }
    }

    pub(super) fn with_dash_dropped(&mut self, frame: &Frame<'a>, price: Price) {
        let (content, reading) = (self.sheet.lines[self.line].content, self.reading);
        let is_single = reading.shape.dashes.len() == 1 && content.starts_with("- ");
        let is_map = frame.ty != TypeId::ANY || matches!(frame.body, Body::Map(_));
        if !is_single || !is_map || reading.key().is_none() || !fit::takes(self.sheet.schema, frame.ty, reading) {
            return;
        }
        let width = reading.shape.body as Column;
        for (column, oddity) in self.columns(frame, false, &[self.column + width, self.column]) {
            let price = price + Price::paid(oddity + self.dash_cost(Action::DropDash));
            let draft = self.draft(
                frame,
                Action::DropDash,
                column - width - self.column,
                &[0, -width],
                price,
            );
            self.body(frame.clone(), column, draft);
        }
    }

    pub(super) fn with_parent_added(&mut self, frame: &Frame<'a>, price: Price) {
        let schema = self.sheet.schema;
        let (Type::Object(object), Some(key)) = (fit::as_map(schema, frame.ty), self.reading.key()) else {
            return;
        };
        if object.open
            || (!self.has_dash() && object.field(key).is_some())
            || price.total() + costs::ADD_PARENT > self.limit
        {
            return;
        }
        for field in object
            .fields
            .iter()
            .filter(|field| !frame.has(&field.name) && !field.unvalidated)
        {
            let (taker, cost) = match (&schema[field.ty], self.has_dash()) {
                (Type::List(item), true) => (*item, costs::ADD_PARENT),
                (Type::Object(_), false) => (field.ty, costs::ADD_PARENT),
                (Type::Map(_), false) if object.name() == "ObjectMeta" => (
                    field.ty,
                    costs::ADD_PARENT + costs::INTO_FREE_FORM + usage::unlike_its_neighbours(&field.name, key),
                ),
                (Type::Map(_), false) if object.fields.len() <= WRAPPER_FIELDS => {
                    (field.ty, costs::ADD_PARENT + costs::UNLIKELY_NAME / 2)
                }
                _ => continue,
            };
            if !fit::takes(schema, taker, self.reading) {
                continue;
            }
            let step = if self.has_dash() {
                self.sheet.style.list_step as Column
            } else {
                self.sheet.step()
            };
            // Either the parent's line was lost, or the level was never there.
            for (column, oddity) in self.columns(frame, false, &[self.column - step, self.column]) {
                let action = Action::AddParent(&field.name, column);
                let price = price + Price::paid(cost + oddity);
                let draft = self.draft(frame, action, column + step - self.column, &[0, step], price);
                let owner = Owner {
                    name: &field.name,
                    is_item: false,
                    line: self.line,
                    column,
                };
                let parent = frame
                    .clone()
                    .with_body(Body::Map(column))
                    .with_key(&field.name)
                    .open(owner, field.ty);
                self.dashes(parent, 0, draft);
            }
        }
    }

    pub(super) fn as_needless_parent(&mut self, frame: &Frame<'a>, price: Price) {
        let (sheet, Some(key)) = (self.sheet, self.reading.key()) else {
            return;
        };
        let column = self.column + self.run.shift;
        let is_in_place = frame.body == Body::Map(column) || (frame.body == Body::Empty && column > frame.owner.column);
        if self.has_dash() || self.reading.shape.form != Form::Absent || self.reading.damage.is_some() || !is_in_place {
            return;
        }
        let Some(child) = sheet
            .next_data_line(self.line)
            .filter(|&child| sheet.column(child) > self.column)
        else {
            return;
        };
        let is_likely = match fit::as_map(sheet.schema, frame.ty) {
            Type::Object(object) if !object.open && object.field(key).is_none() => sheet.types_of_field(key).is_empty(),
            Type::Map(value) if matches!(sheet.schema[*value], Type::String | Type::Quantity) => {
                usage::is_wrapper_by_habit(key)
                    || (text::is_wrapper_name(sheet, key) && sheet.types_of_field(key).is_empty())
            }
            _ => return,
        };
        let cost = costs::DROP_PARENT + if is_likely { 0 } else { costs::UNLIKELY_NAME };
        let shift = column - sheet.column(child);
        let draft = self.draft(frame, Action::DropParent, shift, &[shift], price + Price::paid(cost));
        self.finish(frame.clone().with_body(Body::Map(column)), draft);
    }

    /// The columns in which `frame` could take a dash or a key, each with its oddity. `seen` are where it stands now.
    fn columns(&self, frame: &Frame, is_dash: bool, seen: &[Column]) -> Vec<(Column, Cost)> {
        let owner = frame.owner;
        let (least, usual) = match frame.body {
            Body::Map(column) if !is_dash => return vec![(column, 0)],
            Body::List(column) if is_dash => return vec![(column, 0)],
            Body::Empty if frame.parent.is_none() => (0, 0),
            Body::Empty if owner.is_item => (owner.column + 1, owner.column + DASH_WIDTH),
            Body::Empty if is_dash => (owner.column, owner.column + self.sheet.style.list_step as Column),
            Body::Empty => (owner.column + 1, owner.column + self.sheet.step()),
            _ => return Vec::new(),
        };
        let mut columns = vec![usual];
        if !self.sheet.is_flat {
            // The line below may be its sibling, and be the one that is right.
            let below = self.sheet.next_data_line(self.line).map(|next| {
                let is_in_item = is_dash && !self.sheet.lines[next].content.starts_with('-');
                self.sheet.column(next) - if is_in_item { DASH_WIDTH } else { 0 }
            });
            let is_suspect = seen[0] + self.run.shift != usual;
            columns.extend(
                seen.iter()
                    .flat_map(|&at| [at, at + self.run.shift])
                    .chain(below.filter(|_| is_suspect)),
            );
            columns.sort_by_key(|&it| it);
            columns.dedup();
        }
        let oddity = |column| if column == usual { 0 } else { costs::ODD_INDENT };
        columns
            .into_iter()
            .filter(|&column| column >= least)
            .map(|column| (column, oddity(column)))
            .collect()
    }

    /// `included` are the shifts that come with the action itself.
    fn draft(
        &self,
        frame: &Frame<'a>,
        action: Action<'a>,
        shift: Column,
        included: &[Column],
        price: Price,
    ) -> Draft<'a> {
        let (cost, opens_run) = if included.contains(&shift) {
            (0, false)
        } else {
            self.run.price(self.sheet, self.line, shift, frame.depth)
        };
        let opens_fault = opens_run || (action != Action::Keep && action != self.run.action);
        let choice = Choice {
            reading: Some(self.reading),
            shift,
            opens_fault,
            ..Choice::new(frame, self.line, action)
        };
        Draft {
            choice,
            price: price + Price::paid(cost),
        }
    }

    fn dash_cost(&self, action: Action) -> Cost {
        if self.run.action == action {
            costs::AGAIN
        } else {
            costs::DASH
        }
    }
}
