//! Where the edits of the fixes under review fall, and so which fix a place in the text is due to.

use manifix_diagnostic::{Fix, Span};

/// Where one edit of a fix falls.
pub(crate) struct EditSite {
    pub(crate) span: Span,
    pub(crate) fix_index: usize,
}

pub(crate) struct EditSites {
    /// Sorted, and disjoint.
    sites: Vec<EditSite>,
    pub(crate) fix_count: usize,
}

impl EditSites {
    pub(crate) fn of(fixes: &[&mut Fix]) -> Self {
        let mut sites = Vec::new();
        for (fix_index, fix) in fixes.iter().enumerate() {
            for edit in &fix.edits {
                sites.push(EditSite {
                    span: edit.span,
                    fix_index,
                });
            }
        }
        sites.sort_by_key(|site| site.span);
        Self {
            sites,
            fix_count: fixes.len(),
        }
    }

    /// The index of the fix whose edit is nearest to `span`.
    pub(crate) fn nearest_fix(&self, span: Span) -> Option<usize> {
        let next = self.sites.partition_point(|site| site.span.start <= span.start);
        let previous_and_next = &self.sites[next.saturating_sub(1)..self.sites.len().min(next + 1)];
        let gap =
            |site: &&EditSite| site.span.start.saturating_sub(span.end) + span.start.saturating_sub(site.span.end);
        let exact = previous_and_next.iter().find(|site| site.span == span);
        let nearest = exact.or_else(|| previous_and_next.iter().min_by_key(gap))?;
        Some(nearest.fix_index)
    }

    /// Those that overlap `span`, and the insertions at its ends.
    pub(crate) fn touching(&self, span: Span) -> impl Iterator<Item = &EditSite> {
        let is_before = |site: &EditSite| site.span.start < span.start && site.span.end <= span.start;
        let is_not_after = move |site: &&EditSite| site.span.start < span.end || site.span.end == span.end;
        self.sites[self.sites.partition_point(is_before)..]
            .iter()
            .take_while(is_not_after)
    }
}
