//! Builds a document from libyaml's events, following aliases and merge keys as go-yaml does.

use std::borrow::Cow;
use std::collections::HashMap;

use manifix_diagnostic::Span;
use serde::de::IgnoredAny;

use crate::error::rest_of_line;
use crate::libyaml::{Event, Parser};
use crate::scalar::{resolve_plain, resolve_tagged};
use crate::split::is_bad_separator;
use crate::tree::{Content, NodeData, NodeId};
use crate::{Document, MAX_ALIASED_BYTES, MAX_ALIASED_NODES, MAX_DEPTH, Problem, Style, SyntaxError, Value};

impl<'a> Document<'a> {
    /// Parses one of the spans that [`crate::split_documents`] found in `text`.
    pub fn parse(text: &'a str, span: Span) -> Result<Self, SyntaxError> {
        let source = span.of(text);
        if source.starts_with("---") && source.lines().next().is_some_and(is_bad_separator) {
            return Err(Problem::BadSeparator.at(rest_of_line(text, span.start)));
        }
        let document =
            Self { text, span, nodes: Vec::new(), children: Vec::new(), overwritten: Vec::new(), dropped: None };
        let builder = Builder {
            document,
            open: Vec::new(),
            pending: Vec::new(),
            anchors: HashMap::new(),
            aliased: Extent::default(),
        };
        builder.build()
    }
}

/// How much a node stands for once its aliases are followed.
#[derive(Clone, Copy, Default)]
struct Extent {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

const LEAF: Extent = Extent { nodes: 1, bytes: 0, depth: 0 };

struct OpenCollection {
    id: NodeId,
    mapping: bool,
    anchor: Option<String>,
    /// Where its children start in `Builder::pending`.
    first_child: usize,
    extent: Extent,
}

struct Builder<'a> {
    document: Document<'a>,
    open: Vec<OpenCollection>,
    pending: Vec<NodeId>,
    anchors: HashMap<String, (NodeId, Extent)>,
    /// What all aliases so far stand for.
    aliased: Extent,
}

impl<'a> Builder<'a> {
    fn build(mut self) -> Result<Document<'a>, SyntaxError> {
        let (text, offset) = (self.document.text, self.document.span.start);
        let source = self.document.span.of(text);
        let masked = mask_surrogates(source);
        let mut parser = Parser::new(masked.as_deref().unwrap_or(source));
        loop {
            let (event, span) = parser.next().map_err(|failure| {
                let error = SyntaxError::from_libyaml(failure, source);
                error.problem.at(error.span.shifted(offset))
            })?;
            let span = span.shifted(offset);
            match event {
                Event::Scalar { text: read, style, anchor, tag } => {
                    let span = if anchor.is_some() || tag.is_some() { without_properties(text, span) } else { span };
                    let value = match read {
                        _ if masked.is_some() && style == Style::Quoted => {
                            Cow::Owned(serde_json::from_str(span.of(text)).unwrap_or_else(|_| read.into_owned()))
                        }
                        Cow::Borrowed(_) => Cow::Borrowed(span.of(text)),
                        Cow::Owned(value) => Cow::Owned(value),
                    };
                    let content = scalar_content(value, style, tag.as_deref()).map_err(|problem| problem.at(span))?;
                    let id = self.add_node(content, span, style);
                    self.finish_node(id, Extent { bytes: span.len(), ..LEAF }, anchor);
                }
                Event::Alias(name) => self.alias(name, span)?,
                Event::Open { mapping, style, anchor } => self.open_collection(mapping, style, anchor, span)?,
                Event::Close => self.close_collection(span)?,
                Event::DocumentEnd => {
                    self.document.dropped = first_content(&text[..self.document.span.end], span.end);
                    return Ok(self.document);
                }
                Event::Other => {}
            }
        }
    }

    fn add_node(&mut self, content: Content<'a>, span: Span, style: Style) -> NodeId {
        let parent = self.open.last();
        let follows_key = parent.is_some_and(|open| open.mapping && (self.pending.len() - open.first_child) % 2 == 1);
        let key = self.pending.last().copied().filter(|_| follows_key);
        self.document.nodes.push(NodeData { content, span, style, parent: parent.map(|open| open.id), key });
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
        let id = self.add_node(Content::List(0..0), without_properties(self.document.text, span), style);
        self.open.push(OpenCollection { id, mapping, anchor, first_child: self.pending.len(), extent: LEAF });
        Ok(())
    }

    fn close_collection(&mut self, closer: Span) -> Result<(), SyntaxError> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let written = self.pending.split_off(open.first_child);
        let children = if open.mapping { self.settle_entries(&written)?.into_flattened() } else { written.clone() };
        let last_child = written.last().map_or(closer, |&id| self.document.nodes[id].span);
        let range = self.document.children.len()..self.document.children.len() + children.len();
        self.document.children.extend(children);

        let node = &mut self.document.nodes[open.id];
        node.content = if open.mapping { Content::Map(range) } else { Content::List(range) };
        node.span.end = node.span.start.max(if node.style == Style::Flow { closer.end } else { last_child.end });
        self.finish_node(open.id, open.extent, open.anchor);
        Ok(())
    }

    /// Applies merges and duplicates in the order written: the last value of a key wins, even a merged one.
    fn settle_entries(&mut self, written: &[NodeId]) -> Result<Vec<[NodeId; 2]>, SyntaxError> {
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
        let duplicates: Vec<_> = by_name.array_windows().filter(|&&[a, b]| name(a) == name(b)).copied().collect();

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

/// libyaml refuses the surrogate pairs with which JSON escapes emoji, but kubectl gives JSON to a JSON parser.
/// The masked text has the same length, so spans hold, and its strings are then decoded from the original.
fn mask_surrogates(source: &str) -> Option<String> {
    let affected = source.trim_ascii_start().starts_with('{') && (source.contains("\\ud") || source.contains("\\uD"));
    (affected && serde_json::from_str::<IgnoredAny>(source).is_ok())
        .then(|| source.replace("\\ud", "\\u0").replace("\\uD", "\\u0"))
}

fn without_properties(text: &str, span: Span) -> Span {
    let mut rest = span.of(text);
    while rest.starts_with(['&', '!', '#']) {
        let end = if rest.starts_with('#') { rest.find('\n') } else { rest.find(|c: char| c.is_ascii_whitespace()) };
        rest = rest[end.unwrap_or(rest.len())..].trim_ascii_start();
    }
    Span::new(span.end - rest.len(), span.end)
}

fn first_content(text: &str, from: usize) -> Option<Span> {
    let mut offset = from;
    for line in text[from..].split_inclusive('\n') {
        let content = line.trim_ascii_start();
        if !content.is_empty() && !content.starts_with('#') && content.trim_ascii_end() != "..." {
            return Some(rest_of_line(text, offset + line.len() - content.len()));
        }
        offset += line.len();
    }
    None
}
