//! Leads from the text as it is written to the laid-out text, which is the other way round from a source map.

use manifix_diagnostic::{Patch, Span};

/// One edit of the layout.
pub(super) struct Shift {
    pub(super) written: Span,
    pub(super) laid_out: Span,
}

/// In the order of the text.
pub(super) struct Shifts(Vec<Shift>);

impl Shifts {
    pub(super) fn of(patch: &Patch) -> Self {
        let mut shifts = Vec::new();
        let mut removed = 0;
        let mut added = 0;
        for (written, replacement) in patch.edits() {
            let laid_out = Span::new(0, replacement.len()).shifted(written.start - removed + added);
            shifts.push(Shift { written, laid_out });
            removed += written.len();
            added += replacement.len();
        }
        Self(shifts)
    }

    /// The index of the edit that replaces just this span.
    pub(super) fn index_of(&self, written: Span) -> usize {
        self.0.partition_point(|shift| shift.written < written)
    }

    pub(super) fn get(&self, index: usize) -> &Shift {
        &self.0[index]
    }

    /// Where an offset has come to, before anything that is inserted there.
    pub(super) fn laid_out(&self, written: usize) -> usize {
        let earlier = self.0.partition_point(|shift| shift.written.start < written);
        match self.0[..earlier].last() {
            Some(shift) => shift.laid_out.end + written.saturating_sub(shift.written.end),
            None => written,
        }
    }
}
