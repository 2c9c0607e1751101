//! Picks the suspect lines, on which a mistake may start. Trying every edit on all the others would take most of the
//! search's time.

use super::lines::Lines;

/// The lines this close to a problem are suspect. A mistake shows that soon, unless it is in the key of a long block.
const NEARBY_LINES: usize = 8;
/// At each level above a problem, this many keys or items are suspect too. Earlier ones are taken as they are written.
const MAX_SIBLINGS: usize = 3;
/// Those are looked for this many lines up, which keeps a long document with many problems from taking quadratic time.
const MAX_LOOK_BACK: usize = 400;

/// For each line, whether it may be the cause of what is wrong on one of the `problem_lines`.
pub(super) fn around(lines: &Lines, problem_lines: &[usize]) -> Vec<bool> {
    let mut is_suspect: Vec<_> = (0..lines.count())
        .map(|line| lines.has_non_space_indent(line))
        .collect();
    for &problem in problem_lines {
        let first = problem.saturating_sub(NEARBY_LINES);
        let end = lines.count().min(problem + NEARBY_LINES + 1);
        is_suspect[first..end].fill(true);

        // Walk up through the siblings and ancestors.
        let mut level = lines.column(problem);
        let mut siblings = 0;
        for line in (problem.saturating_sub(MAX_LOOK_BACK)..problem).rev() {
            if lines.column(line) > level || !lines[line].has_data() {
                continue;
            }
            if lines.column(line) < level {
                level = lines.column(line);
                siblings = 0;
            }
            siblings += 1;
            if siblings <= MAX_SIBLINGS {
                is_suspect[line] = true;
            }
        }
    }
    is_suspect
}
