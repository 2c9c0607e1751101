//! Picks the lines of a text on which the cause of an error may be, and the columns that each may belong in.

use manifix_check::{Cause, Finding};
use manifix_yaml::outline::{Form, Line, Shape};

/// The most lines of one document that candidates are made for in one step.
const MAX_SUSPECTS: usize = 32;
/// How many of the lines just above an error, and of the entries before it, are suspects.
const NEIGHBORS: usize = 3;
/// The farthest that a line or a width is shifted in order to line it up.
pub(super) const MAX_SHIFT: usize = 12;

/// Indexes of lines.
pub(super) struct Suspects {
    /// The likeliest first.
    pub(super) lines: Vec<usize>,
    /// Those that the errors are on, and the lines and keys just above them.
    pub(super) faulty: Vec<usize>,
}

pub(super) fn line_at(lines: &[Line], offset: usize) -> usize {
    let index = lines.partition_point(|line| line.end <= offset);
    index.min(lines.len().saturating_sub(1))
}

pub(super) fn of_findings(lines: &[Line], findings: &[Finding]) -> Suspects {
    let mut faulty = Vec::new();
    let mut rankings = Vec::new();
    for finding in findings {
        let at = line_at(lines, finding.span.start);
        faulty.extend([at, at.saturating_sub(1)]);
        faulty.extend(ancestors(lines, at).take(2));

        let mut ranking = vec![at];
        if let Cause::MissingField { path, .. } = &finding.cause {
            ranking.extend(lines_with_key(lines, at, path.rsplit('.').next().unwrap_or_default()));
        }
        ranking.extend(finding.labels.iter().map(|label| line_at(lines, label.span.start)));
        ranking.extend(up_to(lines, at));
        let is_syntax_error = matches!(finding.cause, Cause::Syntax);
        for distance in 1..MAX_SUSPECTS {
            // Nothing that comes after a syntax error can be its cause.
            ranking.extend(Some(at + distance).filter(|&later| later < lines.len() && !is_syntax_error));
            ranking.extend(at.checked_sub(distance));
        }
        rankings.push(ranking);
    }

    let mut suspects = Vec::new();
    for rank in 0..rankings.iter().map(Vec::len).max().unwrap_or_default() {
        for &index in rankings.iter().filter_map(|ranking| ranking.get(rank)) {
            if suspects.len() < MAX_SUSPECTS && !suspects.contains(&index) {
                suspects.push(index);
            }
        }
    }
    Suspects {
        lines: suspects,
        faulty,
    }
}

/// The line at `at`, and those above it that decide where it may stand. Some may come twice.
pub(super) fn up_to(lines: &[Line], at: usize) -> Vec<usize> {
    let mut suspects = vec![at];
    let Some(previous) = data_lines_above(lines, at).next() else {
        return suspects;
    };
    suspects.push(previous);
    // The blocks that are open, with the first line of each, which sets its column.
    for ancestor in ancestors(lines, previous) {
        suspects.push(ancestor);
        suspects.extend((ancestor + 1..at).find(|&index| lines[index].has_data()));
    }
    suspects.extend(data_lines_above(lines, at).take(NEIGHBORS));
    let indent = lines[at].indent.len();
    let in_same_block = data_lines_above(lines, at).take_while(|&index| lines[index].indent.len() >= indent);
    let siblings = in_same_block.filter(|&index| lines[index].indent.len() == indent);
    suspects.extend(siblings.take(2 * NEIGHBORS));
    suspects
}

fn data_lines_above<'a>(lines: &'a [Line], at: usize) -> impl Iterator<Item = usize> + 'a {
    (0..at).rev().filter(|&index| lines[index].has_data())
}

/// The lines that the one at `at` is inside of, from the innermost outwards.
pub(super) fn ancestors<'a>(lines: &'a [Line], at: usize) -> impl Iterator<Item = usize> + 'a {
    let parent = |&index: &usize| parent_at(lines, index, lines[index].indent.len());
    std::iter::successors(Some(at), parent).skip(1)
}

/// The line that the one at `at` would be inside of, if it had this indentation.
fn parent_at(lines: &[Line], at: usize, indent: usize) -> Option<usize> {
    let is_item = lines[at].content.starts_with('-');
    data_lines_above(lines, at).find(|&index| {
        let line = lines[index];
        let may_hold_list = is_item && line.indent.len() == indent && !line.content.starts_with('-');
        line.indent.len() < indent || may_hold_list
    })
}

/// The key that the line at `at` would belong to, if it had this indentation.
pub(super) fn parent_key(lines: &[Line], at: usize, indent: usize) -> Option<String> {
    let parent = parent_at(lines, at, indent)?;
    let is_item = lines[at].content.starts_with('-');
    std::iter::once(parent)
        .chain(ancestors(lines, parent))
        .find_map(|index| {
            let line = lines[index];
            let shape = Shape::read(line.content);
            // The key after a dash is a sibling of the item's other keys.
            let is_sibling =
                !shape.dashes.is_empty() && line.indent.len() + shape.body >= indent + usize::from(is_item);
            let is_parent = !is_sibling && (index == parent || shape.form == Form::Absent);
            shape
                .key
                .filter(|_| is_parent)
                .map(|key| key.of(line.content).to_owned())
        })
}

pub(super) fn key_of<'a>(line: Line<'a>) -> Option<&'a str> {
    Shape::read(line.content).key.map(|key| key.of(line.content))
}

/// The few lines nearest to `at` that have this key.
fn lines_with_key(lines: &[Line], at: usize, key: &str) -> Vec<usize> {
    let mut found: Vec<usize> = (0..lines.len())
        .filter(|&index| key_of(lines[index]) == Some(key))
        .collect();
    found.sort_by_key(|&index| (index < at, index.abs_diff(at)));
    found.truncate(NEIGHBORS);
    found
}

/// By how many columns the line at `at` may be off: one step, or as far as lines it up with the lines around it.
pub(super) fn shifts(lines: &[Line], at: usize) -> Vec<isize> {
    let indent = lines[at].indent.len();
    let mut columns = vec![indent + 2, indent.saturating_sub(2)];
    if indent % 2 == 1 {
        columns.extend([indent - 1, indent + 1]);
    }
    if let Some(previous) = data_lines_above(lines, at).next() {
        let shape = Shape::read(lines[previous].content);
        let key_column = lines[previous].indent.len() + shape.body;
        columns.extend([lines[previous].indent.len(), key_column]);
        if matches!(shape.form, Form::Absent | Form::BlockScalar) {
            columns.push(key_column + 2);
        }
        let open_blocks = ancestors(lines, previous).map(|index| lines[index].indent.len());
        columns.extend(open_blocks.filter(|column| column.abs_diff(indent) <= 4));
    }
    let next = lines[at + 1..].iter().find(|line| line.has_data());
    columns.extend(next.map(|next| next.indent.len()));

    columns.retain(|&column| column != indent && column.abs_diff(indent) <= MAX_SHIFT);
    columns.sort();
    columns.dedup();
    columns
        .into_iter()
        .map(|column| column as isize - indent as isize)
        .collect()
}
