//! The keys at the top of a document that mark a Kubernetes object. They are read so that damage does not hide them.

use manifix_yaml::outline::{self, Form, Line, Shape};
use manifix_yaml::{Document, Style, SyntaxError, Value};

use crate::spelling::typo_distance;

/// Each value is there if its key is, even misspelt. It is empty where it cannot be read.
#[derive(Default)]
pub(super) struct Header<'a> {
    pub(super) api_version: Option<&'a str>,
    pub(super) kind: Option<&'a str>,
    pub(super) has_metadata: bool,
    /// Whether it has a `spec` or, as a List does, `items`.
    pub(super) has_body: bool,
    pub(super) has_version: bool,
}

impl<'a> Header<'a> {
    pub(super) fn read(document: &'a str, parsed: &'a Result<Document, SyntaxError>) -> Self {
        let mut header = Self::default();
        let root = parsed
            .as_ref()
            .ok()
            .and_then(Document::root)
            .filter(|root| root.value() == Value::Map);
        if let Some(root) = root {
            root.entries()
                .for_each(|entry| header.note(entry.name(), entry.value.as_str().unwrap_or_default()));
        }
        // A damaged text may parse as something else: with line numbers in front, its first key is `1 apiVersion`.
        let is_settled =
            (header.has_metadata && header.kind.is_some()) || root.is_some_and(|root| root.style() == Style::Flow);
        if !is_settled {
            outermost_lines(document)
                .iter()
                .for_each(|line| header.read_line(line.content));
        }
        header
    }

    /// A line may hold several keys, or have marks in front of its key.
    fn read_line(&mut self, line: &'a str) {
        let is_gap = |c: char| c.is_whitespace() || "\"'\\,{}>+“”".contains(c) || outline::is_zero_width(c);
        let words: Vec<_> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
        for (index, word) in words.iter().enumerate() {
            let mut later = words[index + 1..].iter().copied();
            let has_colon_apart = later.clone().next().is_some_and(|next| next.starts_with([':', '=']));
            let (key, glued_value) = match word.split_once([':', '：', '=']) {
                Some(parts) => parts,
                None if index == 0 || has_colon_apart => (*word, ""),
                None => continue,
            };
            let next_value = later.find(|next| !matches!(*next, ":" | "=")).unwrap_or_default();
            self.note(
                key,
                if glued_value.is_empty() {
                    next_value
                } else {
                    glued_value
                },
            );
        }
    }

    fn note(&mut self, key: &str, value: &'a str) {
        let is_like = |name: &str| typo_distance(key, name).is_some_and(|distance| distance <= 2);
        if is_like("apiVersion") || key.ends_with("apiVersion") {
            self.api_version.get_or_insert(value);
        } else if is_like("kind") {
            self.kind.get_or_insert(value);
        }
        self.has_metadata |= is_like("metadata");
        self.has_body |= key == "spec" || key == "items";
        self.has_version |= key == "version";
    }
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
        let opens_block = matches!(shape.form, Form::Absent | Form::Bar) || line.content.ends_with(['{', '[']);
        // What stands under a key of the header may have slipped there.
        let is_parent = shape
            .key
            .is_some_and(|key| !matches!(key.of(line.content), "apiVersion" | "kind" | "metadata"));
        parent_column = (is_parent && opens_block).then_some(column);
        outermost.push(line);
    }
    outermost
}
