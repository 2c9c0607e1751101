//! Prices the shift of a line, given what was done to the line above.
//!
//! A run is consecutive lines that are shifted alike. It is one mistake, so only its first line pays the full price.

use super::choice::{Action, Choice};
use super::lines::{Column, Lines};
use crate::costs::{self, Cost};

const USUAL_TAB_WIDTHS: [Column; 3] = [2, 4, 8];

/// The run that the last line is part of. Lines that are left alone form a run too, with a shift of 0.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) shift: Column,
    /// The depth of its outermost line.
    pub(super) depth: usize,
    /// What was done to its last line.
    pub(super) action: Action<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct ShiftPrice {
    pub(super) cost: Cost,
    pub(super) starts_mistake: bool,
}

impl ShiftPrice {
    pub(super) const FREE: Self = Self::same_mistake(0);

    pub(super) const fn same_mistake(cost: Cost) -> Self {
        Self {
            cost,
            starts_mistake: false,
        }
    }

    pub(super) const fn new_mistake(cost: Cost) -> Self {
        Self {
            cost,
            starts_mistake: true,
        }
    }

    pub(super) fn plus(mut self, penalty: Cost) -> Self {
        self.cost += penalty;
        self
    }
}

impl<'a> Run<'a> {
    pub(super) const NONE: Self = Self {
        shift: 0,
        depth: 0,
        action: Action::Keep,
    };

    /// The price of shifting `line` into a block at `depth`.
    pub(super) fn price(&self, lines: &Lines, line: usize, shift: Column, depth: usize) -> ShiftPrice {
        if lines.is_flat || !lines.has_tab(line) {
            return self.price_ignoring_tabs(lines, line, shift, depth);
        }
        // The tabs have to be replaced anyway, and only their width is in question.
        let target = lines.column(line) + shift;
        let reaches_target = |&tab_width: &Column| lines.column_with_tab_width(line, tab_width) == target;
        if USUAL_TAB_WIDTHS.iter().any(reaches_target) {
            ShiftPrice::FREE
        } else if shift == self.shift {
            ShiftPrice::same_mistake(costs::UNUSUAL_TAB_WIDTH_AGAIN)
        } else {
            ShiftPrice::same_mistake(costs::UNUSUAL_TAB_WIDTH)
        }
    }

    /// Like [`Self::price`], for a line whose column does not depend on the width of a tab.
    pub(super) fn price_ignoring_tabs(&self, lines: &Lines, line: usize, shift: Column, depth: usize) -> ShiftPrice {
        // A flat text has made one mistake, whatever the shifts.
        if lines.is_flat {
            return ShiftPrice::FREE;
        }
        let is_child_of_run = depth > self.depth;
        if shift == 0 {
            let is_left_behind = self.shift != 0 && is_child_of_run;
            return ShiftPrice::same_mistake(if is_left_behind { costs::SPLIT_RUN } else { 0 });
        }
        if shift == self.shift {
            return ShiftPrice::same_mistake(if is_child_of_run { 0 } else { costs::SHIFT_SIBLING });
        }
        let is_level_with = |above: usize| lines.column(above) == lines.column(line);
        if self.shift != 0 && lines.previous_data_line(line).is_some_and(is_level_with) {
            return ShiftPrice::same_mistake(costs::RESHIFT);
        }
        let further_levels = ((shift.abs() - 1) / lines.step()) as Cost;
        let for_distance = (further_levels * costs::SHIFT_FURTHER_LEVEL).min(costs::MAX_SHIFT_FURTHER_LEVELS);
        ShiftPrice::new_mistake(costs::SHIFT + for_distance)
    }

    /// The run that the line of `choice` is part of: this one, or a new one.
    pub(super) fn after(&self, choice: &Choice<'a>) -> Self {
        let continues = choice.shift == self.shift && !choice.starts_mistake;
        Self {
            shift: choice.shift,
            depth: if continues {
                self.depth.min(choice.depth)
            } else {
                choice.depth
            },
            action: choice.action,
        }
    }
}
