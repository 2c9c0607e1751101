//! Reads the top-level keys that mark a Kubernetes object, even where they are misspelt or the text does not parse.

use manifix_yaml::outline::{self, Form, Line, Shape};
use manifix_yaml::{Node, Style, Value};

use crate::spelling::is_within_distance;

#[derive(Default)]
pub(super) struct Header<'a> {
    /// `Some` if the key is there, and empty if its value cannot be read.
    pub(super) api_version: Option<&'a str>,
    /// As for `api_version`.
    pub(super) kind: Option<&'a str>,
    pub(super) has_metadata: bool,
    /// Whether it has a `spec` or, as a List does, `items`.
    pub(super) has_body: bool,
    /// Whether it has a `version`, which other tools use in place of `apiVersion`.
    pub(super) has_version: bool,
}

impl<'a> Header<'a> {
    /// `root` is that of `document`, if it parses.
    pub(super) fn read(document: &'a str, root: Option<Node<'a>>) -> Self {
        let mut header = Self::default();
        if let Some(root) = root
            && (root.value() == Value::Map || root.style() == Style::Flow)
        {
            // A JSON list is data, unless its items are objects that lack their `List`.
            for entry in root.entries().chain(root.items().flat_map(Node::entries)) {
                header.add_entry(entry.name(), entry.value.as_str().unwrap_or_default());
            }
            let is_complete = header.has_metadata && header.kind.is_some();
            if is_complete || root.style() == Style::Flow {
                return header;
            }
        }
        // A damaged text may parse as something else: with line numbers in front, its first key is `1 apiVersion`.
        for line in outermost_lines(document) {
            header.add_line(line.content);
        }
        header
    }

    /// Whether it has more of an object than an `apiVersion` and a `kind`.
    pub(super) fn has_object_shape(&self) -> bool {
        self.has_metadata || self.has_body
    }

    /// Adds whatever looks like an entry. A damaged line may hold several, or have marks in front of its key.
    fn add_line(&mut self, line: &'a str) {
        let words: Vec<&str> = line.split(is_word_break).filter(|word| !word.is_empty()).collect();
        for (index, &word) in words.iter().enumerate() {
            let following = &words[index + 1..];
            let is_before_colon = following.first().is_some_and(|next| next.starts_with([':', '=']));
            let (key, attached_value) = match word.split_once([':', '：', '=']) {
                Some(key_and_value) => key_and_value,
                // The first word of a line may be a key that has lost its colon.
                None if index == 0 || is_before_colon => (word, ""),
                None => continue,
            };
            let value = match attached_value {
                "" => first_value(following),
                _ => attached_value,
            };
            self.add_entry(key, value);
        }
    }

    /// Of two values for one key, the first counts.
    fn add_entry(&mut self, key: &str, value: &'a str) {
        let resembles = |name: &str| is_within_distance(key, name, 2);
        if resembles("apiVersion") || key.ends_with("apiVersion") {
            self.api_version.get_or_insert(value);
        } else if resembles("kind") {
            self.kind.get_or_insert(value);
        }
        self.has_metadata |= resembles("metadata");
        self.has_body |= key == "spec" || key == "items";
        self.has_version |= key == "version";
    }
}

/// White space, and the marks that JSON, a quoted mail or a diff puts around a key.
fn is_word_break(c: char) -> bool {
    c.is_whitespace() || outline::is_zero_width(c) || "\"'\\,{}>+“”".contains(c)
}

/// The first of the `words` after a key that is more than its colon.
fn first_value<'a>(words: &[&'a str]) -> &'a str {
    let value = words.iter().find(|word| !matches!(**word, ":" | "="));
    value.copied().unwrap_or_default()
}

/// The lines that stand under no key. Objects under a key, as in Helm's `extraObjects`, are not the document's own.
fn outermost_lines(document: &str) -> Vec<Line<'_>> {
    let mut outermost = Vec::new();
    let mut parent_column = None;
    for line in outline::lines(document).filter(Line::has_data) {
        let shape = Shape::read(line.content);
        let column = line.indent.chars().count() + shape.body;
        if parent_column.is_some_and(|parent| column > parent) {
            continue;
        }
        parent_column = is_parent(line.content, &shape).then_some(column);
        outermost.push(line);
    }
    outermost
}

/// Whether the deeper lines after this one belong to its key.
fn is_parent(line: &str, shape: &Shape) -> bool {
    let Some(key) = shape.key else { return false };
    // What stands under a key of the header may be there only by wrong indentation.
    if matches!(key.of(line), "apiVersion" | "kind" | "metadata") {
        return false;
    }
    matches!(shape.form, Form::Absent | Form::BlockScalar) || line.ends_with(['{', '['])
}
