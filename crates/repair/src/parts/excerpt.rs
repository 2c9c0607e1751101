//! Chooses the text that a part is repaired in: the part, the keys above it, and a bounded amount of what is around.

use manifix_diagnostic::Span;
use manifix_yaml::Node;

use super::members::{Member, is_object};
use super::plan::{FaultKind, Part};

/// Away from the part, a collection of more bytes than this keeps one member, and a scalar is left out.
const MAX_CONTEXT_BYTES: usize = 1024;
/// An anchored node may have aliases of its own. They are followed this far, and a longer chain gets no fixes.
const MAX_ALIAS_CHAIN: usize = 8;

/// The spans of the document that the excerpt for `part` is made of, in order.
pub(super) fn spans(root: &Member, part: &Part) -> Vec<Span> {
    let mut needed = Vec::new();
    for fault in &part.faults {
        if let FaultKind::Finding(finding) = fault.kind {
            needed.extend(finding.labels.iter().map(|label| label.span));
        }
    }
    let mut selection = Selection {
        part,
        needed,
        kept: Vec::new(),
    };
    for _ in 0..MAX_ALIAS_CHAIN {
        selection.needed.sort();
        selection.needed.dedup();
        selection.kept.clear();
        selection.add(root);
        let missing = selection.missing_anchors(root.value);
        if missing.is_empty() {
            break;
        }
        selection.needed.extend(missing);
    }
    selection.kept
}

struct Selection<'a> {
    part: &'a Part<'a>,
    /// What else has to be there: the other end of a fault, such as the first of two equal keys, and anchored nodes.
    /// It is sorted.
    needed: Vec<Span>,
    /// No two touch.
    kept: Vec<Span>,
}

impl Selection<'_> {
    fn add(&mut self, member: &Member) {
        let is_anchored = self.needed.binary_search(&member.value.span()).is_ok();
        let (Some(first), Some(last), false) = (member.members.first(), member.members.last(), is_anchored) else {
            return self.keep(member.span);
        };
        self.keep(Span::new(member.span.start, first.span.start));
        let chosen = self.choose(member);
        let mut is_empty = true;
        for &index in &chosen {
            let child = &member.members[index];
            if member.pinned.contains(&index) || !self.is_burden(child) {
                self.add(child);
                is_empty = false;
            }
        }
        // An empty collection would look as if it were waiting for entries.
        if is_empty {
            self.add(&member.members[chosen[0]]);
        }
        self.keep(Span::new(last.span.end, member.span.end));
    }

    /// The indices of the members of `collection` that bear on the part, in order. There is at least one.
    fn choose(&self, collection: &Member) -> Vec<usize> {
        let own = self.part.span;
        let last = collection.members.len() - 1;
        let index_at = |offset: usize| collection.index_at(offset).min(last);
        let is_above_part = collection.span.contains(own) && collection.span != own;
        let keeps_all = if is_above_part {
            !collection.is_series()
        } else {
            own.contains(collection.span) || collection.span.len() <= MAX_CONTEXT_BYTES
        };
        if keeps_all {
            return (0..=last).collect();
        }

        // Away from the part, these are both the member that is nearest to it.
        let mut from = index_at(own.start);
        let mut to = index_at(own.end - 1);
        // A line may belong to the member before or after it, unless it is plain where a whole object starts and ends.
        let is_among_members = own.contains(collection.members[from].span);
        if is_among_members && (!self.part.is_object() || self.part.has_layout_faults()) {
            from = from.saturating_sub(1);
            to = last.min(to + 1);
        } else if collection.members[to].span.end == own.end && !is_object(collection.members[to].value) {
            // The line after the part keeps its last lines from seeming free to go further out.
            to = last.min(to + 1);
        }
        let mut chosen: Vec<usize> = (from..=to).collect();
        chosen.extend(&collection.pinned);
        chosen.extend(self.needed_in(collection.span).iter().map(|span| index_at(span.start)));
        chosen.sort();
        chosen.dedup();
        chosen
    }

    /// Whether the member would only slow the search down: another part repairs it, or it is a long scalar.
    fn is_burden(&self, member: &Member) -> bool {
        let own = self.part.span;
        let is_own = self.part.owns(member.span.start) || member.span.contains(own);
        if is_own || !self.needed_in(member.span).is_empty() {
            return false;
        }
        // The lines before and after the part limit where its own can go.
        let is_next = member.span.start == own.end && !self.part.is_row;
        let is_previous = member.span.end == own.start && self.part.has_layout_faults();
        if is_next || is_previous {
            return false;
        }
        // What is inside the part or right beside it may be where one of its lines belongs.
        let is_near = member.span.start <= own.end && own.start <= member.span.end;
        let is_long_scalar = member.members.is_empty() && member.span.len() > MAX_CONTEXT_BYTES;
        member.is_undecodable || is_long_scalar || (member.has_fault && !is_near)
    }

    fn needed_in(&self, span: Span) -> &[Span] {
        let count_before = |offset: usize| self.needed.partition_point(|needed| needed.start < offset);
        &self.needed[count_before(span.start)..count_before(span.end)]
    }

    fn keep(&mut self, span: Span) {
        match self.kept.last_mut() {
            Some(last) if last.end == span.start => last.end = span.end,
            _ if span.is_empty() => {}
            _ => self.kept.push(span),
        }
    }

    /// The nodes that the kept aliases stand for, and that are not yet known to be needed.
    fn missing_anchors(&self, root: Node) -> Vec<Span> {
        let mut missing = Vec::new();
        for &span in &self.kept {
            for anchored in root.document().targets_of_aliases_in(span) {
                if self.needed.binary_search(&anchored.span()).is_err() {
                    missing.push(anchored.span());
                }
            }
        }
        missing
    }
}
