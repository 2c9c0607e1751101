//! The parts of an object that the server decodes, and then throws away before it validates the rest.

use manifix_diagnostic::{RuleCode, Span};
use manifix_yaml::Node;

use crate::{Context, Finding};

impl Context<'_> {
    /// Notes that the server throws `node` away, so that nothing in it can be invalid or clash with another value.
    pub(crate) fn discard(&mut self, node: Node) {
        self.discarded.push(node.span().cover(node.primary_span()));
    }

    /// Removes the findings, from the index `first_finding` on, that rest on a discarded part.
    pub(crate) fn forget_discarded(&mut self, first_finding: usize) {
        let mut parts = std::mem::take(&mut self.discarded);
        if parts.is_empty() {
            return;
        }
        parts.sort();
        let mut findings = self.findings.split_off(first_finding);
        findings.retain(|finding| precedes_validation(finding) || !touches_any(finding, &parts));
        self.findings.append(&mut findings);
    }
}

fn precedes_validation(finding: &Finding) -> bool {
    matches!(
        finding.rule.code,
        RuleCode::UnknownField | RuleCode::WrongType | RuleCode::DisabledField
    )
}

/// Whether the finding or one of its labels lies in one of the `parts`, which are sorted and do not nest.
fn touches_any(finding: &Finding, parts: &[Span]) -> bool {
    let is_in_a_part = |span: Span| {
        let earlier_parts = &parts[..parts.partition_point(|part| part.start <= span.start)];
        earlier_parts.last().is_some_and(|part| part.contains(span))
    };
    is_in_a_part(finding.span) || finding.labels.iter().any(|label| is_in_a_part(label.span))
}
