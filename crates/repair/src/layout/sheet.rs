//! A document as the search sees it: lines, their columns, and the ways to read each.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use manifix_check::spelling;
use manifix_schema::{Field, Object, Schema, Type, TypeId};
use manifix_yaml::Spacing;
use manifix_yaml::outline::{self, Form, Line, Shape, is_zero_width};

use super::damage::{self, Reading};

/// Longer documents get only the fixes that need no search over lines.
const MAX_LINES: usize = 30_000;

/// In a text that parses, a damaged line causes an error within this many lines. Elsewhere `a=b` is meant.
const NEAR_LINES: usize = 12;

/// Signed, because a shift may be to the left.
pub(super) type Column = i32;

/// A dash and its space.
pub(super) const DASH_WIDTH: Column = 2;

pub(super) struct Sheet<'a> {
    pub(super) schema: &'a Schema,
    pub(super) text: &'a str,
    pub(super) lines: Vec<Line<'a>>,
    pub(super) style: Spacing,
    /// Whether all lines start in one column though some key needs children: their columns then say nothing.
    pub(super) is_flat: bool,
    pub(super) parses: bool,
    errors: &'a [usize],
    /// For each line, its column and whether it has a tab.
    starts: Vec<(Column, bool)>,
    readings: Vec<OnceCell<Vec<Reading<'a>>>>,
    root: OnceCell<TypeId>,
    field_types: OnceCell<HashMap<&'a str, Vec<TypeId>>>,
    slips: RefCell<HashMap<(*const Object, &'a str), Slips<'a>>>,
}

/// Fields, each with the distance of a key from its name.
type Slips<'a> = Rc<[(&'a Field, usize)]>;

impl<'a> Sheet<'a> {
    pub(super) fn new(schema: &'a Schema, text: &'a str, parses: bool, errors: &'a [usize]) -> Option<Self> {
        let lines: Vec<_> = outline::lines(text).take(MAX_LINES + 1).collect();
        let data: Vec<_> = lines.iter().filter(|line| line.has_data()).collect();
        let first = data.first().filter(|_| lines.len() <= MAX_LINES)?;
        let lacks_children = |[line, next]: &[&Line; 2]| {
            let shape = Shape::read(line.content);
            shape.key.is_some() && matches!(shape.form, Form::Absent | Form::Bar) && !next.content.starts_with('-')
        };
        let is_flat = data.iter().all(|line| line.indent == first.indent) && data.array_windows().any(lacks_children);
        let tab_width = if data.iter().any(|line| line.indent.starts_with(' ')) {
            4
        } else {
            2
        };
        Some(Self {
            schema,
            text,
            style: Spacing::of(text),
            is_flat,
            parses,
            errors,
            starts: lines
                .iter()
                .map(|line| (width(line.indent, tab_width), line.indent.contains('\t')))
                .collect(),
            readings: lines.iter().map(|_| OnceCell::new()).collect(),
            lines,
            root: OnceCell::new(),
            field_types: OnceCell::new(),
            slips: RefCell::default(),
        })
    }

    pub(super) fn step(&self) -> Column {
        self.style.step as Column
    }

    pub(super) fn column(&self, line: usize) -> Column {
        self.starts[line].0
    }

    pub(super) fn column_with_tabs_of(&self, line: usize, tab_width: Column) -> Column {
        width(self.lines[line].indent, tab_width)
    }

    /// The spaces that it starts with, which are all that YAML takes for its indentation.
    pub(super) fn spaces(&self, line: usize) -> Column {
        self.lines[line].indent.bytes().take_while(|&byte| byte == b' ').count() as Column
    }

    /// Whether its indentation has anything but spaces in it.
    pub(super) fn is_dirty(&self, line: usize) -> bool {
        self.lines[line].indent.bytes().any(|byte| byte != b' ')
    }

    /// The column of the key or dash that the line's value belongs to, as it is written.
    pub(super) fn owner_column(&self, line: usize) -> Column {
        self.column(line) + Shape::read(self.lines[line].content).owner_column() as Column
    }

    /// Whether its spaces alone put it inside the block of text that starts on `key_line`. Any tabs and other blanks
    /// after them are then part of the text.
    pub(super) fn has_own_inner_indent(&self, line: usize, key_line: usize) -> bool {
        self.is_dirty(line) && !self.is_dirty(key_line) && self.spaces(line) > self.owner_column(key_line)
    }

    pub(super) fn has_tab(&self, line: usize) -> bool {
        self.starts[line].1
    }

    /// Whether its column is too weak a witness to decide where it belongs.
    pub(super) fn is_loose(&self, line: usize) -> bool {
        self.is_flat || self.has_tab(line)
    }

    pub(super) fn next_data_line(&self, after: usize) -> Option<usize> {
        (after + 1..self.lines.len()).find(|&line| self.lines[line].has_data())
    }

    pub(super) fn previous_data_line(&self, before: usize) -> Option<usize> {
        (0..before).rfind(|&line| self.lines[line].has_data())
    }

    pub(super) fn readings(&self, line: usize) -> &[Reading<'a>] {
        self.readings[line].get_or_init(|| {
            let mut readings = damage::readings(self.text, &self.lines[line], self.parses);
            if self.parses && !self.is_near_error(line) && !self.is_dirty(line) {
                readings.truncate(1);
            }
            readings
        })
    }

    pub(super) fn error_lines(&self) -> impl Iterator<Item = usize> {
        self.errors
            .iter()
            .map(|&error| self.lines.partition_point(|line| line.start <= error).saturating_sub(1))
    }

    fn is_near_error(&self, line: usize) -> bool {
        let start = self.lines[line.saturating_sub(NEAR_LINES)].content_span().start;
        let end = self
            .lines
            .get(line + NEAR_LINES)
            .map_or(usize::MAX, |line| line.content_span().start);
        self.errors
            .get(self.errors.partition_point(|&error| error < start))
            .is_some_and(|&error| error < end)
    }

    pub(super) fn root(&self) -> TypeId {
        *self
            .root
            .get_or_init(|| super::root::type_of(self, 0..self.lines.len()))
    }

    /// The fields of `object` for which `key` may be a slip. Many states ask the same.
    pub(super) fn slips(&self, object: &'a Object, key: &'a str) -> Slips<'a> {
        let find = || {
            object
                .fields
                .iter()
                .filter_map(|field| Some((field, spelling::typo_distance(key, &field.name)?)))
                .collect()
        };
        self.slips
            .borrow_mut()
            .entry((object, key))
            .or_insert_with(find)
            .clone()
    }

    /// The types that a field of this name has anywhere in the document's kind, the shallowest first.
    pub(super) fn types_of_field(&self, name: &str) -> &[TypeId] {
        self.field_types
            .get_or_init(|| field_types(self.schema, self.root()))
            .get(name)
            .map_or(&[], Vec::as_slice)
    }
}

fn width(indent: &str, tab_width: Column) -> Column {
    indent.chars().fold(0, |column, c| match c {
        '\t' => column + tab_width - column % tab_width,
        '\u{3000}' => column + 2,
        _ => column + Column::from(!is_zero_width(c)),
    })
}

fn field_types(schema: &Schema, root: TypeId) -> HashMap<&str, Vec<TypeId>> {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    let mut seen = vec![false; schema.types.len()];
    let mut queue = VecDeque::from([root]);
    while let Some(ty) = queue.pop_front() {
        if std::mem::replace(&mut seen[ty.index()], true) {
            continue;
        }
        match &schema[ty] {
            Type::List(inner) | Type::Map(inner) | Type::Either(inner, _) => queue.push_back(*inner),
            Type::Object(object) => {
                for field in &object.fields {
                    let types = by_name.entry(field.name.as_str()).or_default();
                    types.extend((!types.contains(&field.ty)).then_some(field.ty));
                    queue.push_back(field.ty);
                }
            }
            _ => {}
        }
    }
    by_name
}
