//! Tries a line as an entry or item of each block that is open above it.

use manifix_diagnostic::Order;
use manifix_schema::{Type, TypeId};
use manifix_yaml::MAX_DEPTH;
use manifix_yaml::outline::Form;

use super::choice::{Action, Choice, Price, Run, State, Step};
use super::damage::{Damage, Reading};
use super::frame::{Body, Frame, Owner, mix};
use super::sheet::{Column, Sheet};
use super::{fit, root, text};
use crate::costs::{self, Cost};
use crate::usage;

/// A dash and its space.
pub(super) const DASH_WIDTH: Column = 2;

/// An object with more fields than this is more than a wrapper of its free-form maps.
const WRAPPER_FIELDS: usize = 8;

/// Adds each step that costs no more than `limit`. Only a line that `is_suspect` may start a fault.
pub(super) fn steps<'a>(
    sheet: &'a Sheet<'a>,
    state: &State<'a>,
    line: usize,
    limit: Cost,
    is_suspect: bool,
    out: &mut Vec<Step<'a>>,
) {
    for (index, reading) in sheet.readings(line).iter().enumerate().filter(|&(index, _)| is_suspect || index == 0) {
        let column = sheet.column(line);
        let mut placer = Placer { sheet, run: state.run, line, column, reading, reading_index: index, limit, out };
        let mut price = Price::paid(reading.cost);
        for frame in state.top.outwards() {
            if price.total() > placer.limit {
                break;
            }
            if matches!(frame.body, Body::Empty | Body::Map(_) | Body::List(_)) && frame.depth < MAX_DEPTH {
                placer.as_written(frame, price, is_suspect);
                if is_suspect || state.run.action != Action::Keep {
                    placer.with_dash_added(frame, price);
                    placer.with_dash_dropped(frame, price);
                    placer.with_parent_added(frame, price);
                    placer.as_needless_parent(frame, price);
                }
            }
            price = price + Price { paid: placer.passed_over(frame), owed: fit::lacks(sheet.schema, frame) };
        }
    }
    // Or a sound block would be made a stray, to let the strangers in it reach a map that takes anything.
    let is_sound = |choice: Choice| choice.is_at_home && choice.action == Action::Keep && choice.shift == 0;
    let is_typed = state.top.outwards().all(|frame| frame.ty != TypeId::ANY);
    if is_typed && out.iter().any(|step| step.price.owed == 0 && step.choice.is_some_and(is_sound)) {
        out.retain(|step| step.choice.is_none_or(|choice| choice.is_at_home || !choice.opens_fault));
    }
}

struct Placer<'a, 'o> {
    sheet: &'a Sheet<'a>,
    run: Run<'a>,
    line: usize,
    column: Column,
    reading: &'a Reading<'a>,
    reading_index: usize,
    limit: Cost,
    out: &'o mut Vec<Step<'a>>,
}

/// A choice on its way to becoming a step.
#[derive(Clone, Copy)]
struct Draft<'a> {
    choice: Choice<'a>,
    price: Price,
}

impl<'a> Placer<'a, '_> {
    fn has_dash(&self) -> bool {
        !self.reading.shape.dashes.is_empty()
    }

    fn as_written(&mut self, frame: &Frame<'a>, price: Price, is_suspect: bool) {
        let is_bare_value = !self.has_dash() && self.reading.key().is_none();
        if is_bare_value && frame.body != Body::Empty {
            return;
        }
        for (column, oddity) in self.columns(frame, self.has_dash(), &[self.column]) {
            let draft = self.draft(frame, Action::Keep, column - self.column, &[], price + Price::paid(oddity));
            if draft.price.total() <= self.limit && (is_suspect || !draft.choice.opens_fault) {
                self.dashes(frame.clone(), 0, draft);
            }
        }
    }

    fn with_dash_added(&mut self, frame: &Frame<'a>, price: Price) {
        let Some(item) = fit::item_type(self.sheet.schema, frame.ty) else { return };
        let is_list = item != TypeId::ANY || matches!(frame.body, Body::List(_));
        let may_be_misspelt = self.reading.key().is_some() && self.sheet.schema.object(item).is_some();
        if self.has_dash() || !is_list || !(may_be_misspelt || fit::takes(self.sheet.schema, item, self.reading)) {
            return;
        }
        // A line that starts with something like a dash has its dash already, unless it is a program's flag.
        let is_flag = matches!(frame.owner.name, "args" | "command")
            && self.reading.text.starts_with('-')
            && self.reading.text.is_ascii();
        let has_damaged_dash =
            !is_flag && self.sheet.readings(self.line).iter().any(|other| !other.shape.dashes.is_empty());
        for (column, oddity) in self.columns(frame, true, &[self.column - DASH_WIDTH, self.column]) {
            let shift = column + DASH_WIDTH - self.column;
            // Level with the dashes above, the line may as well have slid out of the last item.
            let slid = if shift != 0 && frame.body != Body::Empty { costs::ODD_INDENT * 2 } else { 0 };
            let unlikely = if has_damaged_dash { costs::UNLIKELY_NAME } else { 0 };
            let price = price + Price::paid(oddity + slid + unlikely + self.dash_cost(Action::AddDash));
            let draft = self.draft(frame, Action::AddDash, shift, &[0, DASH_WIDTH], price);
            let item = self.open_item(frame.clone(), column, item);
            self.body(item, column + DASH_WIDTH, draft);
        }
    }

    fn with_dash_dropped(&mut self, frame: &Frame<'a>, price: Price) {
        let is_single = self.reading.shape.dashes.len() == 1 && self.sheet.lines[self.line].content.starts_with("- ");
        let is_map = frame.ty != TypeId::ANY || matches!(frame.body, Body::Map(_));
        if !is_single
            || !is_map
            || self.reading.key().is_none()
            || !fit::takes(self.sheet.schema, frame.ty, self.reading)
        {
            return;
        }
        let width = self.reading.shape.body as Column;
        for (column, oddity) in self.columns(frame, false, &[self.column + width, self.column]) {
            let price = price + Price::paid(oddity + self.dash_cost(Action::DropDash));
            let draft = self.draft(frame, Action::DropDash, column - width - self.column, &[0, -width], price);
            self.body(frame.clone(), column, draft);
        }
    }

    fn with_parent_added(&mut self, frame: &Frame<'a>, price: Price) {
        let schema = self.sheet.schema;
        let (Type::Object(object), Some(key)) = (fit::as_map(schema, frame.ty), self.reading.key()) else { return };
        if object.open
            || (!self.has_dash() && object.field(key).is_some())
            || price.total() + costs::ADD_PARENT > self.limit
        {
            return;
        }
        for field in object.fields.iter().filter(|field| !frame.has(&field.name) && !field.unvalidated) {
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
            let step = if self.has_dash() { self.sheet.style.list_step as Column } else { self.sheet.step() };
            // Either the parent's line was lost, or the level was never there.
            for (column, oddity) in self.columns(frame, false, &[self.column - step, self.column]) {
                let action = Action::AddParent(&field.name, column);
                let price = price + Price::paid(cost + oddity);
                let draft = self.draft(frame, action, column + step - self.column, &[0, step], price);
                let owner = Owner { name: &field.name, is_item: false, line: self.line, column };
                let parent = frame.clone().with_body(Body::Map(column)).with_key(&field.name).open(owner, field.ty);
                self.dashes(parent, 0, draft);
            }
        }
    }

    fn as_needless_parent(&mut self, frame: &Frame<'a>, price: Price) {
        let (sheet, Some(key)) = (self.sheet, self.reading.key()) else { return };
        let column = self.column + self.run.shift;
        let is_in_place = frame.body == Body::Map(column) || (frame.body == Body::Empty && column > frame.owner.column);
        if self.has_dash() || self.reading.shape.form != Form::Absent || self.reading.damage.is_some() || !is_in_place {
            return;
        }
        let Some(child) = sheet.next_data_line(self.line).filter(|&child| sheet.column(child) > self.column) else {
            return;
        };
        let is_likely = match fit::as_map(sheet.schema, frame.ty) {
            Type::Object(object) if !object.open && object.field(key).is_none() => sheet.types_of_field(key).is_empty(),
            Type::Map(value) if matches!(sheet.schema[*value], Type::String | Type::Quantity) => {
                key == "matchLabels" || (text::is_wrapper_name(sheet, key) && sheet.types_of_field(key).is_empty())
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
            columns.extend(seen.iter().flat_map(|&at| [at, at + self.run.shift]).chain(below.filter(|_| is_suspect)));
            columns.order_by(|&it| it);
            columns.dedup();
        }
        let oddity = |column| if column == usual { 0 } else { costs::ODD_INDENT };
        columns.into_iter().filter(|&column| column >= least).map(|column| (column, oddity(column))).collect()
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
        let (line, reading) = (self.line, Some(self.reading));
        let choice = Choice {
            line,
            reading,
            action,
            shift,
            opens_fault,
            is_at_home: true,
            owner: frame.owner,
            depth: frame.depth,
        };
        Draft { choice, price: price + Price::paid(cost) }
    }

    fn dash_cost(&self, action: Action) -> Cost {
        if self.run.action == action { costs::AGAIN } else { costs::DASH }
    }

    fn passed_over(&self, frame: &Frame) -> Cost {
        if !self.sheet.is_loose(self.line) {
            return 0;
        }
        let schema = self.sheet.schema;
        let could_take = match (frame.body, self.reading.key()) {
            (Body::Text { .. }, _) => true,
            (Body::List(_), _) if self.has_dash() => {
                fit::item_type(schema, frame.ty).is_some_and(|item| fit::takes(schema, item, self.reading))
            }
            (Body::Map(_), Some(key)) => {
                !self.has_dash() && !frame.has(key) && fit::takes(schema, frame.ty, self.reading)
            }
            _ => false,
        };
        if could_take { costs::PASS_OVER } else { 0 }
    }

    /// Opens an item for each of the line's dashes from the `index`th on, then places what follows them.
    fn dashes(&mut self, frame: Frame<'a>, index: usize, mut draft: Draft<'a>) {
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

    fn open_item(&self, list: Frame<'a>, column: Column, mut ty: TypeId) -> Frame<'a> {
        let sheet = self.sheet;
        if sheet.schema[ty] == Type::Resource {
            let is_next_item =
                |&line: &usize| sheet.column(line) <= self.column && sheet.lines[line].content.starts_with('-');
            ty = root::type_of(
                sheet,
                self.line..(self.line + 1..sheet.lines.len()).find(is_next_item).unwrap_or(sheet.lines.len()),
            );
        }
        let owner = Owner { name: list.owner.name, is_item: true, line: self.line, column };
        list.with_body(Body::List(column)).open(owner, ty)
    }

    /// Places the line's key and value, which start in `column`.
    fn body(&mut self, frame: Frame<'a>, column: Column, mut draft: Draft<'a>) {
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
        let takes_keys = matches!(fit::as_map(sheet.schema, frame.ty), Type::Object(_) | Type::Map(_) | Type::Any);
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
            let choice = Choice { is_at_home: sense.price.owed < costs::MOVE, ..draft.choice };
            let draft = Draft { price: draft.price + sense.price, choice };
            if draft.price.total() <= self.limit {
                let owner = Owner { name: key, is_item: false, line: self.line, column };
                let entry = frame.clone().with_body(Body::Map(column)).with_key(sense.key).open(owner, sense.ty);
                self.finish(entry.with_body(value), draft);
            }
        }
    }

    fn finish(&mut self, top: Frame<'a>, Draft { choice, price }: Draft<'a>) {
        let parent = if let Action::AddParent(name, _) = choice.action { name.as_ptr() as u64 } else { 0 };
        let meaning =
            [top.depth as u64, choice.depth as u64, self.reading_index as u64, parent].into_iter().fold(2, mix);
        let state = State { top, run: self.run.after(&choice), resume: self.line + 1 + self.reading.further_lines() };
        self.limit = self.limit.min(price.total() + costs::SPREAD);
        self.out.push(Step { state, price, choice: Some(choice), meaning });
    }
}
