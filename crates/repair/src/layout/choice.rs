//! What the search decides about one line.

use super::block::{Block, Opener};
use super::lines::{Column, Lines};
use super::readings::Reading;

/// What is done to a line, besides shifting it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action<'a> {
    /// It stays the entry or item that it is.
    Keep,
    /// It is part of a scalar that began above.
    ContinueScalar,
    AddDash,
    DropDash,
    /// A new key is written above it.
    AddParent {
        name: &'a str,
        column: Column,
    },
    /// It is a needless key, and is removed. Its children take its place.
    DropParent,
    /// It is the first line of a block scalar whose key lacks the `|`.
    AddBar,
    /// It holds no data, and its indentation is rewritten with spaces.
    CleanIndent,
}

#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) line: usize,
    /// `None` for a line of a scalar, a comment or a blank line.
    pub(super) reading: Option<&'a Reading<'a>>,
    pub(super) action: Action<'a>,
    /// By how many columns the line moves to the right.
    pub(super) shift: Column,
    /// Whether it undoes a mistake of its own, and not more of the one on the line above. It then starts a diagnostic.
    pub(super) starts_mistake: bool,
    /// Whether the schema has a place for the line in its block, as opposed to the line merely lining up with it.
    pub(super) belongs: bool,
    /// What opened the block that takes the line.
    pub(super) parent: Opener<'a>,
    /// The depth of that block.
    pub(super) depth: usize,
}

impl<'a> Choice<'a> {
    /// A choice by which `block` takes the line without a shift.
    pub(super) fn new(block: &Block<'a>, line: usize, action: Action<'a>) -> Self {
        Self {
            line,
            reading: None,
            action,
            shift: 0,
            starts_mistake: false,
            belongs: true,
            parent: block.opener,
            depth: block.depth,
        }
    }

    /// Whether it changes the line's indentation or its place in the tree.
    pub(super) fn changes_layout(&self, lines: &Lines) -> bool {
        match self.action {
            Action::Keep => self.shift != 0 || lines.has_non_space_indent(self.line),
            Action::ContinueScalar => self.shift != 0 || self.starts_mistake,
            _ => true,
        }
    }

    pub(super) fn changes_punctuation(&self) -> bool {
        self.reading.is_some_and(|reading| reading.mistake.is_some())
    }

    /// The last line of the line's value, which may be quoted or bracketed over several.
    pub(super) fn last_line(&self) -> usize {
        self.line + self.reading.map_or(0, Reading::further_lines)
    }
}
