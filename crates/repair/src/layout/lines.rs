//! The lines of a document, with their columns and their readings. A line is known by its index.

use std::cell::OnceCell;
use std::ops::Index;

use manifix_yaml::Spacing;
use manifix_yaml::outline::{self, Form, Line, Shape, is_zero_width};

use super::readings::{self, Reading};

/// The longest document whose layout is searched, which bounds the time of one check. A longer one gets only the
/// fixes that need no search over lines.
const MAX_LINES: usize = 30_000;

/// In a text that parses, bad punctuation causes an error within this many lines. Further from any error, a line is
/// read only as it is written: `a=b` is then meant.
const MAX_LINES_TO_ERROR: usize = 12;

/// It is signed, because a shift may be to the left.
pub(super) type Column = i32;

/// A dash and its space.
pub(super) const DASH_WIDTH: Column = 2;

pub(super) struct Lines<'a> {
    text: &'a str,
    lines: Vec<Line<'a>>,
    indents: Vec<Indent>,
    /// Filled in on first use.
    readings: Vec<OnceCell<Vec<Reading<'a>>>>,
    error_offsets: &'a [usize],
    pub(super) spacing: Spacing,
    /// Whether all lines start in one column, though some key needs children. Their columns then say nothing.
    pub(super) is_flat: bool,
    pub(super) parses: bool,
}

struct Indent {
    width: Column,
    has_tab: bool,
}

impl<'a> Index<usize> for Lines<'a> {
    type Output = Line<'a>;

    fn index(&self, line: usize) -> &Line<'a> {
        &self.lines[line]
    }
}

impl<'a> Lines<'a> {
    /// `None` if the text holds no data, or is too long to search.
    pub(super) fn new(text: &'a str, parses: bool, error_offsets: &'a [usize]) -> Option<Self> {
        let lines: Vec<_> = outline::lines(text).take(MAX_LINES + 1).collect();
        let data_lines: Vec<_> = lines.iter().filter(|line| line.has_data()).collect();
        if data_lines.is_empty() || lines.len() > MAX_LINES {
            return None;
        }
        // A tab among spaces is taken for a tab stop. Among tabs alone it is one level.
        let has_spaces = data_lines.iter().any(|line| line.indent.starts_with(' '));
        let tab_width = if has_spaces { 4 } else { 2 };
        let measure = |line: &Line| Indent {
            width: indent_width(line.indent, tab_width),
            has_tab: line.indent.contains('\t'),
        };
        Some(Self {
            text,
            indents: lines.iter().map(measure).collect(),
            readings: lines.iter().map(|_| OnceCell::new()).collect(),
            error_offsets,
            spacing: Spacing::of(text),
            is_flat: is_flat(&data_lines),
            parses,
            lines,
        })
    }

    pub(super) fn count(&self) -> usize {
        self.lines.len()
    }

    /// How much deeper a key usually is than its parent.
    pub(super) fn step(&self) -> Column {
        self.spacing.step as Column
    }

    /// How much deeper a dash usually is than the key of its list.
    pub(super) fn list_step(&self) -> Column {
        self.spacing.list_step as Column
    }

    pub(super) fn column(&self, line: usize) -> Column {
        self.indents[line].width
    }

    pub(super) fn column_with_tab_width(&self, line: usize, tab_width: Column) -> Column {
        indent_width(self[line].indent, tab_width)
    }

    /// The spaces that the line starts with, which are all that YAML takes for its indentation.
    pub(super) fn leading_spaces(&self, line: usize) -> Column {
        self[line].indent.bytes().take_while(|&byte| byte == b' ').count() as Column
    }

    pub(super) fn has_non_space_indent(&self, line: usize) -> bool {
        self[line].indent.bytes().any(|byte| byte != b' ')
    }

    pub(super) fn has_tab(&self, line: usize) -> bool {
        self.indents[line].has_tab
    }

    /// Whether the line's column says too little to decide where it belongs.
    pub(super) fn has_unreliable_column(&self, line: usize) -> bool {
        self.is_flat || self.has_tab(line)
    }

    pub(super) fn is_blank(&self, line: usize) -> bool {
        self[line].content.is_empty()
    }

    /// The parts of the line as it is written.
    pub(super) fn shape(&self, line: usize) -> Shape {
        Shape::read(self[line].content)
    }

    /// The line's value as it is written.
    pub(super) fn value(&self, line: usize) -> &'a str {
        self.shape(line).value.of(self[line].content)
    }

    /// The column, as it is written, of the key or dash that the line's value belongs to.
    pub(super) fn opener_column(&self, line: usize) -> Column {
        self.column(line) + self.shape(line).owner_column() as Column
    }

    /// Whether the line's spaces alone put it inside the block scalar that starts on `key_line`, and tabs or other
    /// blanks follow them. Those are then part of the scalar.
    pub(super) fn has_blanks_in_scalar(&self, line: usize, key_line: usize) -> bool {
        self.has_non_space_indent(line)
            && !self.has_non_space_indent(key_line)
            && self.leading_spaces(line) > self.opener_column(key_line)
    }

    pub(super) fn next_data_line(&self, after: usize) -> Option<usize> {
        (after + 1..self.count()).find(|&line| self[line].has_data())
    }

    pub(super) fn previous_data_line(&self, before: usize) -> Option<usize> {
        (0..before).rfind(|&line| self[line].has_data())
    }

    /// The ways to read the line. The first is the line as it is written, unless that is no valid YAML.
    pub(super) fn readings(&self, line: usize) -> &[Reading<'a>] {
        self.readings[line].get_or_init(|| {
            let mut readings = readings::of_line(self.text, &self[line], self.parses);
            if self.parses && !self.is_near_error(line) && !self.has_non_space_indent(line) {
                readings.truncate(1);
            }
            readings
        })
    }

    /// The lines on which the checker reports errors.
    pub(super) fn error_lines(&self) -> impl Iterator<Item = usize> {
        self.error_offsets.iter().map(|&offset| {
            let next_line = self.lines.partition_point(|line| line.start <= offset);
            next_line.saturating_sub(1)
        })
    }

    fn is_near_error(&self, line: usize) -> bool {
        let start = self[line.saturating_sub(MAX_LINES_TO_ERROR)].content_span().start;
        let end = match self.lines.get(line + MAX_LINES_TO_ERROR) {
            Some(below) => below.content_span().start,
            None => usize::MAX,
        };
        let first_from_start = self.error_offsets.partition_point(|&offset| offset < start);
        self.error_offsets
            .get(first_from_start)
            .is_some_and(|&offset| offset < end)
    }
}

fn is_flat(data_lines: &[&Line]) -> bool {
    let lacks_children = |[line, next]: &[&Line; 2]| {
        let shape = Shape::read(line.content);
        let opens_block = shape.key.is_some() && matches!(shape.form, Form::Absent | Form::BlockScalar);
        // The items of a list may stand level with its key.
        opens_block && !next.content.starts_with('-')
    };
    let are_all_level = data_lines.iter().all(|line| line.indent == data_lines[0].indent);
    are_all_level && data_lines.array_windows().any(lacks_children)
}

fn indent_width(indent: &str, tab_width: Column) -> Column {
    const FULL_WIDTH_SPACE: char = '\u{3000}';
    let mut column = 0;
    for c in indent.chars() {
        column += match c {
            '\t' => tab_width - column % tab_width,
            FULL_WIDTH_SPACE => 2,
            _ if is_zero_width(c) => 0,
            _ => 1,
        };
    }
    column
}
