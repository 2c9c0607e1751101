//! Shares the faults of a document out among parts.

use manifix_check::{Cause, Finding};
use manifix_diagnostic::{Diagnostic, Span};
use manifix_schema::{Schema, TypeId};

use super::members::{Member, is_object};
use crate::layout::MAX_SCANNED_FIELDS;
use crate::search;

/// Short members in a row make one part, up to this many bytes, so that they share the cost of their surroundings.
const MAX_ROW_BYTES: usize = 256;
/// A row has no more faults than this, since each is checked with all the others.
const MAX_FAULTS_OF_ROW: usize = 8;

/// Something to be repaired.
#[derive(Clone, Copy)]
pub(super) struct Fault<'a> {
    /// In the laid-out text.
    pub(super) span: Span,
    pub(super) kind: FaultKind<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum FaultKind<'a> {
    Finding(&'a Finding<'a>),
    /// A mistake that the layout has undone. Its places are in the text as it is written.
    Layout(&'a Diagnostic),
}

/// A member, or a row of short ones, with the faults that are repaired together.
pub(super) struct Part<'a> {
    pub(super) span: Span,
    /// In the order of the text.
    pub(super) faults: Vec<Fault<'a>>,
    /// The spans of the parts inside it, in order. Their faults are not among its own.
    pub(super) inner: Vec<Span>,
    /// For a row, the collection that it is in.
    member: &'a Member<'a>,
    pub(super) is_row: bool,
}

impl<'a> Part<'a> {
    pub(super) fn of(member: &'a Member<'a>, faults: Vec<Fault<'a>>) -> Self {
        Self {
            span: member.span,
            faults,
            inner: Vec::new(),
            member,
            is_row: false,
        }
    }

    pub(super) fn is_object(&self) -> bool {
        !self.is_row && is_object(self.member.value)
    }

    pub(super) fn has_layout_faults(&self) -> bool {
        let mut faults = self.faults.iter();
        faults.any(|fault| matches!(fault.kind, FaultKind::Layout(_)))
    }

    pub(super) fn has_mistakes(&self) -> bool {
        let mut faults = self.faults.iter();
        faults.any(|fault| matches!(fault.kind, FaultKind::Finding(finding) if search::is_mistake(finding)))
    }

    pub(super) fn has_fault_in_huge_object(&self, schema: &Schema) -> bool {
        let is_huge = |ty: TypeId| {
            schema
                .object(ty)
                .is_some_and(|object| object.fields.len() > MAX_SCANNED_FIELDS)
        };
        self.faults.iter().any(|fault| match fault.kind {
            FaultKind::Finding(finding) => {
                matches!(finding.cause, Cause::UnknownField { parent, .. } if is_huge(parent))
            }
            FaultKind::Layout(_) => false,
        })
    }

    /// Whether a fault at `offset` is this part's to report.
    pub(super) fn owns(&self, offset: usize) -> bool {
        let next_inner = self.inner.get(self.inner.partition_point(|inner| inner.end <= offset));
        self.span.range().contains(&offset) && next_inner.is_none_or(|inner| offset < inner.start)
    }

    /// Hands each fault that lies within one of its members to a new part, and keeps the others.
    pub(super) fn divide(&mut self) -> Vec<Self> {
        let collection = self.member;
        let mut parts: Vec<Self> = Vec::new();
        for fault in std::mem::take(&mut self.faults) {
            let member = collection.members.get(collection.index_at(fault.span.start));
            match (
                member.filter(|member| holds(collection, member, fault)),
                parts.last_mut(),
            ) {
                (None, _) => self.faults.push(fault),
                (Some(member), Some(last)) if last.span == member.span => last.faults.push(fault),
                (Some(member), _) => parts.push(Self::of(member, vec![fault])),
            }
        }
        if collection.is_series() && !self.is_row {
            parts = join_rows(parts, collection);
        }
        self.inner = parts.iter().map(|part| part.span).collect();
        parts
    }
}

/// The fields of one object may be at fault together, as when they lack a parent. So there a member holds only the
/// faults that are inside its value.
fn holds(collection: &Member, member: &Member, fault: Fault) -> bool {
    let is_inside_value = member
        .members
        .first()
        .is_some_and(|first| first.span.start <= fault.span.start);
    member.span.contains(fault.span) && (collection.is_series() || is_inside_value)
}

fn join_rows<'a>(parts: Vec<Part<'a>>, collection: &'a Member<'a>) -> Vec<Part<'a>> {
    let mut rows: Vec<Part> = Vec::new();
    for mut part in parts {
        if let Some(row) = rows.last_mut()
            && row.span.cover(part.span).len() <= MAX_ROW_BYTES
            && row.faults.len() + part.faults.len() <= MAX_FAULTS_OF_ROW
            && !part.is_object()
        {
            row.span = row.span.cover(part.span);
            row.faults.append(&mut part.faults);
            row.member = collection;
            row.is_row = true;
        } else {
            rows.push(part);
        }
    }
    rows
}
