//! The lines of a valid manifest, and how they nest.

use std::ops::Range;

use manifix_yaml::outline::{self, Line, Shape};

pub(super) struct Layout<'a> {
    pub(super) text: &'a str,
    pub(super) rows: Vec<Row<'a>>,
}

/// A line that holds a key or starts an item.
pub(super) struct Row<'a> {
    pub(super) line: Line<'a>,
    pub(super) shape: Shape,
    /// Where the lines end that belong to its key.
    value_end: usize,
    /// Where the lines end that belong to its dash or, without one, to its key.
    block_end: usize,
    /// The row of the key whose value this row is part of.
    pub(super) parent: Option<usize>,
    /// The first row of the map that this row is in.
    pub(super) first_sibling: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut rows: Vec<Row> = Vec::new();
        for line in outline::structural_lines(text) {
            let shape = Shape::read(line.content);
            let has_dash = !shape.dashes.is_empty();
            if shape.key.is_none() && !has_dash {
                continue;
            }
            let value_end = end_of_block(text, &line, line.indent.len() + shape.body, Owner::Key);
            let block_end = if has_dash {
                end_of_block(text, &line, line.indent.len(), Owner::Dash)
            } else {
                value_end
            };
            let parent = rows.iter().rposition(|row| line.start < row.value_end);
            let first_sibling = match rows.iter().rfind(|row| row.parent == parent) {
                Some(previous) if !has_dash => previous.first_sibling,
                _ => rows.len(),
            };
            rows.push(Row {
                line,
                shape,
                value_end,
                block_end,
                parent,
                first_sibling,
            });
        }
        Self { text, rows }
    }
}

impl Row<'_> {
    pub(super) fn indent(&self) -> usize {
        self.line.indent.len()
    }

    pub(super) fn has_dash(&self) -> bool {
        !self.shape.dashes.is_empty()
    }

    /// The range of the text that `length` bytes take, from `offset` in the line's content.
    pub(super) fn range_at(&self, offset: usize, length: usize) -> Range<usize> {
        let start = self.line.content_span().start + offset;
        start..start + length
    }

    pub(super) fn own_line(&self) -> Range<usize> {
        self.line.start..self.line.end
    }

    /// The lines that belong to its key, without its own.
    pub(super) fn value_lines(&self) -> Range<usize> {
        self.line.end..self.value_end
    }

    /// Its own line and all that belong to it.
    pub(super) fn block(&self) -> Range<usize> {
        self.line.start..self.block_end
    }
}

#[derive(PartialEq)]
enum Owner {
    Key,
    Dash,
}

/// Where the last line ends that belongs to the key or dash in `column` of `first`.
fn end_of_block(text: &str, first: &Line, column: usize, owner: Owner) -> usize {
    let mut end = first.end;
    for line in outline::lines(&text[first.end..]) {
        // A list may stand in the column of its key.
        let is_flush_item = owner == Owner::Key && line.indent.len() == column && line.content.starts_with("- ");
        if line.indent.len() > column || is_flush_item {
            end = first.end + line.end;
        } else if line.has_data() {
            break;
        }
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flush_list_belongs_to_its_key_and_each_item_is_a_map_of_its_own() {
        let text = "a:\n- b: 1\n  c: |\n    d: text\n# note\n- b: 2\ne: 3\n";
        let layout = Layout::new(text);
        let parents: Vec<_> = layout.rows.iter().map(|row| row.parent).collect();
        assert_eq!(parents, [None, Some(0), Some(0), Some(0), None]);
        let first_siblings: Vec<_> = layout.rows.iter().map(|row| row.first_sibling).collect();
        assert_eq!(first_siblings, [0, 1, 1, 3, 0]);
        assert_eq!(&text[layout.rows[1].block()], "- b: 1\n  c: |\n    d: text\n");
        assert!(text[layout.rows[0].block()].ends_with("- b: 2\n"));
    }
}
