//! What a template's run rested on, so that it need not run again while all of that stays the same.

use std::fmt;
use std::sync::Arc;

use super::{Evaluator, Named, Records};
use crate::origin::ReadId;
use crate::reads::Reads;
use crate::{Changes, Read, Text};

/// What one run used. [`Records::dependencies`] makes it readable.
#[derive(Default)]
pub struct Footprint {
    pub(super) reads: Vec<ReadId>,
    /// Its own name is among these. `None` if a name stood for nothing, or for more than one template.
    pub(super) called: Vec<(Text, Option<Named>)>,
    pub(super) steps: usize,
}

/// The templates that one run called, and the tracked data that it looked at.
pub struct Dependencies {
    footprint: Footprint,
    reads: Arc<Reads>,
}

impl Records {
    /// `footprint` must be from the evaluator that gave these records.
    pub fn dependencies(&self, footprint: Footprint) -> Dependencies {
        let reads = self.reads.clone();
        Dependencies { footprint, reads }
    }
}

impl Dependencies {
    /// Each once, in the order in which they first happened.
    pub fn reads(&self) -> impl Iterator<Item = Read<'_>> {
        self.footprint.reads.iter().filter_map(|&id| self.reads.get(id))
    }

    /// False if they ran on different data.
    pub fn has_same_reads(&self, other: &Self) -> bool {
        self.reads
            .are_same(&self.footprint.reads, &other.reads, &other.footprint.reads)
    }

    /// Also true if `changes` start from other data than the template ran on.
    pub fn are_affected_by(&self, changes: &Changes) -> bool {
        self.reads.are_affected(&self.footprint.reads, changes)
    }
}

impl Evaluator {
    /// Whether each name that an earlier run called stands for the same template here, and there are steps left for it.
    pub fn would_call_the_same(&self, earlier: &Dependencies) -> bool {
        let is_same = |(name, meaning): &(Text, Option<Named>)| {
            let both = self.named.get(name).zip(meaning.as_ref());
            both.is_some_and(|(present, earlier)| present.is_same(earlier))
        };
        earlier.footprint.steps < self.total_steps_left && earlier.footprint.called.iter().all(is_same)
    }

    /// Pays for an earlier run that stands in for a new one, so that a limit does not depend on what ran before.
    pub fn pay_for(&mut self, earlier: &Dependencies) {
        self.total_steps_left = self.total_steps_left.saturating_sub(earlier.footprint.steps);
    }

    /// Takes back [`Self::pay_for`], for a template that has to run after all.
    pub fn refund(&mut self, earlier: &Dependencies) {
        self.total_steps_left += earlier.footprint.steps;
    }
}

impl fmt::Debug for Dependencies {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Dependencies").finish_non_exhaustive()
    }
}
