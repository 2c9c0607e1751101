//! Bounds the work that programs do, in about the units in which the server does.

use crate::error::Failure;

/// The server stops one rule at this cost. Since the count here is only near its own, such a rule is not checked.
const MAX_COST_OF_PROGRAM: usize = 1_000_000;

/// The same for all the rules of one resource.
const MAX_COST_IN_ALL: usize = 10_000_000;

/// Reading this many bytes, or comparing this many values, costs as much as one operation.
const STEPS_PER_UNIT: usize = 10;

/// What is left for the rules of one resource.
#[derive(Debug)]
pub struct Budget {
    /// Both are counted in steps.
    left_in_all: usize,
    left_for_program: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            left_in_all: MAX_COST_IN_ALL * STEPS_PER_UNIT,
            left_for_program: 0,
        }
    }
}

impl Budget {
    pub(super) fn start_program(&mut self) {
        self.left_for_program = self.left_in_all.min(MAX_COST_OF_PROGRAM * STEPS_PER_UNIT);
    }

    /// Pays for operations, or for values that are built.
    pub(crate) fn spend(&mut self, units: usize) -> Result<(), Failure> {
        self.spend_steps(units.saturating_mul(STEPS_PER_UNIT))
    }

    /// Pays for bytes that are read or written, or for values that are compared.
    pub(crate) fn spend_steps(&mut self, steps: usize) -> Result<(), Failure> {
        let paid = steps.min(self.left_for_program);
        self.left_for_program -= paid;
        self.left_in_all -= paid;
        if self.left_for_program == 0 {
            return Err(Failure::OverBudget);
        }
        Ok(())
    }
}
