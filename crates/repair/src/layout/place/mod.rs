//! Tries a line as an entry or item of each block that is open above it.

mod actions;
mod contents;

use manifix_schema::TypeId;
use manifix_yaml::MAX_DEPTH;

use super::choice::{Action, Choice, Price, Run, State, Step};
use super::damage::Reading;
use super::fit;
use super::frame::{Body, Frame};
use super::sheet::{Column, Sheet};
use crate::costs::{self, Cost};

/// Adds each step that costs no more than `limit`. Only a line that `is_suspect` may start a fault.
pub(super) fn steps<'a>(
    sheet: &'a Sheet<'a>,
    state: &State<'a>,
    line: usize,
    limit: Cost,
    is_suspect: bool,
    out: &mut Vec<Step<'a>>,
) {
    for (index, reading) in sheet
        .readings(line)
        .iter()
        .enumerate()
        .filter(|&(index, _)| is_suspect || index == 0)
    {
        let column = sheet.column(line);
        let mut placer = Placer {
            sheet,
            run: state.run,
            line,
            column,
            reading,
            reading_index: index,
            limit,
            out,
        };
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
            price = price
                + Price {
                    paid: placer.passed_over(frame),
                    owed: fit::lacks(sheet.schema, frame),
                };
        }
    }
    // Or a sound block would be made a stray, to let the strangers in it reach a map that takes anything.
    let is_sound = |choice: Choice| choice.is_at_home && choice.action == Action::Keep && choice.shift == 0;
    let is_typed = state.top.outwards().all(|frame| frame.ty != TypeId::ANY);
    if is_typed
        && out
            .iter()
            .any(|step| step.price.owed == 0 && step.choice.is_some_and(is_sound))
    {
        out.retain(|step| {
            step.choice
                .is_none_or(|choice| choice.is_at_home || !choice.opens_fault)
        });
    }
}

/// Turns one reading of a line into steps.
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

impl Placer<'_, '_> {
    fn has_dash(&self) -> bool {
        !self.reading.shape.dashes.is_empty()
    }

    /// The oddity of leaving a block that could have taken the line, where its column does not say otherwise.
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
}
