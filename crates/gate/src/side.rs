//! A text on one side of a change: its documents, its findings and its words.

use manifix_check::{Cause, Checker, Finding};
use manifix_yaml::{Document, Node, SyntaxError, Value, split_documents};

use crate::words::{self, Word};

pub(crate) struct Side<'a> {
    pub(crate) documents: &'a [Result<Document<'a>, SyntaxError>],
    pub(crate) findings: Vec<Finding<'a>>,
    pub(crate) words: Vec<Word<'a>>,
}

impl<'a> Side<'a> {
    pub(crate) fn new(checker: &'a Checker, text: &'a str, documents: &'a [Result<Document<'a>, SyntaxError>]) -> Self {
        let findings = documents.iter().flat_map(|document| checker.check(document)).collect();
        Self {
            documents,
            findings,
            words: words::read(text),
        }
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.documents.iter().flatten().filter_map(Document::root)
    }

    /// The roots, and the items of those that are a `List`.
    pub(crate) fn objects(&self) -> Vec<Node<'a>> {
        let items = self.roots().filter_map(|root| root.get("items")).flat_map(Node::items);
        self.roots().chain(items).collect()
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    pub(crate) fn parses(&self) -> bool {
        self.documents.iter().all(Result::is_ok)
    }

    pub(crate) fn has_known_fields(&self) -> bool {
        !self.errors().any(|error| match error.cause {
            Cause::WrongType { node, .. } => !is_scalar(node),
            Cause::UnknownField { .. } => true,
            _ => false,
        })
    }

    /// Whether the server can read it into its types, whatever its rules then say.
    pub(crate) fn decodes(&self) -> bool {
        let is_mistyped = |error: &Finding| matches!(error.cause, Cause::WrongType { .. });
        self.parses() && self.has_known_fields() && !self.errors().any(is_mistyped) && self.duplicate_keys() == 0
    }

    pub(crate) fn missing_fields(&self) -> usize {
        self.errors()
            .filter(|error| matches!(error.cause, Cause::MissingField { .. }))
            .count()
    }

    pub(crate) fn duplicate_keys(&self) -> usize {
        self.documents
            .iter()
            .flatten()
            .map(|document| document.overwritten().count())
            .sum()
    }
}

pub(crate) fn parse(text: &str) -> Vec<Result<Document<'_>, SyntaxError>> {
    split_documents(text)
        .into_iter()
        .map(|span| Document::parse(text, span))
        .collect()
}

pub(crate) fn is_scalar(node: Node) -> bool {
    !matches!(node.value(), Value::Map | Value::List)
}
