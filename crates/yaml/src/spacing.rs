//! Detects how a file indents and ends its lines, so that edits can follow it.

use crate::outline::{self, Form, Line, Shape};

/// The widest indentation step that is recognised. Lines that are indented by more are not counted.
const MAX_STEP: usize = 8;

/// How many lines with data are read, so that a large file costs no more than a small one. The rest are not counted.
const MAX_SAMPLED_LINES: usize = 400;

/// For each width of indentation, how many lines are indented by it.
type StepCounts = [usize; MAX_STEP + 1];

/// A file's style of indentation and line ends.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// How much deeper a key is than its parent.
    pub step: usize,
    /// How much deeper a dash is than its list's key.
    pub list_step: usize,
    pub newline: &'static str,
}

impl Spacing {
    /// The style that most lines of `text` follow. The text need not parse.
    pub fn of(text: &str) -> Self {
        let mut key_steps = StepCounts::default();
        let mut list_steps = StepCounts::default();
        // The column of the key on the line before, if its value is still to come.
        let mut parent_column = None;
        for line in outline::lines(text).filter(Line::has_data).take(MAX_SAMPLED_LINES) {
            if line.indent.contains('\t') {
                parent_column = None;
                continue;
            }
            let shape = Shape::read(line.content);
            let column = line.indent.chars().count();
            if let Some(parent_column) = parent_column
                && let Some(step) = column.checked_sub(parent_column)
                && step <= MAX_STEP
            {
                if shape.dashes.is_empty() {
                    key_steps[step] += 1;
                } else {
                    list_steps[step] += 1;
                }
            }
            let is_parent = shape.key.is_some() && shape.form == Form::Absent;
            parent_column = is_parent.then_some(column + shape.body);
        }

        let step = commonest(&key_steps, &[2, 4, 3, 1, 5, 6, 7, 8]);
        let list_step = commonest(&list_steps, &[0, step, 2, 4, 3, 1]);
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self {
            step,
            list_step,
            newline,
        }
    }
}

/// The one of `widths` with the highest count. In a tie the earlier wins, so the most conventional comes first.
fn commonest(counts: &StepCounts, widths: &[usize]) -> usize {
    let mut best = widths[0];
    for &width in widths {
        if counts[width] > counts[best] {
            best = width;
        }
    }
    best
}
