//! What a rule knows beyond its node, and where its findings go.

use manifix_diagnostic::{RuleId, Severity, Span};
use manifix_schema::{Kind, Object, Schema};
use manifix_yaml::Node;

use crate::{Cause, Finding, Violation};

/// Bounds the earlier findings that a new one is compared with, so that thousands of them do not take quadratic time.
/// An error further back is not seen, and its value may get a second finding.
const MAX_LOOKBACK: usize = 256;

/// An object around the node that is being checked.
pub(crate) struct Ancestor<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) ty: &'a Object,
}

/// What every hook is given beside its node.
pub(crate) struct Context<'a> {
    pub(crate) schema: &'a Schema,
    /// The Kubernetes object being checked: the document's root, or an item of a `List`.
    pub(crate) root: Node<'a>,
    /// `None` for a custom kind, and for one without a schema.
    pub(crate) kind: Option<&'a Kind>,
    /// The rule whose hook is running.
    pub(crate) rule: RuleId,
    /// The objects around the node, outermost first. Below an alias, `Node::parent` gives the anchor's instead.
    pub(crate) ancestors: Vec<Ancestor<'a>>,
    pub(crate) findings: Vec<Finding<'a>>,
    /// The parts of the object that the server throws away unvalidated.
    pub(crate) discarded: Vec<Span>,
}

impl<'a> Context<'a> {
    /// Whether the chosen version is 1.`minor` or later.
    pub(crate) fn since(&self, minor: u8) -> bool {
        self.schema.version.minor() >= minor
    }

    /// Such as `Deployment`. Empty unless the kind is built in.
    pub(crate) fn kind_name(&self) -> &'a str {
        self.kind.map_or("", |kind| &kind.name)
    }

    /// The object that has the node in one of its fields.
    pub(crate) fn owner(&self) -> Node<'a> {
        self.ancestors.last().map_or(self.root, |owner| owner.node)
    }

    /// The Go type of [`Self::owner`].
    pub(crate) fn owner_type(&self) -> &'a str {
        self.ancestors.last().map_or("", |owner| owner.ty.name())
    }

    /// The nearest object of this Go type around the node.
    pub(crate) fn enclosing(&self, type_name: &str) -> Option<Node<'a>> {
        let ancestor = self
            .ancestors
            .iter()
            .rfind(|ancestor| ancestor.ty.name() == type_name)?;
        Some(ancestor.node)
    }

    /// Whether no error has been found at or in `node` so far.
    ///
    /// Rules ask this before they draw a conclusion from a value, so that one fault gives one finding.
    pub(crate) fn is_error_free(&self, node: Node) -> bool {
        let span = node.span().cover(node.primary_span());
        !self.recent_errors().any(|error| span.contains(error))
    }

    /// The error that has been found at just this span, for a rule that knows more about it.
    pub(crate) fn error_at(&mut self, span: Span) -> Option<&mut Finding<'a>> {
        let mut recent = self.findings.iter_mut().rev().take(MAX_LOOKBACK);
        recent.find(|finding| finding.is_error() && finding.span == span)
    }

    /// Whether a finding says the same as this one, though of another place.
    pub(crate) fn has_found_alike(&self, finding: &Finding) -> bool {
        let mut recent = self.findings.iter().rev().take(MAX_LOOKBACK);
        recent.any(|known| known.rule.code == finding.rule.code && known.id() == finding.id())
    }

    fn recent_errors(&self) -> impl Iterator<Item = Span> {
        let recent = self.findings.iter().rev().take(MAX_LOOKBACK);
        recent.filter(|finding| finding.is_error()).map(|finding| finding.span)
    }

    /// Reports a violation of the running rule on `node`.
    pub(crate) fn report(&mut self, node: Node<'a>, violation: impl Violation + 'a) {
        self.push(self.finding(node, violation));
    }

    /// A finding of the running rule, to add a label, a fix or a cause to before [`Self::push`].
    pub(crate) fn finding(&self, node: Node<'a>, violation: impl Violation + 'a) -> Finding<'a> {
        Finding::new(self.rule, node, violation)
    }

    /// Keeps the finding, unless the same span already has an error. An error takes the place of a warning there.
    pub(crate) fn push(&mut self, finding: Finding<'a>) {
        // One object may lack several fields, or break several CEL rules.
        let may_share_its_span = matches!(finding.cause, Cause::MissingField { .. } | Cause::ValidationRule);
        if !may_share_its_span {
            if self.recent_errors().any(|error| error == finding.span) {
                return;
            }
            let mut recent = self.findings.iter_mut().rev().take(MAX_LOOKBACK);
            match recent.find(|known| known.span == finding.span && known.rule.severity == Severity::Warning) {
                Some(warning) if finding.is_error() => *warning = finding,
                _ => self.findings.push(finding),
            }
            return;
        }
        // A rule reports a missing field again in order to give the values that would do.
        let mut recent = self.findings.iter_mut().rev().take(MAX_LOOKBACK);
        match recent.find(|known| known.repeats(&finding)) {
            Some(known) => *known = finding,
            None => self.findings.push(finding),
        }
    }
}
