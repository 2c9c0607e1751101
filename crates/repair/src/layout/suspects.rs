//! The lines on which a fault may start. Trying every edit on all the others would take most of the search's time.

use super::sheet::Sheet;

/// A fault shows within this many lines of itself, unless it is in a key above with a long block.
const NEAR_LINES: usize = 8;
/// At each level above a symptom, how many keys or items may be to blame.
const SIBLINGS: usize = 3;
/// How far up those are looked for.
const LOOK_BACK: usize = 400;

/// For each line, whether it may be the cause of one of the `symptoms`.
pub(super) fn around(sheet: &Sheet, symptoms: impl Iterator<Item = usize>) -> Vec<bool> {
    let count = sheet.lines.len();
    let mut suspects: Vec<_> = (0..count).map(|line| sheet.is_dirty(line)).collect();
    for symptom in symptoms {
        suspects[symptom.saturating_sub(NEAR_LINES)..count.min(symptom + NEAR_LINES + 1)].fill(true);
        let (mut level, mut seen) = (sheet.column(symptom), 0);
        for line in (symptom.saturating_sub(LOOK_BACK)..symptom).rev() {
            if sheet.column(line) <= level && sheet.lines[line].has_data() {
                seen = if sheet.column(line) == level { seen + 1 } else { 1 };
                level = sheet.column(line);
                suspects[line] |= seen <= SIBLINGS;
            }
        }
    }
    suspects
}
