//! A piece of YAML on its way into a document, in the forms that a block map and a flow map would need.

use manifix_yaml::outline::{self, Form, Shape};
use manifix_yaml::{Spacing, emit};
use serde_json::Value as Json;

/// Among the parents of a fragment, the dash of a new list item.
pub(crate) const NEW_ITEM: &str = "-";

#[derive(Clone, Default)]
pub(crate) struct Fragment {
    /// Indented from the fragment's own margin, without line ends.
    pub(crate) lines: Vec<String>,
    /// The same entries as they would stand between braces. `None` where that would lose a comment or a layout.
    pub(crate) flow: Option<String>,
}

impl Fragment {
    /// A new entry, in the file's style.
    pub(crate) fn entry(key: &str, value: &Json, style: Spacing) -> Self {
        let lines = match value {
            Json::Object(entries) if !entries.is_empty() => under(key, entry_lines(value, style), style.step),
            Json::Array(items) if !items.is_empty() => under(
                key,
                items
                    .iter()
                    .flat_map(|item| as_item(entry_lines(item, style)))
                    .collect(),
                style.list_step,
            ),
            _ => vec![format!("{}: {}", emit::string(key), scalar(value))],
        };
        Self {
            lines,
            flow: Some(format!("{}: {value}", emit::quoted(key))),
        }
    }

    #[must_use]
    pub(crate) fn followed_by(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        Self {
            lines: self.lines,
            flow: self
                .flow
                .zip(other.flow)
                .map(|(first, second)| format!("{first}, {second}")),
        }
    }

    /// These entries as the value of new parents, the outermost first.
    #[must_use]
    pub(crate) fn inside(self, parents: &[&str], style: Spacing) -> Self {
        parents
            .iter()
            .enumerate()
            .rev()
            .fold(self, |Self { lines, flow }, (index, &key)| {
                if key == NEW_ITEM {
                    return Self {
                        lines: as_item(lines).collect(),
                        flow: None,
                    };
                }
                let step = if parents.get(index + 1) == Some(&NEW_ITEM) {
                    style.list_step
                } else {
                    style.step
                };
                Self {
                    lines: under(key, lines, step),
                    flow: flow.map(|flow| format!("{}: {{{flow}}}", emit::quoted(key))),
                }
            })
    }

    pub(crate) fn may_end_in_block_text(&self) -> bool {
        let text = self.lines.join("\n");
        outline::structural_lines(&text)
            .last()
            .is_some_and(|line| Shape::read(line.content).form == Form::Bar)
    }

    pub(crate) fn indented(&self, columns: usize) -> impl Iterator<Item = String> {
        self.lines.iter().map(move |line| indent(line, columns))
    }
}

fn scalar(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), emit::string)
}

fn entry_lines(value: &Json, style: Spacing) -> Vec<String> {
    match value.as_object().filter(|entries| !entries.is_empty()) {
        Some(entries) => entries
            .iter()
            .flat_map(|(key, value)| Fragment::entry(key, value, style).lines)
            .collect(),
        None => vec![scalar(value)],
    }
}

fn indent(line: &str, columns: usize) -> String {
    if line.is_empty() {
        String::new()
    } else {
        " ".repeat(columns) + line
    }
}

fn under(key: &str, lines: Vec<String>, step: usize) -> Vec<String> {
    [format!("{}:", emit::string(key))]
        .into_iter()
        .chain(lines.iter().map(|line| indent(line, step)))
        .collect()
}

fn as_item(lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().enumerate().map(|(index, line)| {
        if index == 0 {
            format!("- {line}")
        } else {
            indent(&line, 2)
        }
    })
}
