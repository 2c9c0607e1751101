//! Builds a document from a parser's events, following aliases and merge keys as go-yaml does.

use std::borrow::Cow;

use manifix_diagnostic::Span;
use rustc_hash::FxHashMap;

use crate::error::rest_of_line;
use crate::event::{CollectionKind, Event, Scalar};
use crate::limits::{
    MAX_ALIASED_BYTES, MAX_ALIASED_NODES, MAX_ALIASED_NODES_PER_WRITTEN_NODE, MAX_DEPTH, MIN_ALIASED_NODES_ALLOWED,
};
use crate::scalar::{resolve_plain, resolve_tagged};
use crate::tree::{Alias, Content, DuplicateKey, EntryIds, NodeData, NodeId};
use crate::{Document, Problem, Style, SyntaxError, Value};

const MERGE_KEY: &str = "<<";

/// The most keys that are searched for a duplicate by comparing every pair, which needs no allocation.
/// The keys of a larger map are sorted instead.
const MAX_KEYS_COMPARED_PAIRWISE: usize = 16;

pub(crate) struct Builder<'a> {
    document: Document<'a>,
    /// The collections that have started and not ended, outermost first.
    open: Vec<OpenCollection>,
    /// The children so far of all open collections. Those of the innermost come last.
    pending_children: Vec<NodeId>,
    anchors: FxHashMap<String, AnchoredNode>,
    /// What all aliases so far stand for.
    aliased: ExpandedSize,
}

struct OpenCollection {
    id: NodeId,
    kind: CollectionKind,
    anchor: Option<String>,
    /// Where its children start in [`Builder::pending_children`].
    first_child: usize,
    size: ExpandedSize,
}

#[derive(Clone, Copy)]
struct AnchoredNode {
    id: NodeId,
    size: ExpandedSize,
}

/// How large a node would be with its aliases written out.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

impl ExpandedSize {
    fn of_one_node(bytes: usize) -> Self {
        Self {
            nodes: 1,
            bytes,
            depth: 0,
        }
    }
}

/// An entry that a map has unless a later one has the same key.
struct CandidateEntry {
    ids: EntryIds,
    /// Whether `<<` brought it in.
    is_merged: bool,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(text: &'a str, span: Span) -> Self {
        let capacity = estimate_node_count(span.of(text));
        let document = Document {
            text,
            span,
            nodes: Vec::with_capacity(capacity),
            children: Vec::with_capacity(capacity),
            duplicate_keys: Vec::new(),
            aliases: Vec::new(),
            dropped: None,
        };
        Self {
            document,
            open: Vec::new(),
            pending_children: Vec::new(),
            anchors: FxHashMap::default(),
            aliased: ExpandedSize::default(),
        }
    }

    pub(crate) fn push(&mut self, event: Event<'a>, span: Span) -> Result<(), SyntaxError> {
        match event {
            Event::Scalar(scalar) => self.add_scalar(scalar, span),
            Event::Alias(name) => self.add_alias(name, span),
            Event::CollectionStart { kind, style, anchor } => self.start_collection(kind, style, anchor, span),
            Event::CollectionEnd => self.end_collection(span),
            Event::DocumentEnd | Event::Ignored => Ok(()),
        }
    }

    pub(crate) fn finish(self) -> Document<'a> {
        self.document
    }

    fn add_scalar(&mut self, scalar: Scalar<'a>, span: Span) -> Result<(), SyntaxError> {
        let content =
            scalar_content(scalar.text, scalar.style, scalar.tag.as_deref()).map_err(|problem| problem.at(span))?;
        let id = self.add_node(content, span, scalar.style);
        self.finish_node(id, ExpandedSize::of_one_node(span.len()), scalar.anchor);
        Ok(())
    }

    /// An alias is a node of its own, which shares the children of the anchored node.
    fn add_alias(&mut self, name: String, span: Span) -> Result<(), SyntaxError> {
        let Some(&target) = self.anchors.get(&name) else {
            return Err(Problem::UnknownAlias(name).at(span));
        };
        self.aliased.nodes += target.size.nodes;
        self.aliased.bytes += target.size.bytes;
        if self.exceeds_alias_limits() {
            return Err(Problem::TooManyAliases.at(span));
        }
        if self.open.len() + target.size.depth > MAX_DEPTH {
            return Err(Problem::TooDeep.at(span));
        }
        self.document.aliases.push(Alias {
            offset: span.start,
            target: target.id,
        });
        let content = self.document.nodes[target.id].content.clone();
        let id = self.add_node(content, span, Style::Alias);
        self.finish_node(id, target.size, None);
        Ok(())
    }

    fn exceeds_alias_limits(&self) -> bool {
        // The document itself and the alias that is being added count as written too.
        let written_nodes = self.document.nodes.len() + 2;
        let allowed_by_kubectl = (MAX_ALIASED_NODES_PER_WRITTEN_NODE * written_nodes).max(MIN_ALIASED_NODES_ALLOWED);
        self.aliased.nodes > allowed_by_kubectl
            || self.aliased.nodes > MAX_ALIASED_NODES
            || self.aliased.bytes > MAX_ALIASED_BYTES
    }

    fn start_collection(
        &mut self,
        kind: CollectionKind,
        style: Style,
        anchor: Option<String>,
        span: Span,
    ) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Problem::TooDeep.at(span));
        }
        // `end_collection` sets the real content and the end of the span.
        let id = self.add_node(Content::List(0..0), span, style);
        self.open.push(OpenCollection {
            id,
            kind,
            anchor,
            first_child: self.pending_children.len(),
            size: ExpandedSize::of_one_node(0),
        });
        Ok(())
    }

    fn end_collection(&mut self, end_event: Span) -> Result<(), SyntaxError> {
        let Some(collection) = self.open.pop() else {
            return Ok(());
        };
        let written = &self.pending_children[collection.first_child..];

        // A flow collection ends with its bracket, and a block collection with its last child.
        let is_flow = self.document.nodes[collection.id].style == Style::Flow;
        let end = match written.last() {
            Some(&last_child) if !is_flow => self.document.nodes[last_child].span.end,
            _ => end_event.end,
        };

        let first_child = self.document.children.len();
        if collection.kind == CollectionKind::List || self.is_simple_map(written) {
            self.document.children.extend_from_slice(written);
        } else {
            let entries = self.expand_merges(written.to_vec())?;
            self.add_last_entry_of_each_key(&entries);
        }
        self.pending_children.truncate(collection.first_child);
        let children = first_child..self.document.children.len();

        let node = &mut self.document.nodes[collection.id];
        node.content = match collection.kind {
            CollectionKind::List => Content::List(children),
            CollectionKind::Map => Content::Map(children),
        };
        node.span.end = end.max(node.span.start);
        self.finish_node(collection.id, collection.size, collection.anchor);
        Ok(())
    }

    fn add_node(&mut self, content: Content<'a>, span: Span, style: Style) -> NodeId {
        let parent = self.open.last().map(|collection| collection.id);
        let key = self.key_awaiting_value();
        self.document.nodes.push(NodeData {
            content,
            span,
            style,
            parent,
            key,
        });
        self.document.nodes.len() - 1
    }

    /// The last child of the innermost open collection, if that is a map and the child is a key.
    fn key_awaiting_value(&self) -> Option<NodeId> {
        let collection = self.open.last()?;
        let child_count = self.pending_children.len() - collection.first_child;
        if collection.kind == CollectionKind::Map && child_count % 2 == 1 {
            self.pending_children.last().copied()
        } else {
            None
        }
    }

    /// Records the anchor of a complete node, and hands the node to its parent.
    fn finish_node(&mut self, id: NodeId, size: ExpandedSize, anchor: Option<String>) {
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, AnchoredNode { id, size });
        }
        if let Some(parent) = self.open.last_mut() {
            parent.size.nodes += size.nodes;
            parent.size.bytes += size.bytes;
            parent.size.depth = parent.size.depth.max(size.depth + 1);
            self.pending_children.push(id);
        }
    }

    /// Whether a map can be stored as written, as most can: it has few keys, all distinct strings, and no merge.
    fn is_simple_map(&self, written: &[NodeId]) -> bool {
        let (pairs, _) = written.as_chunks();
        if pairs.len() > MAX_KEYS_COMPARED_PAIRWISE {
            return false;
        }
        let mut names = [""; MAX_KEYS_COMPARED_PAIRWISE];
        for (index, &[key, _value]) in pairs.iter().enumerate() {
            let Some(name) = self.document.node(key).as_str() else {
                return false;
            };
            if name == MERGE_KEY || names[..index].contains(&name) {
                return false;
            }
            names[index] = name;
        }
        true
    }

    /// The entries of a map in the order written, with each `<<` replaced by what it merges and each key a string.
    fn expand_merges(&mut self, written: Vec<NodeId>) -> Result<Vec<CandidateEntry>, SyntaxError> {
        let (pairs, _) = written.as_chunks();
        let mut entries = Vec::with_capacity(pairs.len());
        for &[key, value] in pairs {
            if self.document.node(key).source() == MERGE_KEY {
                self.merge(value, &mut entries)?;
            } else {
                self.stringify_key(key)?;
                entries.push(CandidateEntry {
                    ids: EntryIds { key, value },
                    is_merged: false,
                });
            }
        }
        Ok(entries)
    }

    /// Adds the entries of `source`, the value of a `<<`, which is a map or a list of maps.
    fn merge(&self, source: NodeId, entries: &mut Vec<CandidateEntry>) -> Result<(), SyntaxError> {
        let Document { nodes, children, .. } = &self.document;
        let maps = match &nodes[source].content {
            Content::List(items) if nodes[source].style != Style::Alias => &children[items.clone()],
            _ => std::slice::from_ref(&source),
        };
        // The first map of a list takes precedence, so its entries must come last.
        for &map in maps.iter().rev() {
            let Content::Map(range) = &nodes[map].content else {
                return Err(Problem::BadMerge.at(self.document.node(map).primary_span()));
            };
            let (pairs, _) = children[range.clone()].as_chunks();
            for &[key, value] in pairs {
                entries.push(CandidateEntry {
                    ids: EntryIds { key, value },
                    is_merged: true,
                });
            }
        }
        Ok(())
    }

    /// Turns a key such as `on` or `0x10` into the string that kubectl sends for it.
    fn stringify_key(&mut self, key: NodeId) -> Result<(), SyntaxError> {
        let name = match self.document.node(key).value() {
            Value::Str(_) => return Ok(()),
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => (number as f32).to_string(),
            Value::Null | Value::List | Value::Map => {
                let start = self.document.nodes[key].span.start;
                return Err(Problem::BadKey.at(rest_of_line(self.document.text, start)));
            }
        };
        self.document.nodes[key].content = Content::Str(name.into());
        Ok(())
    }

    /// Stores the children of a map. Of entries with the same key the last wins, even a merged one.
    fn add_last_entry_of_each_key(&mut self, entries: &[CandidateEntry]) {
        // The sort is stable, so entries with the same key end up side by side, in the order written.
        let mut by_name: Vec<usize> = (0..entries.len()).collect();
        by_name.sort_by_key(|&index| self.key_name(&entries[index]));

        let mut is_overwritten = vec![false; entries.len()];
        for &[earlier_index, later_index] in by_name.array_windows() {
            let earlier = &entries[earlier_index];
            let later = &entries[later_index];
            if self.key_name(earlier) != self.key_name(later) {
                continue;
            }
            is_overwritten[earlier_index] = true;
            // Overriding is what a merge is for, so it is not recorded as a duplicate.
            if !earlier.is_merged && !later.is_merged {
                self.document.duplicate_keys.push(DuplicateKey {
                    lost: earlier.ids,
                    kept: later.ids,
                });
            }
        }

        for (index, entry) in entries.iter().enumerate() {
            if !is_overwritten[index] {
                self.document
                    .children
                    .extend_from_slice(&[entry.ids.key, entry.ids.value]);
            }
        }
    }

    fn key_name(&self, entry: &CandidateEntry) -> Option<&str> {
        self.document.node(entry.ids.key).as_str()
    }
}

/// How many nodes to reserve room for, so that they are seldom copied as their vector grows.
///
/// A manifest has a node for every ten bytes or so, and fewer than three on a line. A large one may be mostly long
/// strings, so there it pays to count the lines.
fn estimate_node_count(source: &str) -> usize {
    const LARGE_DOCUMENT_BYTES: usize = 1 << 16;
    if source.len() < LARGE_DOCUMENT_BYTES {
        return source.len() / 10;
    }
    let lines = source.bytes().filter(|&byte| byte == b'\n').count();
    (3 * lines).min(source.len() / 6)
}

fn scalar_content<'a>(text: Cow<'a, str>, style: Style, tag: Option<&str>) -> Result<Content<'a>, Problem> {
    let value = match tag {
        Some(tag) => resolve_tagged(&text, tag).ok_or(Problem::BadTag)?,
        None if style == Style::Plain => resolve_plain(&text),
        None => Value::Str(&text),
    };
    // Each value is built again so that it does not borrow from `text`.
    match value {
        Value::Null => Ok(Content::OtherScalar(Value::Null)),
        Value::Bool(flag) => Ok(Content::OtherScalar(Value::Bool(flag))),
        Value::Int(number) => Ok(Content::OtherScalar(Value::Int(number))),
        Value::Float(number) if number.is_finite() => Ok(Content::OtherScalar(Value::Float(number))),
        Value::Float(_) => Err(Problem::NotFinite),
        Value::Str(_) | Value::List | Value::Map => Ok(Content::Str(text)),
    }
}
