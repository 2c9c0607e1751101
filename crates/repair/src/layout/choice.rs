//! What the search decides about a line, and where that leaves it.

use std::ops::Add;

use super::damage::Reading;
use super::frame::{Frame, Owner, mix};
use super::sheet::{Column, Sheet};
use crate::costs::{self, Cost};

#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    /// For edits and oddities.
    pub(super) paid: Cost,
    /// For faults left standing, which a later fix may yet mend.
    pub(super) owed: Cost,
}

impl Price {
    pub(super) fn paid(paid: Cost) -> Self {
        Self { paid, owed: 0 }
    }

    pub(super) fn owed(owed: Cost) -> Self {
        Self { paid: 0, owed }
    }

    pub(super) fn total(self) -> Cost {
        self.paid + self.owed
    }
}

impl Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            paid: self.paid + other.paid,
            owed: self.owed + other.owed,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action<'a> {
    /// The line stays what it is, though perhaps in another column.
    Keep,
    /// It is part of a scalar that began above.
    Text,
    AddDash,
    DropDash,
    /// A key is written above it, in this column.
    AddParent(&'a str, Column),
    /// It is a needless wrapper, and goes.
    DropParent,
    /// It is the first line of a text whose key lacks a `|`.
    AddBar,
    /// It holds no data, but its indentation is not all spaces.
    Clean,
}

#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) line: usize,
    pub(super) reading: Option<&'a Reading<'a>>,
    pub(super) action: Action<'a>,
    pub(super) shift: Column,
    /// Whether it is a fault of its own, not more of the one on the line above.
    pub(super) opens_fault: bool,
    /// Whether the block has a place for the line, as opposed to merely lining up with it.
    pub(super) is_at_home: bool,
    /// The block that takes the line, and how deep that is.
    pub(super) owner: Owner<'a>,
    pub(super) depth: usize,
}

impl<'a> Choice<'a> {
    /// `frame` takes the line in the column that it has.
    pub(super) fn new(frame: &Frame<'a>, line: usize, action: Action<'a>) -> Self {
        let (owner, depth) = (frame.owner, frame.depth);
        Self {
            line,
            reading: None,
            action,
            shift: 0,
            opens_fault: false,
            is_at_home: true,
            owner,
            depth,
        }
    }

    /// Whether it changes the line's indentation or place, damage within the line aside.
    pub(super) fn changes_layout(&self, sheet: &Sheet) -> bool {
        match self.action {
            Action::Keep => self.shift != 0 || sheet.is_dirty(self.line),
            Action::Text => self.shift != 0 || self.opens_fault,
            _ => true,
        }
    }
}

/// The search's position between two lines.
pub(super) struct State<'a> {
    pub(super) top: Frame<'a>,
    pub(super) run: Run<'a>,
    /// The next line to place: a quoted or bracketed value may have taken several.
    pub(super) resume: usize,
}

impl State<'_> {
    pub(super) fn signature(&self) -> u64 {
        let is_habit = matches!(self.run.action, Action::AddDash | Action::DropDash);
        mix(
            mix(mix(self.top.signature, self.run.shift as u64), self.resume as u64),
            is_habit.into(),
        )
    }
}

/// What was done to the last line, which the next may share at little cost.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) shift: Column,
    /// The depth of the outermost line that has taken this shift.
    pub(super) depth: usize,
    pub(super) action: Action<'a>,
}

impl<'a> Run<'a> {
    pub(super) const NONE: Self = Self {
        shift: 0,
        depth: 0,
        action: Action::Keep,
    };

    /// What it costs to shift `line`, which is `depth` deep, and whether that is a new fault.
    pub(super) fn price(&self, sheet: &Sheet, line: usize, shift: Column, depth: usize) -> (Cost, bool) {
        if sheet.is_flat || !sheet.has_tab(line) {
            return self.price_in_spaces(sheet, line, shift, depth);
        }
        let column = sheet.column(line);
        let is_usual = [2, 4, 8]
            .iter()
            .any(|&width| sheet.column_with_tabs_of(line, width) == column + shift);
        let odd = if shift == self.shift {
            costs::ONE_MORE
        } else {
            costs::ODD_TAB
        };
        (if is_usual { 0 } else { odd }, false)
    }

    /// As [`Self::price`], for a line whose column no tab leaves in doubt.
    pub(super) fn price_in_spaces(&self, sheet: &Sheet, line: usize, shift: Column, depth: usize) -> (Cost, bool) {
        let column = sheet.column(line);
        let level_with_last = || {
            sheet
                .previous_data_line(line)
                .is_some_and(|last| sheet.column(last) == column)
        };
        if sheet.is_flat {
            (0, false)
        } else if shift == 0 {
            (
                if self.shift != 0 && depth > self.depth {
                    costs::SPLIT_RUN
                } else {
                    0
                },
                false,
            )
        } else if shift == self.shift {
            (if depth <= self.depth { costs::ONE_MORE } else { 0 }, false)
        } else if self.shift != 0 && level_with_last() {
            (costs::RESHIFT, false)
        } else {
            let further_levels = (shift.abs() - 1) / sheet.step();
            (costs::SHIFT + (further_levels as Cost).min(costs::FARTHEST_SHIFT), true)
        }
    }

    pub(super) fn after(&self, choice: &Choice<'a>) -> Self {
        let goes_on = choice.shift == self.shift && !choice.opens_fault;
        Self {
            shift: choice.shift,
            depth: if goes_on {
                self.depth.min(choice.depth)
            } else {
                choice.depth
            },
            action: choice.action,
        }
    }
}

/// One way to get past a line.
pub(super) struct Step<'a> {
    pub(super) state: State<'a>,
    pub(super) price: Price,
    pub(super) choice: Option<Choice<'a>>,
    /// Equal for steps that give the line the same meaning, in whichever column.
    pub(super) meaning: u64,
}
