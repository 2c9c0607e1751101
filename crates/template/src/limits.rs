//! The limits on what a template may do. Past one, the template stops with [`Problem::Limit`](crate::Problem::Limit).

/// How deep blocks may nest in one file, and parentheses in one action. Walks of the tree are recursive.
pub const MAX_SYNTAX_DEPTH: usize = 100;

/// How many differently named variables may be in scope, since each use searches them.
pub const MAX_VARIABLES: usize = 1000;

/// How deep calls, blocks and parentheses may nest while a template runs, counted together and a call as two.
/// Wasm's stack is small. A helper that calls itself from within one `if` may do so about a hundred times.
pub const MAX_CALL_DEPTH: usize = 320;

/// How deep maps and lists may nest in a value that is printed, copied or compared. A cyclic map is past it.
pub const MAX_VALUE_DEPTH: usize = 250;

/// How much work one template may do. A step is one operand, one item of a collection, or some bytes of text.
pub const MAX_STEPS: usize = 5_000_000;

/// How much work all templates of one evaluator may do.
pub const MAX_TOTAL_STEPS: usize = 25_000_000;

/// The size of one string, and of one template's output.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// How many stretches of different origin one string may have. Past it, the string counts as too long.
pub(crate) const MAX_RUNS: usize = 1 << 20;

/// The length of a list that a function makes, and the count of a `range` over a number.
pub const MAX_ITEMS: usize = 200_000;

/// Copying this many bytes costs as much as one step.
pub(crate) const BYTES_PER_STEP: usize = 32;

/// The limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Limit {
    SyntaxDepth,
    Variables,
    CallDepth,
    ValueDepth,
    Steps,
    TextBytes,
    Items,
}

/// The steps that are left.
#[derive(Debug)]
pub struct Budget {
    steps: usize,
}

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self { steps }
    }

    pub fn left(&self) -> usize {
        self.steps
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        let is_enough = steps <= self.steps;
        self.steps = self.steps.saturating_sub(steps);
        if is_enough { Ok(()) } else { Err(Limit::Steps) }
    }

    /// Pays for a visit to a value that is `depth` collections deep.
    pub fn visit(&mut self, depth: usize) -> Result<(), Limit> {
        if depth > MAX_VALUE_DEPTH {
            return Err(Limit::ValueDepth);
        }
        self.spend(1)
    }
}
