//! The states of the search, the steps between them, and what a step costs.

use std::ops::Add;

use super::block::{Block, mix};
use super::choice::{Action, Choice};
use super::run::Run;
use crate::costs::Cost;

/// The search's position between two lines: all that the cost of the remaining lines depends on.
pub(super) struct State<'a> {
    /// The innermost open block, which leads to the others.
    pub(super) block: Block<'a>,
    pub(super) run: Run<'a>,
    /// The next line to place. A quoted or bracketed value may have taken up several.
    pub(super) next_line: usize,
}

impl State<'_> {
    /// A hash by which the beam merges states that are alike.
    ///
    /// It leaves out the depth of the run, and which dash edit came last, though both can change the price of the next
    /// line. So merging is approximate, as the beam itself is: of two such states the cheaper so far goes on.
    pub(super) fn signature(&self) -> u64 {
        let follows_dash_edit = matches!(self.run.action, Action::AddDash | Action::DropDash);
        let parts = [self.run.shift as u64, self.next_line as u64, follows_dash_edit.into()];
        parts.into_iter().fold(self.block.signature, mix)
    }
}

/// One way to get from a state past a line.
pub(super) struct Step<'a> {
    /// The state after the line.
    pub(super) state: State<'a>,
    pub(super) score: Score,
    /// `None` if the line is passed over.
    pub(super) choice: Option<Choice<'a>>,
    /// A hash that is equal for steps that give the line the same place in the tree, in whichever column.
    pub(super) structure_hash: u64,
}

/// The search ranks by the total. The parts are kept apart, because the real checker later replaces the estimate.
#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    /// The cost of edits and penalties.
    pub(super) cost: Cost,
    /// The estimated cost of the findings that are left, or of fixing them afterwards.
    pub(super) estimate: Cost,
}

impl Score {
    pub(super) fn from_cost(cost: Cost) -> Self {
        Self { cost, estimate: 0 }
    }

    pub(super) fn from_estimate(estimate: Cost) -> Self {
        Self { cost: 0, estimate }
    }

    pub(super) fn total(self) -> Cost {
        self.cost + self.estimate
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cost: self.cost + other.cost,
            estimate: self.estimate + other.estimate,
        }
    }
}
