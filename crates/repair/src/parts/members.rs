//! Divides the text of each collection among its entries or items, so that any of them can be left out.

use manifix_check::{Cause, Finding, list};
use manifix_diagnostic::Span;
use manifix_yaml::{Node, Style, Value};

use crate::assessment::is_header_key;
use crate::splice::Splicer;

/// A map with more entries than this holds a series of like things, as a list does.
const MAX_ENTRIES_OF_OBJECT: usize = 32;
/// An `apiVersion`, a `kind`, and a first entry that shares its line with a dash.
const MAX_PINNED: usize = 3;

/// An entry of a map, an item of a list, or the root.
pub(super) struct Member<'a> {
    /// Its whole lines with their comments or, between brackets, all up to and with the comma after it.
    pub(super) span: Span,
    pub(super) value: Node<'a>,
    /// Those of `value`. Each starts where the last one ends.
    pub(super) members: Vec<Member<'a>>,
    /// The indices of the members without which `value` could not be read.
    pub(super) pinned: Vec<usize>,
    /// Whether there is a fault in it, at any depth.
    pub(super) has_fault: bool,
    /// Whether the server cannot decode it: its key is unknown, or its value has the wrong type.
    pub(super) is_undecodable: bool,
}

impl<'a> Member<'a> {
    pub(super) fn new(splicer: Splicer, span: Span, value: Node<'a>) -> Self {
        let values: Vec<_> = value.written_values().collect();
        let spans = divide(splicer, value, &values, span).unwrap_or_default();
        let mut members = Vec::with_capacity(spans.len());
        let mut pinned = Vec::new();
        for (index, (span, child)) in spans.into_iter().zip(values).enumerate() {
            let follows_dash = index == 0 && value.style() == Style::Block && !splicer.starts_line(value.span().start);
            let is_header = child.key().and_then(Node::as_str).is_some_and(is_header_key);
            if (follows_dash || is_header) && pinned.len() < MAX_PINNED {
                pinned.push(index);
            }
            members.push(Self::new(splicer, span, child));
        }
        Self {
            span,
            value,
            members,
            pinned,
            has_fault: false,
            is_undecodable: false,
        }
    }

    /// Whether its members are like things that do not depend on each other, and not the fields of one object.
    pub(super) fn is_series(&self) -> bool {
        self.value.value() == Value::List || self.members.len() > MAX_ENTRIES_OF_OBJECT
    }

    /// The index of the first member that ends after `offset`.
    pub(super) fn index_at(&self, offset: usize) -> usize {
        self.members.partition_point(|member| member.span.end <= offset)
    }

    /// Marks the members that `finding` is in.
    pub(super) fn mark(&mut self, finding: &Finding) {
        self.has_fault = true;
        self.is_undecodable |= match finding.cause {
            Cause::UnknownField { entry, .. } => entry.value == self.value,
            Cause::WrongType { node, .. } => node == self.value,
            _ => false,
        };
        let index = self.index_at(finding.span.start);
        if let Some(member) = self.members.get_mut(index)
            && member.span.start <= finding.span.start
        {
            member.mark(finding);
        }
    }
}

/// Whether `node` is a whole Kubernetes object or a List, and not just a part of one.
pub(super) fn is_object(node: Node) -> bool {
    node.key().is_none() && (node.entry("metadata").is_some() || list::items_of(node).is_some())
}

/// The span of the member of each of `values`. `None` for a collection that is not written plainly enough.
fn divide(splicer: Splicer, collection: Node, values: &[Node], outer: Span) -> Option<Vec<Span>> {
    let first = collection.span().start;
    let is_flow = collection.style() == Style::Flow;
    let (mut start, column) = match values {
        [] => return None,
        _ if is_flow => (first + "[".len(), 0),
        _ => (splicer.block_start(first).max(outer.start), splicer.column(first)),
    };
    let mut spans = Vec::with_capacity(values.len());
    for (index, &value) in values.iter().enumerate() {
        let end = if !is_flow {
            splicer.block_end(value, column)
        } else if index + 1 < values.len() {
            let after_comma = splicer.text[value.span().end..].trim_ascii_start().strip_prefix(',')?;
            splicer.text.len() - after_comma.len()
        } else {
            value.span().end
        };
        let is_inside = start <= value.key().unwrap_or(value).span().start && start < end && end <= outer.end;
        if !is_inside {
            return None;
        }
        spans.push(Span::new(start, end));
        start = end;
    }
    Some(spans)
}
