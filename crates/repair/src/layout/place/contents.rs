//! Takes a line that has its block and its column through its dashes, key and value, opening the blocks that they start.

use manifix_schema::{Type, TypeId};
use manifix_yaml::MAX_DEPTH;
use manifix_yaml::outline::Form;

use super::{Draft, Placer};
use crate::costs;
use crate::layout::choice::{Action, Choice, State, Step};
use crate::layout::damage::Damage;
use crate::layout::frame::{Body, Frame, Owner, mix};
use crate::layout::sheet::Column;
use crate::layout::{fit, root};

impl<'a> Placer<'a, '_> {
    /// Opens an item for each of the line's dashes from the `index`th on, then places what follows them.
    pub(super) fn dashes(&mut self, frame: Frame<'a>, index: usize, mut draft: Draft<'a>) {
        if draft.price.total() > self.limit || frame.depth >= MAX_DEPTH {
            return;
        }
        let (shape, start) = (&self.reading.shape, self.column + draft.choice.shift);
        let Some(&offset) = shape.dashes.get(index) else {
            return self.body(frame, start + shape.body as Column, draft);
        };
        let item = fit::item_type(self.sheet.schema, frame.ty);
        if item.is_none() && frame.body == Body::Empty {
            draft.price.owed += costs::UNDECODABLE;
        }
        let item = self.open_item(frame, start + offset as Column, item.unwrap_or(TypeId::ANY));
        self.dashes(item, index + 1, draft);
    }

    pub(super) fn open_item(&self, list: Frame<'a>, column: Column, mut ty: TypeId) -> Frame<'a> {
        let sheet = self.sheet;
        if sheet.schema[ty] == Type::Resource {
            let is_next_item =
                |&line: &usize| sheet.column(line) <= self.column && sheet.lines[line].content.starts_with('-');
            ty = root::type_of(
                sheet,
                self.line
                    ..(self.line + 1..sheet.lines.len())
                        .find(is_next_item)
                        .unwrap_or(sheet.lines.len()),
            );
        }
        let owner = Owner {
            name: list.owner.name,
            is_item: true,
            line: self.line,
            column,
        };
        list.with_body(Body::List(column)).open(owner, ty)
    }

    /// Places the line's key and value, which start in `column`.
    pub(super) fn body(&mut self, frame: Frame<'a>, column: Column, mut draft: Draft<'a>) {
        if draft.price.total() > self.limit {
            return;
        }
        let (sheet, reading) = (self.sheet, self.reading);
        let value = match reading.shape.form {
            Form::Absent => Body::Empty,
            Form::Plain => Body::Plain,
            Form::Bar => Body::Bar,
            _ => Body::Closed,
        };
        let Some(key) = reading.key() else {
            draft.price.owed += fit::misfit(sheet.schema, frame.ty, reading);
            return self.finish(frame.with_body(value), draft);
        };
        // Any prose reads as a key without its colon, so nothing else about the line may be in doubt.
        let is_in_doubt =
            || matches!(draft.choice.action, Action::AddParent(..)) || !fit::takes(sheet.schema, frame.ty, reading);
        if reading.damage == Some(Damage::NoColon) && is_in_doubt() {
            return;
        }
        let takes_keys = matches!(
            fit::as_map(sheet.schema, frame.ty),
            Type::Object(_) | Type::Map(_) | Type::Any
        );
        if !takes_keys && frame.body == Body::Empty {
            draft.price.owed += costs::UNDECODABLE;
        }
        if sheet.is_loose(self.line) {
            draft.price.paid += fit::out_of_order(&frame, key);
        }
        if draft.choice.opens_fault && draft.choice.shift > 0 && draft.choice.action != Action::DropDash {
            draft.price.paid += fit::unlike_a_label(sheet, &frame, key);
        }
        for sense in fit::senses(sheet, &frame, key, reading) {
            let choice = Choice {
                is_at_home: sense.price.owed < costs::MOVE,
                ..draft.choice
            };
            let draft = Draft {
                price: draft.price + sense.price,
                choice,
            };
            if draft.price.total() <= self.limit {
                let owner = Owner {
                    name: key,
                    is_item: false,
                    line: self.line,
                    column,
                };
                let entry = frame
                    .clone()
                    .with_body(Body::Map(column))
                    .with_key(sense.key)
                    .open(owner, sense.ty);
                self.finish(entry.with_body(value), draft);
            }
        }
    }

    pub(super) fn finish(&mut self, top: Frame<'a>, Draft { choice, price }: Draft<'a>) {
        let parent = if let Action::AddParent(name, _) = choice.action {
            name.as_ptr() as u64
        } else {
            0
        };
        let meaning = [top.depth as u64, choice.depth as u64, self.reading_index as u64, parent]
            .into_iter()
            .fold(2, mix);
        let state = State {
            top,
            run: self.run.after(&choice),
            resume: self.line + 1 + self.reading.further_lines(),
        };
        self.limit = self.limit.min(price.total() + costs::SPREAD);
        self.out.push(Step {
            state,
            price,
            choice: Some(choice),
            meaning,
        });
    }
}
