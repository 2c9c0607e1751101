//! Completion: what may be written at the cursor.

mod keys;
mod render;
mod skeleton;
mod template;
mod values;

use manifix_diagnostic::{SourceMap, Span};
use manifix_schema::Type;
use manifix_yaml::{Spacing, emit};

use self::render::Layout;
use self::template::Template;
use super::Assistant;
use super::partial_tree::{NodeRef, PartialTree, Role, Token};
use crate::answer::{Completion, CompletionKind, Completions, Summary};

/// Inserted at the cursor before the text is read, so that even a blank line has a node in the tree.
const CURSOR_MARKER: &str = "x";

impl Assistant<'_> {
    /// `None` where there is nothing to offer.
    pub fn complete(self, text: &str, offset: usize) -> Option<Completions> {
        let (marked_text, source_map) = insert_cursor_marker(text, offset)?;
        let tree = PartialTree::of_document_at(self.schema, &marked_text, offset)?;
        let Token {
            node,
            span: marked_word,
        } = tree.token_at(offset)?;
        let holds_marker = marked_word.end > offset;
        if !holds_marker {
            return None;
        }
        // Until its space is typed, a dash or a colon is part of the word.
        let typed = marked_word.of(&marked_text);
        if typed.starts_with('-') || typed.contains(':') {
            return None;
        }
        let word_start = source_map.nearest_source(marked_word.start).start;
        let word_end = source_map.nearest_source(marked_word.end).start;

        let context = CompletionContext::new(self, text, word_start, node);
        let is_key = node.key().is_some() && marked_word == node.key_or_dash();
        let items = if is_key {
            context.complete_key(node)?
        } else {
            context.complete_value(node)?
        };
        if items.is_empty() {
            return None;
        }
        Some(Completions {
            range: Span::new(word_start, word_end).into(),
            items,
        })
    }
}

/// `text` with [`CURSOR_MARKER`] at `offset`, and the map from there back to `text`.
fn insert_cursor_marker(text: &str, offset: usize) -> Option<(String, SourceMap)> {
    let (before, after) = text.split_at_checked(offset)?;
    let mut source_map = SourceMap::of_copy(Span::new(0, offset));
    source_map.push_generated(CURSOR_MARKER.len(), Span::empty_at(offset));
    source_map.push_copy(Span::new(offset, text.len()));
    Some(([before, CURSOR_MARKER, after].concat(), source_map))
}

/// How the text around the word that is being typed is written. Completions must fit in with it.
#[derive(Clone, Copy)]
struct CompletionContext<'a> {
    assistant: Assistant<'a>,
    layout: Layout,
    is_in_quotes: bool,
    /// Whether a completion may run over several lines, which it may not inside brackets or quotes.
    is_block: bool,
    /// Whether completions start a list item on a line that has no dash yet.
    needs_dash: bool,
}

impl<'a> CompletionContext<'a> {
    fn new(assistant: Assistant<'a>, text: &str, word_start: usize, node: NodeRef) -> Self {
        let line_before_word = text[..word_start].rsplit('\n').next().unwrap_or_default();
        let line_before_word = line_before_word.trim_start_matches('\u{feff}');
        let layout = Layout {
            spacing: Spacing::of(text),
            line_indent: line_before_word.len() - line_before_word.trim_start_matches(' ').len(),
            start_column: line_before_word.len(),
        };
        let is_in_quotes = line_before_word.ends_with(['"', '\'']);
        Self {
            assistant,
            layout,
            is_in_quotes,
            is_block: node.column().is_some() && !is_in_quotes,
            needs_dash: false,
        }
    }

    fn complete_key(self, node: NodeRef) -> Option<Vec<Completion>> {
        let parent = node.parent()?;
        let may_add_lines = self.is_block && node.role() == Role::IncompleteKey;
        match &self.assistant.schema[parent.ty()?] {
            Type::Object(_) if may_add_lines => self.new_entries(parent, Some(node)),
            Type::Object(object) => Some(self.field_names(object, parent, node)),
            Type::List(item_type) if may_add_lines => Some(self.new_items(*item_type)),
            _ => None,
        }
    }

    fn complete_value(self, node: NodeRef) -> Option<Vec<Completion>> {
        let ty = node.ty()?;
        let is_object = self.assistant.schema.object(ty).is_some();
        let parent_resource = node.parent().filter(|parent| parent.is_resource());
        match (node.key(), parent_resource) {
            // The word after the dash of an object is its first key.
            (None, _) if is_object && self.is_block => self.new_entries(node, None),
            (Some("kind"), Some(resource)) => Some(self.kind_names(resource)),
            (Some("apiVersion"), Some(resource)) => Some(self.api_versions(resource)),
            _ => Some(self.allowed_values(ty)),
        }
    }

    /// A completion that is listed as `summary` and inserts `template`.
    fn completion(self, kind: CompletionKind, summary: Summary, template: Template) -> Completion {
        let template = if self.needs_dash {
            Template::List(vec![template])
        } else {
            template
        };
        let rendered = render::render(&template, self.layout);
        Completion {
            label: summary.name,
            kind,
            detail: summary.type_name,
            description: summary.description,
            required: summary.required,
            insert: rendered.plain,
            snippet: rendered.snippet,
        }
    }

    /// `text` as a string in place of the word: with quotes if it needs them and is not already in some.
    fn string_literal(self, text: &str) -> Template {
        if self.is_in_quotes {
            Template::Literal(text.to_owned())
        } else {
            Template::Literal(emit::string(text))
        }
    }
}

/// The summary of a completion that is neither a field nor a kind.
fn plain_summary(label: &str, detail: &str) -> Summary {
    Summary {
        name: label.to_owned(),
        type_name: detail.to_owned(),
        description: None,
        required: false,
        values: Vec::new(),
    }
}
