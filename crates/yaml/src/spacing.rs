//! A file's own way of indenting and ending lines, which every edit follows.

use crate::outline::{self, Form, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// How much deeper a key is than its parent.
    pub step: usize,
    /// How much deeper a dash is than its list's key.
    pub list_step: usize,
    pub newline: &'static str,
}

impl Spacing {
    pub fn of(text: &str) -> Self {
        const WIDEST: usize = 8;
        const SAMPLED_LINES: usize = 400;
        let (mut steps, mut list_steps) = ([0; WIDEST + 1], [0; WIDEST + 1]);
        let mut open_key = None;
        for line in outline::lines(text).filter(|line| line.has_data()).take(SAMPLED_LINES) {
            let shape = Shape::read(line.content);
            let column = (!line.indent.contains('\t')).then(|| line.indent.chars().count());
            let votes = if shape.dashes.is_empty() {
                &mut steps
            } else {
                &mut list_steps
            };
            if let Some(count) = column
                .zip(open_key)
                .and_then(|(child, key)| votes.get_mut(child.checked_sub(key)?))
            {
                *count += 1;
            }
            open_key = column
                .filter(|_| shape.key.is_some() && shape.form == Form::Absent)
                .map(|at| at + shape.body);
        }
        // Of equals the last wins, so the conventional width comes last.
        let step = [8, 7, 6, 5, 1, 3, 4, 2]
            .into_iter()
            .max_by_key(|&width| steps[width])
            .unwrap_or(2);
        let list_step = [1, 3, 4, 2, step, 0]
            .into_iter()
            .max_by_key(|&width| list_steps[width])
            .unwrap_or(0);
        Self {
            step,
            list_step,
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
        }
    }
}
