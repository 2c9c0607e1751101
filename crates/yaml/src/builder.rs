//! Builds a document from a parser's events, following aliases and merge keys as go-yaml does.

use std::borrow::Cow;
use std::collections::HashMap;

use manifix_diagnostic::Span;

use crate::error::rest_of_line;
use crate::libyaml::Event;
use crate::scalar::{resolve_plain, resolve_tagged};
use crate::tree::{Content, NodeData, NodeId};
use crate::{Document, MAX_ALIASED_BYTES, MAX_ALIASED_NODES, MAX_DEPTH, Problem, Style, SyntaxError, Value};

/// How much a node stands for once its aliases are followed.
#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

const LEAF: Extent = Extent {
    nodes: 1,
    bytes: 0,
    depth: 0,
};

struct OpenCollection {
    id: NodeId,
    mapping: bool,
    anchor: Option<String>,
    /// Where its children start in `Builder::pending`.
    first_child: usize,
    extent: Extent,
}

pub(crate) struct Builder<'a> {
    pub(crate) document: Document<'a>,
    open: Vec<OpenCollection>,
    pending: Vec<NodeId>,
    anchors: HashMap<String, (NodeId, Extent)>,
    /// What all aliases so far stand for.
    aliased: Extent,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(text: &'a str, span: Span) -> Self {
        // A manifest has a node for every ten bytes or so, and fewer than three on a line. Growing would copy them.
        let lines = || span.of(text).bytes().filter(|&byte| byte == b'\n').count();
        let room = if span.len() < 1 << 16 {
            span.len() / 10
        } else {
            (3 * lines()).min(span.len() / 6)
        };
        let (nodes, children) = (Vec::with_capacity(room), Vec::with_capacity(room));
        let document = Document {
            text,
            span,
            nodes,
            children,
            overwritten: Vec::new(),
            dropped: None,
        };
        Self {
            document,
            open: Vec::new(),
            pending: Vec::new(),
            anchors: HashMap::new(),
            aliased: Extent::default(),
        }
    }

    pub(crate) fn take(&mut self, event: Event<'a>, span: Span) -> Result<(), SyntaxError> {
        match event {
            Event::Scalar {
                text,
                style,
                anchor,
                tag,
            } => {
                let content = scalar_content(text, style, tag.as_deref()).map_err(|problem| problem.at(span))?;
                let id = self.add_node(content, span, style);
                self.finish_node(
                    id,
                    Extent {
                        bytes: span.len(),
                        ..LEAF
                    },
                    anchor,
                );
                Ok(())
            }
            Event::Alias(name) => self.alias(name, span),
            Event::Open { mapping, style, anchor } => self.open_collection(mapping, style, anchor, span),
            Event::Close => self.close_collection(span),
            Event::DocumentEnd | Event::Other => Ok(()),
        }
    }

    fn add_node(&mut self, content: Content<'a>, span: Span, style: Style) -> NodeId {
        let parent = self.open.last();
        let follows_key = parent.is_some_and(|open| open.mapping && (self.pending.len() - open.first_child) % 2 == 1);
        let key = self.pending.last().copied().filter(|_| follows_key);
        self.document.nodes.push(NodeData {
            content,
            span,
            style,
            parent: parent.map(|open| open.id),
            key,
        });
        self.document.nodes.len() - 1
    }

    fn finish_node(&mut self, id: NodeId, extent: Extent, anchor: Option<String>) {
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, (id, extent));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.extent.nodes += extent.nodes;
            parent.extent.bytes += extent.bytes;
            parent.extent.depth = parent.extent.depth.max(extent.depth + 1);
            self.pending.push(id);
        }
    }

    fn alias(&mut self, name: String, span: Span) -> Result<(), SyntaxError> {
        let Some(&(target, extent)) = self.anchors.get(&name) else {
            return Err(Problem::UnknownAlias(name).at(span));
        };
        self.aliased.nodes += extent.nodes;
        self.aliased.bytes += extent.bytes;
        // kubectl refuses a document of some size in which less than a hundredth is written out.
        let written = self.document.nodes.len() + 2;
        let is_excessive = self.aliased.nodes > (99 * written).max(1000);
        if is_excessive || self.aliased.nodes > MAX_ALIASED_NODES || self.aliased.bytes > MAX_ALIASED_BYTES {
            return Err(Problem::TooManyAliases.at(span));
        }
        if self.open.len() + extent.depth > MAX_DEPTH {
            return Err(Problem::TooDeep.at(span));
        }
        let id = self.add_node(self.document.nodes[target].content.clone(), span, Style::Alias);
        self.finish_node(id, extent, None);
        Ok(())
    }

    fn open_collection(
        &mut self,
        mapping: bool,
        style: Style,
        anchor: Option<String>,
        span: Span,
    ) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Problem::TooDeep.at(span));
        }
        let id = self.add_node(Content::List(0..0), span, style);
        self.open.push(OpenCollection {
            id,
            mapping,
            anchor,
            first_child: self.pending.len(),
            extent: LEAF,
        });
        Ok(())
    }

    fn close_collection(&mut self, closer: Span) -> Result<(), SyntaxError> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let written = &self.pending[open.first_child..];
        let last_child = written.last().map_or(closer, |&id| self.document.nodes[id].span);
        let first = self.document.children.len();
        if open.mapping && !self.has_few_distinct_keys(written) {
            let entries = self.settle_entries(written.to_vec())?;
            self.document.children.extend_from_slice(entries.as_flattened());
        } else {
            self.document.children.extend_from_slice(written);
        }
        self.pending.truncate(open.first_child);
        let range = first..self.document.children.len();

        let node = &mut self.document.nodes[open.id];
        node.content = if open.mapping {
            Content::Map(range)
        } else {
            Content::List(range)
        };
        node.span.end = node.span.start.max(if node.style == Style::Flow {
            closer.end
        } else {
            last_child.end
        });
        self.finish_node(open.id, open.extent, open.anchor);
        Ok(())
    }

    /// Most maps need no settling.
    fn has_few_distinct_keys(&self, written: &[NodeId]) -> bool {
        let mut names = [""; 16];
        written.len() <= 2 * names.len()
            && (0..written.len() / 2).all(|nth| {
                names[nth] = self.document.node(written[2 * nth]).as_str().unwrap_or("<<");
                names[nth] != "<<" && !names[..nth].contains(&names[nth])
            })
    }

    /// Applies merges and duplicates in the order written: the last value of a key wins, even a merged one.
    fn settle_entries(&mut self, written: Vec<NodeId>) -> Result<Vec<[NodeId; 2]>, SyntaxError> {
        // Each entry, and whether it was merged in.
        let mut entries = Vec::with_capacity(written.len() / 2);
        for &[key, value] in written.as_chunks().0 {
            if self.document.node(key).source() == "<<" {
                self.merge(value, &mut entries)?;
            } else {
                self.stringify_key(key)?;
                entries.push(([key, value], false));
            }
        }

        let document = &self.document;
        let name = |index: usize| document.node(entries[index].0[0]).as_str();
        let mut by_name: Vec<usize> = (0..entries.len()).collect();
        by_name.sort_by_key(|&index| name(index));
        let duplicates: Vec<_> = by_name
            .array_windows()
            .filter(|&&[a, b]| name(a) == name(b))
            .copied()
            .collect();

        let mut kept: Vec<_> = entries.iter().map(|&(entry, _)| Some(entry)).collect();
        for [earlier, later] in duplicates {
            kept[earlier] = None;
            if let ((lost, false), (winner, false)) = (entries[earlier], entries[later]) {
                self.document.overwritten.push([lost.into(), winner.into()]);
            }
        }
        Ok(kept.into_iter().flatten().collect())
    }

    fn merge(&self, source: NodeId, entries: &mut Vec<([NodeId; 2], bool)>) -> Result<(), SyntaxError> {
        let Document { nodes, children, .. } = &self.document;
        let maps = match &nodes[source].content {
            Content::List(items) if nodes[source].style != Style::Alias => &children[items.clone()],
            _ => std::slice::from_ref(&source),
        };
        for &map in maps.iter().rev() {
            let Content::Map(pairs) = &nodes[map].content else {
                return Err(Problem::BadMerge.at(self.document.node(map).headline()));
            };
            entries.extend(children[pairs.clone()].as_chunks().0.iter().map(|&entry| (entry, true)));
        }
        Ok(())
    }

    fn stringify_key(&mut self, key: NodeId) -> Result<(), SyntaxError> {
        let name = match self.document.node(key).value() {
            Value::Str(_) => return Ok(()),
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => (number as f32).to_string(),
            Value::Null | Value::List | Value::Map => {
                return Err(Problem::BadKey.at(rest_of_line(self.document.text, self.document.nodes[key].span.start)));
            }
        };
        self.document.nodes[key].content = Content::Str(name.into());
        Ok(())
    }
}

fn scalar_content<'a>(text: Cow<'a, str>, style: Style, tag: Option<&str>) -> Result<Content<'a>, Problem> {
    let value = match tag {
        Some(tag) => resolve_tagged(&text, tag).ok_or(Problem::BadTag)?,
        None if style == Style::Plain => resolve_plain(&text),
        None => Value::Str(&text),
    };
    Ok(Content::OtherScalar(match value {
        Value::Null => Value::Null,
        Value::Bool(flag) => Value::Bool(flag),
        Value::Int(number) => Value::Int(number),
        Value::Float(number) if number.is_finite() => Value::Float(number),
        Value::Float(_) => return Err(Problem::NotFinite),
        Value::Str(_) | Value::List | Value::Map => return Ok(Content::Str(text)),
    }))
}
