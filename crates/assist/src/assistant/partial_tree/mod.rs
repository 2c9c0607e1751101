//! The tree of a document that may be half typed, with the schema's type for each node.
//!
//! Unlike parsing, building it never fails: it goes by indentation and brackets, and skips what it cannot place.
//! A node is a whole entry (a key with its value) or a whole item (a dash with its value).

mod block;
mod flow;
mod node_ref;
mod typing;

use manifix_diagnostic::Span;
use manifix_schema::{Kind, Schema, TypeId};
use manifix_yaml::outline::Form;
use manifix_yaml::{MAX_DEPTH, split_documents};

pub(super) use node_ref::NodeRef;

/// An index into [`PartialTree::nodes`].
type NodeId = usize;

const ROOT: NodeId = 0;

pub(super) struct PartialTree<'a> {
    schema: &'a Schema,
    /// The whole text, of which this document is a part.
    text: &'a str,
    /// In the order of the text, so a node is followed by its descendants.
    nodes: Vec<Node<'a>>,
}

/// What a node is to its parent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Root,
    /// An entry of a map.
    Entry,
    /// A word that may become the key of an entry, but has no colon yet.
    IncompleteKey,
    /// An item of a list, with its index.
    Item(usize),
}

/// A key, or a scalar on one line.
pub(super) struct Token<'a> {
    /// The node whose key or value it is.
    pub(super) node: NodeRef<'a>,
    /// Without quotes.
    pub(super) span: Span,
}

/// The accessors of [`NodeRef`] say what the fields mean.
struct Node<'a> {
    role: Role,
    key_or_dash: Span,
    column: Option<usize>,
    value: Span,
    form: Form,
    parent: Option<NodeId>,
    depth: usize,
    children: Vec<NodeId>,
    ty: Option<TypeId>,
    is_resource: bool,
    kind: Option<&'a Kind>,
}

impl Node<'_> {
    /// A node that has no value, parent or type yet.
    fn new(role: Role, key_or_dash: Span, column: Option<usize>) -> Self {
        Self {
            role,
            key_or_dash,
            column,
            value: Span::empty_at(key_or_dash.end),
            form: Form::Absent,
            parent: None,
            depth: 0,
            children: Vec::new(),
            ty: None,
            is_resource: false,
            kind: None,
        }
    }
}

impl<'a> PartialTree<'a> {
    pub(super) fn of_each_document(schema: &'a Schema, text: &'a str) -> Vec<Self> {
        let documents = split_documents(text);
        documents
            .into_iter()
            .map(|document| Self::new(schema, text, document))
            .collect()
    }

    /// The tree of the document that holds `offset`.
    pub(super) fn of_document_at(schema: &'a Schema, text: &'a str, offset: usize) -> Option<Self> {
        if !text.is_char_boundary(offset) {
            return None;
        }
        let cursor = Span::empty_at(offset);
        let document = split_documents(text)
            .into_iter()
            .rfind(|document| document.contains(cursor))?;
        Some(Self::new(schema, text, document))
    }

    fn new(schema: &'a Schema, text: &'a str, document: Span) -> Self {
        let root = Node::new(Role::Root, Span::empty_at(document.start), None);
        let mut tree = Self {
            schema,
            text,
            nodes: vec![root],
        };
        tree.read_block(document);
        tree.assign_types();
        tree
    }

    /// Adds `node` as the last child of `parent`, and gives an item its index.
    ///
    /// Nothing is added past the parser's limit of depth, so that the way to the root is always short.
    fn add_child(&mut self, parent: NodeId, mut node: Node<'a>) -> Option<NodeId> {
        node.parent = Some(parent);
        node.depth = self.nodes[parent].depth + 1;
        if node.depth > MAX_DEPTH {
            return None;
        }
        if let Role::Item(index) = &mut node.role {
            *index = self.nodes[parent].children.len();
        }
        let id = self.nodes.len();
        self.nodes[parent].children.push(id);
        self.nodes.push(node);
        Some(id)
    }

    /// Every node, in the order of the text.
    pub(super) fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeRef<'_>> {
        (0..self.nodes.len()).map(|id| NodeRef::new(self, id))
    }

    /// The token that touches `offset`. Of two that do, the later.
    pub(super) fn token_at(&self, offset: usize) -> Option<Token<'_>> {
        let cursor = Span::empty_at(offset);
        for node in self.nodes().rev() {
            if node.key().is_some() && node.key_or_dash().contains(cursor) {
                return Some(Token {
                    node,
                    span: node.key_or_dash(),
                });
            }
            if let Some(span) = node.scalar_span()
                && span.contains(cursor)
            {
                return Some(Token { node, span });
            }
        }
        None
    }

    /// The node on the line of `offset`. On a line without one, the node that the cursor is indented under.
    pub(super) fn enclosing_node(&self, offset: usize) -> NodeRef<'_> {
        let root = NodeRef::new(self, ROOT);
        let line_start = self.text[..offset].rfind('\n').map_or(0, |line_break| line_break + 1);
        let cursor_column = offset - line_start;

        // A cursor in the indentation, or before a key's quote, counts as on the key.
        let from_next_word = self.text[offset..].trim_start_matches([' ', '\t', '"', '\'']);
        let next_word_start = self.text.len() - from_next_word.len();
        let last_started = self.nodes().rfind(|node| node.key_or_dash().start <= next_word_start);

        for node in last_started.unwrap_or(root).ancestors() {
            let reaches_cursor_line = node.value_span().end >= line_start;
            let may_have_children = node.scalar_span().is_none();
            let is_left_of_cursor = node.column().is_some_and(|column| column < cursor_column);
            if reaches_cursor_line || (may_have_children && is_left_of_cursor) {
                return node;
            }
        }
        root
    }
}
