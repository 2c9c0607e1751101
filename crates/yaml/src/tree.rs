//! A parsed document, and the handles through which it is read.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use manifix_diagnostic::Span;

/// An index into [`Document::nodes`].
pub(crate) type NodeId = usize;

const ROOT: NodeId = 0;

/// One document, as the data that kubectl would send. Spans count from the start of the whole text.
pub struct Document<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Span,
    /// In the order of the text.
    pub(crate) nodes: Vec<NodeData<'a>>,
    /// The items of every list, and the keys and values of every map in turn.
    pub(crate) children: Vec<NodeId>,
    pub(crate) duplicate_keys: Vec<DuplicateKey>,
    /// In the order of the text.
    pub(crate) aliases: Vec<Alias>,
    pub(crate) dropped: Option<Span>,
}

pub(crate) struct Alias {
    pub(crate) offset: usize,
    /// The anchored node.
    pub(crate) target: NodeId,
}

pub(crate) struct NodeData<'a> {
    pub(crate) content: Content<'a>,
    pub(crate) span: Span,
    pub(crate) style: Style,
    pub(crate) parent: Option<NodeId>,
    pub(crate) key: Option<NodeId>,
}

#[derive(Clone)]
pub(crate) enum Content<'a> {
    Str(Cow<'a, str>),
    OtherScalar(Value<'static>),
    /// Where its items are in [`Document::children`].
    List(Range<usize>),
    /// Where its keys and values are in [`Document::children`].
    Map(Range<usize>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct EntryIds {
    pub(crate) key: NodeId,
    pub(crate) value: NodeId,
}

/// Two entries of one map that have the same key.
#[derive(Debug)]
pub(crate) struct DuplicateKey {
    pub(crate) lost: EntryIds,
    pub(crate) kept: EntryIds,
}

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    /// A collection laid out by indentation, or a scalar under `|` or `>`.
    Block,
    /// A collection in brackets.
    Flow,
    Alias,
}

/// What a node is to kubectl. The children of a collection are read through its [`Node`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    /// Never a whole number that fits `Int`.
    Float(f64),
    Str(&'a str),
    List,
    Map,
}

impl<'a> Document<'a> {
    /// The whole text, of which this document is a part.
    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// `None` for a document that is blank or null.
    pub fn root(&self) -> Option<Node<'_>> {
        if self.nodes.is_empty() {
            return None;
        }
        let root = self.node(ROOT);
        if root.is_null() { None } else { Some(root) }
    }

    /// Each entry that was silently lost to a later one with the same key, and that later one.
    pub fn overwritten(&self) -> impl ExactSizeIterator<Item = (Entry<'_>, Entry<'_>)> {
        self.duplicate_keys
            .iter()
            .map(|duplicate| (self.entry(duplicate.lost), self.entry(duplicate.kept)))
    }

    /// The anchored node of each alias that is written in `span`.
    pub fn targets_of_aliases_in(&self, span: Span) -> impl Iterator<Item = Node<'_>> {
        let count_before = |offset: usize| self.aliases.partition_point(|alias| alias.offset < offset);
        let aliases = &self.aliases[count_before(span.start)..count_before(span.end)];
        aliases.iter().map(|alias| self.node(alias.target))
    }

    /// The first line of whatever follows the root node, which kubectl ignores.
    pub fn dropped(&self) -> Option<Span> {
        self.dropped
    }

    pub(crate) fn node(&self, id: NodeId) -> Node<'_> {
        Node { document: self, id }
    }

    fn entry(&self, ids: EntryIds) -> Entry<'_> {
        Entry {
            key: self.node(ids.key),
            value: self.node(ids.value),
        }
    }
}

/// A value in a document. Aliases and merge keys are already followed.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    id: NodeId,
}

/// A key of a map, and its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry<'a> {
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Entry<'a> {
    /// The key as it reaches the server: `on` is `true`.
    pub fn name(self) -> &'a str {
        self.key.as_str().unwrap_or_default()
    }

    pub fn span(self) -> Span {
        self.key.span().cover(self.value.span())
    }
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData<'a> {
        &self.document.nodes[self.id]
    }

    pub fn document(self) -> &'a Document<'a> {
        self.document
    }

    pub fn value(self) -> Value<'a> {
        match &self.data().content {
            Content::Str(text) => Value::Str(text),
            Content::OtherScalar(value) => *value,
            Content::List(_) => Value::List,
            Content::Map(_) => Value::Map,
        }
    }

    /// Where it is written, without its anchor or tag.
    pub fn span(self) -> Span {
        self.data().span
    }

    /// The text under its span.
    pub fn source(self) -> &'a str {
        self.span().of(self.document.text)
    }

    pub fn style(self) -> Style {
        self.data().style
    }

    /// The collection in which it is written.
    pub fn parent(self) -> Option<Node<'a>> {
        self.data().parent.map(|id| self.document.node(id))
    }

    /// The key under which it is written.
    pub fn key(self) -> Option<Node<'a>> {
        self.data().key.map(|id| self.document.node(id))
    }

    /// What a diagnostic about it underlines: the value itself if it is on one line, or else its key or first line.
    pub fn primary_span(self) -> Span {
        let span = self.span();
        let first_line = self.source().lines().next().unwrap_or_default().trim_ascii_end();
        let is_one_line = first_line.len() == span.len() && !first_line.is_empty() && self.style() != Style::Block;
        match self.key() {
            Some(key) if !is_one_line => key.span(),
            _ => Span::new(span.start, span.start + first_line.len()),
        }
    }

    pub fn is_null(self) -> bool {
        matches!(self.data().content, Content::OtherScalar(Value::Null))
    }

    /// Whether it is null, or a string or collection with nothing in it.
    pub fn is_empty(self) -> bool {
        match &self.data().content {
            Content::Str(text) => text.is_empty(),
            Content::OtherScalar(value) => *value == Value::Null,
            Content::List(children) | Content::Map(children) => children.is_empty(),
        }
    }

    pub fn as_str(self) -> Option<&'a str> {
        match &self.data().content {
            Content::Str(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<i64> {
        match self.value() {
            Value::Int(number) => Some(number),
            _ => None,
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        match self.value() {
            Value::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    /// The items of a list. Any other node has none.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        let range = match &self.data().content {
            Content::List(range) => range.clone(),
            _ => 0..0,
        };
        let items = &self.document.children[range];
        items.iter().map(move |&id| self.document.node(id))
    }

    /// The entries of a map, with each key once. Any other node has none.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = Entry<'a>> + ExactSizeIterator + Clone {
        let range = match &self.data().content {
            Content::Map(range) => range.clone(),
            _ => 0..0,
        };
        let (pairs, _) = self.document.children[range].as_chunks();
        pairs.iter().map(move |&[key, value]| Entry {
            key: self.document.node(key),
            value: self.document.node(value),
        })
    }

    /// The items of a list, or the values of a map as they are written: with those of duplicate keys and of `<<`, and
    /// without what that merges. An alias has none. It takes a pass over all that is inside the node.
    pub fn written_values(self) -> impl Iterator<Item = Node<'a>> {
        let later_nodes = (self.id + 1..self.document.nodes.len()).map(move |id| self.document.node(id));
        let descendants = later_nodes.take_while(move |node| node.data().parent >= Some(self.id));
        let is_list = self.value() == Value::List;
        descendants.filter(move |node| node.data().parent == Some(self.id) && (is_list || node.data().key.is_some()))
    }

    /// The entry with this key, even if its value is null.
    pub fn entry(self, name: &str) -> Option<Entry<'a>> {
        // Rules spend much of their time here, and a build for size does not inline the iterator of `entries`.
        let Document { nodes, children, .. } = self.document;
        let Content::Map(range) = &nodes[self.id].content else {
            return None;
        };
        let mut index = range.start;
        while index < range.end {
            if let Content::Str(key) = &nodes[children[index]].content
                && key.len() == name.len()
                && key == name
            {
                return Some(self.document.entry(EntryIds {
                    key: children[index],
                    value: children[index + 1],
                }));
            }
            index += 2;
        }
        None
    }

    /// The value under a key. A null value counts as absent, as it does for the server.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        let value = self.entry(name)?.value;
        if value.is_null() { None } else { Some(value) }
    }

    /// The value under keys joined by dots, such as `spec.template.spec`.
    pub fn at(self, path: &str) -> Option<Node<'a>> {
        // Paths are so short that `str::split` would take longer to start than this takes to finish.
        let mut node = self;
        let mut start = 0;
        for (offset, &byte) in path.as_bytes().iter().enumerate() {
            if byte == b'.' {
                node = node.get(&path[start..offset])?;
                start = offset + 1;
            }
        }
        node.get(&path[start..])
    }

    pub fn to_json(self) -> serde_json::Value {
        match self.value() {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => flag.into(),
            Value::Int(number) => number.into(),
            Value::Float(number) => number.into(),
            Value::Str(text) => text.into(),
            Value::List => self.items().map(Node::to_json).collect(),
            Value::Map => {
                // `collect` would add a sort to the first download.
                let mut map = serde_json::Map::new();
                for entry in self.entries() {
                    map.insert(entry.name().to_owned(), entry.value.to_json());
                }
                map.into()
            }
        }
    }
}

/// Nodes are equal if they are the same node of the same document, not if they hold equal data.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.document, other.document) && self.id == other.id
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?} at {:?}", self.value(), self.span().range())
    }
}
