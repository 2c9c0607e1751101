//! What a rule knows beyond its node, and where its findings go.

use manifix_diagnostic::Span;
use manifix_schema::{Kind, Object, Schema};
use manifix_yaml::Node;

use crate::wording::{capitalized, subject};
use crate::{Cause, Finding, Stamp};

/// Looking back over no more findings keeps a document with thousands of them from taking quadratic time.
const RECENT: usize = 256;

pub(crate) struct Context<'a> {
    pub(crate) schema: &'a Schema,
    /// The Kubernetes object being checked: the document's root, or an item of a `List`.
    pub(crate) root: Node<'a>,
    /// `None` for a custom kind, and for one without a schema.
    pub(crate) kind: Option<&'a Kind>,
    /// The rule whose hook is running.
    pub(crate) rule: Stamp,
    /// The objects around the node, outermost first. `Node::parent` would lead astray below an alias.
    pub(crate) ancestors: Vec<(Node<'a>, &'a Object)>,
    pub(crate) findings: Vec<Finding<'a>>,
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
        self.ancestors.last().map_or(self.root, |&(node, _)| node)
    }

    /// The Go type of [`Self::owner`].
    pub(crate) fn owner_type(&self) -> &'a str {
        self.ancestors.last().map_or("", |(_, object)| object.name())
    }

    /// The nearest object of this Go type around the node.
    pub(crate) fn enclosing(&self, type_name: &str) -> Option<Node<'a>> {
        self.ancestors.iter().rev().find(|(_, object)| object.name() == type_name).map(|&(node, _)| node)
    }

    /// Whether no error has been found at or in `node` so far. What is unsound is no ground for another finding.
    pub(crate) fn is_sound(&self, node: Node) -> bool {
        let span = node.span().cover(node.headline());
        !self.recent_errors().any(|error| span.contains(error))
    }

    /// The error that has been found at just this spot, for a rule that knows more about it.
    pub(crate) fn error_at(&mut self, span: Span) -> Option<&mut Finding<'a>> {
        let mut recent = self.findings.iter_mut().rev().take(RECENT);
        recent.find(|finding| finding.diagnostic.is_error() && finding.diagnostic.span == span)
    }

    fn recent_errors(&self) -> impl Iterator<Item = Span> {
        let recent = self.findings.iter().rev().take(RECENT).map(|finding| &finding.diagnostic);
        recent.filter(|diagnostic| diagnostic.is_error()).map(|diagnostic| diagnostic.span)
    }

    /// A finding of the running rule. `predicate` goes on from the node's name: "must not be negative".
    pub(crate) fn fault(&self, node: Node, predicate: &str) -> Finding<'a> {
        self.rule.finding(node.headline(), format!("{} {predicate}.", capitalized(&subject(node))))
    }

    /// Reports [`Self::fault`].
    pub(crate) fn refuse(&mut self, node: Node, predicate: &str) {
        self.report(self.fault(node, predicate));
    }

    /// Reports a whole sentence under the running rule.
    pub(crate) fn say(&mut self, node: Node, message: impl Into<String>) {
        self.report(self.rule.finding(node.headline(), message));
    }

    /// Keeps the finding, unless the same spot already has an error. One object may lack several fields or break
    /// several CEL rules, though, and a rule may report a missing field again in order to give its values.
    pub(crate) fn report(&mut self, finding: Finding<'a>) {
        if !matches!(finding.cause, Cause::MissingField { .. } | Cause::ValidationRule) {
            if !self.recent_errors().any(|error| error == finding.diagnostic.span) {
                self.findings.push(finding);
            }
            return;
        }
        match self.findings.iter_mut().rev().take(RECENT).find(|known| known.diagnostic == finding.diagnostic) {
            Some(known) => *known = finding,
            None => self.findings.push(finding),
        }
    }
}
