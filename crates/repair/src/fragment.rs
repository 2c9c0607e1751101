//! A piece of YAML to be inserted, in both block style and flow style.

use manifix_yaml::outline::{self, Form, Shape};
use manifix_yaml::{Spacing, emit};
use serde_json::Value as Json;

/// In a path of parent keys, this stands for a new list item.
pub(crate) const NEW_ITEM: &str = "-";

#[derive(Clone)]
pub(crate) struct Fragment {
    /// The block style, indented from column 0 and without line ends. It is empty if there is only a flow style.
    pub(crate) lines: Vec<String>,
    /// The same entries as they would stand between braces. `None` where that would lose a comment or a layout.
    pub(crate) flow: Option<String>,
}

impl Fragment {
    /// A new entry, indented as the file is.
    pub(crate) fn entry(key: &str, value: &Json, spacing: Spacing) -> Self {
        let lines = match value {
            Json::Object(entries) if !entries.is_empty() => under_key(key, value_lines(value, spacing), spacing.step),
            Json::Array(items) if !items.is_empty() => {
                let mut lines = Vec::new();
                for item in items {
                    lines.extend(as_item(value_lines(item, spacing)));
                }
                under_key(key, lines, spacing.list_step)
            }
            _ => vec![format!("{}: {}", emit::string(key), inline_value(value))],
        };
        Self {
            lines,
            flow: Some(format!("{}: {value}", emit::quoted(key))),
        }
    }

    #[must_use]
    pub(crate) fn followed_by(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        self.flow = match (self.flow, other.flow) {
            (Some(first), Some(second)) => Some(format!("{first}, {second}")),
            _ => None,
        };
        self
    }

    /// Wraps these entries in new parents, which are listed from the outermost in.
    #[must_use]
    pub(crate) fn inside(mut self, parents: &[&str], spacing: Spacing) -> Self {
        let mut step = spacing.step;
        for &key in parents.iter().rev() {
            if key == NEW_ITEM {
                self.lines = as_item(self.lines);
                self.flow = None;
                step = spacing.list_step;
            } else {
                self.lines = under_key(key, self.lines, step);
                self.flow = self.flow.map(|flow| format!("{}: {{{flow}}}", emit::quoted(key)));
                step = spacing.step;
            }
        }
        self
    }

    pub(crate) fn ends_in_block_scalar(&self) -> bool {
        let text = self.lines.join("\n");
        let last_entry = outline::structural_lines(&text).last();
        last_entry.is_some_and(|line| Shape::read(line.content).form == Form::BlockScalar)
    }

    /// The block style, starting in `column`, with no line end after the last line.
    pub(crate) fn block_text(&self, column: usize, newline: &str) -> String {
        let lines: Vec<_> = self.lines.iter().map(|line| indent(line, column)).collect();
        lines.join(newline)
    }
}

fn inline_value(value: &Json) -> String {
    match value.as_str() {
        Some(text) => emit::string(text),
        None => value.to_string(),
    }
}

/// The entries of a map, or any other value on one line.
fn value_lines(value: &Json, spacing: Spacing) -> Vec<String> {
    let Some(entries) = value.as_object().filter(|entries| !entries.is_empty()) else {
        return vec![inline_value(value)];
    };
    let mut lines = Vec::new();
    for (key, value) in entries {
        lines.extend(Fragment::entry(key, value, spacing).lines);
    }
    lines
}

fn indent(line: &str, columns: usize) -> String {
    if line.is_empty() {
        String::new()
    } else {
        " ".repeat(columns) + line
    }
}

fn under_key(key: &str, children: Vec<String>, step: usize) -> Vec<String> {
    let mut lines = vec![format!("{}:", emit::string(key))];
    for child in children {
        lines.push(indent(&child, step));
    }
    lines
}

fn as_item(mut lines: Vec<String>) -> Vec<String> {
    if let Some((first, rest)) = lines.split_first_mut() {
        first.insert_str(0, "- ");
        for line in rest {
            *line = indent(line, "- ".len());
        }
    }
    lines
}
