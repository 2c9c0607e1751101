//! The mistakes that people make in YAML, as edits to a valid manifest.

use std::ops::Range;

use fastrand::Rng;
use manifix_yaml::outline::Form;
use manifix_yaml::{Value, resolve_plain};

use super::layout::{Layout, Row};

/// How many columns a line is shifted by. Two is the usual width of a level, so it is the most likely.
const SHIFTS: [usize; 5] = [1, 2, 2, 2, 4];
const TAB_WIDTHS: [usize; 3] = [2, 4, 8];

/// One mistake, made at one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Fault {
    LineUnderIndented,
    LineOverIndented,
    BlockUnderIndented,
    BlockOverIndented,
    LostDash,
    StrayDash,
    MovedField,
    LostParent,
    KeyTypo,
    KeyCase,
    LostQuotes,
    Tab,
    LostColon,
    LostSpace,
}

impl Fault {
    /// The edit that makes this mistake at the row `index`, or `None` if it cannot be made there.
    pub(super) fn edit(self, layout: &Layout, index: usize, rng: &mut Rng) -> Option<Edit> {
        let text = layout.text;
        let row = &layout.rows[index];
        match self {
            Self::LineUnderIndented => under_indent(text, row.own_line(), rng),
            Self::LineOverIndented => over_indent(text, row.own_line(), rng),
            Self::BlockUnderIndented => under_indent(text, pick_block(text, row, rng)?, rng),
            Self::BlockOverIndented => over_indent(text, pick_block(text, row, rng)?, rng),
            Self::LostDash => lose_dash(row),
            Self::StrayDash => add_dash(row),
            Self::MovedField => move_field(layout, index, rng),
            Self::LostParent => lose_parent(text, row, rng),
            Self::KeyTypo => mistype_key(row, rng),
            Self::KeyCase => change_case(row),
            Self::LostQuotes => lose_quotes(row),
            Self::Tab => indent_with_tabs(row, rng),
            Self::LostColon => Some(Edit::new(row.range_at(row.shape.key?.end, 1), "")),
            Self::LostSpace => lose_space(row, rng),
        }
    }
}

pub(super) struct Edit {
    pub(super) range: Range<usize>,
    replacement: String,
}

impl Edit {
    fn new(range: Range<usize>, replacement: impl Into<String>) -> Self {
        Self {
            range,
            replacement: replacement.into(),
        }
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let mut edited = text.to_owned();
        edited.replace_range(self.range.clone(), &self.replacement);
        edited
    }
}

/// Takes all indentation away, as pasting from a web page or a chat can.
pub(super) fn flatten(text: &str) -> String {
    outdent(text, usize::MAX)
}

/// A random index below `length`. `Rng::usize` and `Rng::choice` draw other numbers on a 32-bit platform.
pub(super) fn pick_index(rng: &mut Rng, length: usize) -> usize {
    rng.u64(..length as u64) as usize
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[pick_index(rng, choices.len())]
}

fn leading_spaces(text: &str) -> usize {
    text.len() - text.trim_start_matches(' ').len()
}

fn indent(lines: &str, columns: usize) -> String {
    let mut indented = String::new();
    for line in lines.split_inclusive('\n') {
        if line != "\n" {
            indented += &" ".repeat(columns);
        }
        indented += line;
    }
    indented
}

fn outdent(lines: &str, columns: usize) -> String {
    let mut outdented = String::new();
    for line in lines.split_inclusive('\n') {
        outdented += &line[leading_spaces(line).min(columns)..];
    }
    outdented
}

/// The row with what belongs to it, or only what belongs to its key. `None` if that is a single line.
fn pick_block(text: &str, row: &Row, rng: &mut Rng) -> Option<Range<usize>> {
    let block = if rng.bool() { row.block() } else { row.value_lines() };
    let line_count = text[block.clone()].lines().count();
    (line_count > 1).then_some(block)
}

fn under_indent(text: &str, range: Range<usize>, rng: &mut Rng) -> Option<Edit> {
    let lines = &text[range.clone()];
    let columns = pick(rng, &SHIFTS);
    if leading_spaces(lines) < columns {
        return None;
    }
    Some(Edit::new(range, outdent(lines, columns)))
}

fn over_indent(text: &str, range: Range<usize>, rng: &mut Rng) -> Option<Edit> {
    let lines = &text[range.clone()];
    Some(Edit::new(range, indent(lines, pick(rng, &SHIFTS))))
}

fn lose_dash(row: &Row) -> Option<Edit> {
    let dash = *row.shape.dashes.first()?;
    Some(Edit::new(row.range_at(dash, 1), " "))
}

/// The dash takes the place of indentation, so that the key stays in its column.
fn add_dash(row: &Row) -> Option<Edit> {
    if row.has_dash() || row.indent() < 2 {
        return None;
    }
    let key_start = row.line.content_span().start;
    Some(Edit::new(key_start - 2..key_start, "- "))
}

/// Moves an entry up beside its parent, or down into one of its siblings. It is indented to suit its new place.
fn move_field(layout: &Layout, index: usize, rng: &mut Rng) -> Option<Edit> {
    let row = &layout.rows[index];
    let parent = &layout.rows[row.parent?];
    let target = if rng.bool() {
        parent
    } else {
        pick_child_of_sibling(layout, index, rng)?
    };
    if row.has_dash() || target.has_dash() {
        return None;
    }

    let text = layout.text;
    let old = row.block();
    let moved = indent(&outdent(&text[old.clone()], row.indent()), target.indent());
    let new_start = target.line.start;
    if new_start < old.start {
        let passed_over = &text[new_start..old.start];
        Some(Edit::new(new_start..old.end, format!("{moved}{passed_over}")))
    } else {
        let passed_over = &text[old.end..new_start];
        Some(Edit::new(old.start..new_start, format!("{passed_over}{moved}")))
    }
}

fn pick_child_of_sibling<'a>(layout: &'a Layout, index: usize, rng: &mut Rng) -> Option<&'a Row<'a>> {
    let rows = &layout.rows;
    let is_sibling = |other: usize| other != index && rows[other].first_sibling == rows[index].first_sibling;
    let children: Vec<&Row> = rows.iter().filter(|row| row.parent.is_some_and(is_sibling)).collect();
    if children.is_empty() {
        return None;
    }
    Some(pick(rng, &children))
}

/// Deletes a key whose value is a map or a list. The value either takes the key's column or stays in its own.
fn lose_parent(text: &str, row: &Row, rng: &mut Rng) -> Option<Edit> {
    let children = &text[row.value_lines()];
    if row.has_dash() || !row.line.content.ends_with(':') || children.is_empty() {
        return None;
    }
    let step = leading_spaces(children).saturating_sub(row.indent());
    let columns = pick(rng, &[step, 0]);
    Some(Edit::new(row.block(), outdent(children, columns)))
}

/// Swaps two letters, drops one or doubles one.
fn mistype_key(row: &Row, rng: &mut Rng) -> Option<Edit> {
    let key = row.shape.key?;
    let mut letters: Vec<char> = key.of(row.line.content).chars().collect();
    if letters.len() < 3 {
        return None;
    }
    let position = 1 + pick_index(rng, letters.len() - 1);
    match rng.u8(..3) {
        0 => letters.swap(position - 1, position),
        1 => _ = letters.remove(position),
        _ => letters.insert(position, letters[position]),
    }
    Some(Edit::new(
        row.range_at(key.start, key.len()),
        String::from_iter(letters),
    ))
}

/// Writes `mountPath` as `mountpath`, and `name` as `Name`.
fn change_case(row: &Row) -> Option<Edit> {
    let key = row.shape.key?;
    let name = key.of(row.line.content);
    let mut changed = name.to_ascii_lowercase();
    if changed == name {
        changed.get_mut(..1)?.make_ascii_uppercase();
    }
    Some(Edit::new(row.range_at(key.start, key.len()), changed))
}

/// Unquotes a string that then reads as a number or a boolean.
fn lose_quotes(row: &Row) -> Option<Edit> {
    if row.shape.form != Form::Quoted {
        return None;
    }
    let value = row.shape.value;
    let unquoted = value.of(row.line.content).trim_matches(['"', '\'']);
    match resolve_plain(unquoted) {
        Value::Int(_) | Value::Float(_) | Value::Bool(_) => {
            Some(Edit::new(row.range_at(value.start, value.len()), unquoted))
        }
        _ => None,
    }
}

fn indent_with_tabs(row: &Row, rng: &mut Rng) -> Option<Edit> {
    let width = pick(rng, &TAB_WIDTHS);
    if row.indent() < width {
        return None;
    }
    let indentation = "\t".repeat(row.indent() / width) + &" ".repeat(row.indent() % width);
    Some(Edit::new(row.line.start..row.line.content_span().start, indentation))
}

/// Deletes the space after a dash or after a key's colon.
fn lose_space(row: &Row, rng: &mut Rng) -> Option<Edit> {
    let indicator = if rng.bool() {
        *row.shape.dashes.first()?
    } else {
        row.shape.key?.end
    };
    let spaces = leading_spaces(&row.line.content[indicator + 1..]);
    if spaces == 0 {
        return None;
    }
    Some(Edit::new(row.range_at(indicator + 1, spaces), ""))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// Asserts which texts `fault` can make of `text` at the row `index`.
    #[track_caller]
    fn assert_damage(fault: Fault, text: &str, index: usize, expected: &[&str]) {
        let layout = Layout::new(text);
        let mut rng = Rng::with_seed(0);
        let mut made = BTreeSet::new();
        for _ in 0..200 {
            if let Some(edit) = fault.edit(&layout, index, &mut rng) {
                made.insert(edit.apply(text));
            }
        }
        assert_eq!(made, expected.iter().map(ToString::to_string).collect());
    }

    #[test]
    fn a_line_shifts_alone_and_a_block_as_a_whole() {
        let text = "a:\n  b:\n    c: 1\n";
        assert_damage(
            Fault::LineUnderIndented,
            text,
            1,
            &["a:\n b:\n    c: 1\n", "a:\nb:\n    c: 1\n"],
        );
        assert_damage(
            Fault::BlockUnderIndented,
            text,
            1,
            &["a:\n b:\n   c: 1\n", "a:\nb:\n  c: 1\n"],
        );
        assert_damage(Fault::BlockUnderIndented, text, 2, &[]);
        let text = "a:\n- b\n";
        assert_damage(
            Fault::LineOverIndented,
            text,
            0,
            &[" a:\n- b\n", "  a:\n- b\n", "    a:\n- b\n"],
        );
        assert_damage(
            Fault::BlockOverIndented,
            text,
            0,
            &[" a:\n - b\n", "  a:\n  - b\n", "    a:\n    - b\n"],
        );
        assert_eq!(flatten("a:\n  - b\n\n    c\n"), "a:\n- b\n\nc\n");
    }

    #[test]
    fn a_field_moves_up_or_down_a_level() {
        let text = "a:\n  b: 1\n  c:\n    d: 2\n";
        let moved = ["b: 1\na:\n  c:\n    d: 2\n", "a:\n  c:\n    b: 1\n    d: 2\n"];
        assert_damage(Fault::MovedField, text, 1, &moved);
        assert_damage(
            Fault::LostParent,
            text,
            2,
            &["a:\n  b: 1\n  d: 2\n", "a:\n  b: 1\n    d: 2\n"],
        );
    }

    #[test]
    fn punctuation_is_lost_or_added() {
        let text = "- a: '1'\n  b: 'x'\n";
        assert_damage(Fault::LostDash, text, 0, &["  a: '1'\n  b: 'x'\n"]);
        assert_damage(Fault::StrayDash, text, 1, &["- a: '1'\n- b: 'x'\n"]);
        assert_damage(Fault::LostQuotes, text, 0, &["- a: 1\n  b: 'x'\n"]);
        assert_damage(Fault::LostQuotes, text, 1, &[]);
        assert_damage(Fault::Tab, text, 1, &["- a: '1'\n\tb: 'x'\n"]);
        assert_damage(Fault::LostColon, text, 1, &["- a: '1'\n  b 'x'\n"]);
        assert_damage(
            Fault::LostSpace,
            text,
            0,
            &["-a: '1'\n  b: 'x'\n", "- a:'1'\n  b: 'x'\n"],
        );
    }

    #[test]
    fn a_key_is_misspelt() {
        assert_damage(
            Fault::KeyTypo,
            "env:",
            0,
            &["nev:", "evn:", "ev:", "en:", "ennv:", "envv:"],
        );
        assert_damage(Fault::KeyCase, "env:", 0, &["Env:"]);
        assert_damage(Fault::KeyCase, "envFrom:", 0, &["envfrom:"]);
    }
}
