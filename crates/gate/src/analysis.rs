//! All that the conditions know about one text, before or after a patch: its documents, findings and tokens.

use manifix_check::{Cause, Checker, Finding};
use manifix_yaml::{Document, Entry, Node, SyntaxError, Value, split_documents};

use crate::tokens::{self, Token};

type ParsedDocument<'a> = Result<Document<'a>, SyntaxError>;

pub(crate) struct Analysis<'a> {
    documents: &'a [ParsedDocument<'a>],
    findings: Vec<Finding<'a>>,
    pub(crate) tokens: Vec<Token<'a>>,
}

/// Parses `text` for [`Analysis::new`]. The findings borrow the result, so the caller has to own it.
pub(crate) fn parse(text: &str) -> Vec<ParsedDocument<'_>> {
    let spans = split_documents(text).into_iter();
    spans.map(|span| Document::parse(text, span)).collect()
}

impl<'a> Analysis<'a> {
    pub(crate) fn new(checker: &'a Checker, text: &'a str, documents: &'a [ParsedDocument<'a>]) -> Self {
        let mut findings = Vec::new();
        for document in documents {
            findings.extend(checker.check(document));
        }
        Self {
            documents,
            findings,
            tokens: tokens::tokenize(text),
        }
    }

    /// The key that `token` stands under.
    pub(crate) fn parent_of(&self, token: &Token) -> Option<&Token<'a>> {
        token.parent.map(|index| &self.tokens[index])
    }

    /// The indices of the keys that `token` stands under, from the innermost out.
    pub(crate) fn ancestors(&self, token: &Token) -> impl Iterator<Item = usize> {
        std::iter::successors(token.parent, |&index| self.tokens[index].parent)
    }

    /// The roots of the documents that parse.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.documents.iter().flatten().filter_map(Document::root)
    }

    /// The roots, and then the `items` of each.
    pub(crate) fn objects(&self) -> Vec<Node<'a>> {
        let mut objects: Vec<_> = self.roots().collect();
        for list in self.roots().filter_map(|root| root.get("items")) {
            objects.extend(list.items());
        }
        objects
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(|finding| finding.is_error())
    }

    pub(crate) fn unknown_fields(&self) -> impl Iterator<Item = Entry<'a>> {
        self.findings.iter().filter_map(|finding| match finding.cause {
            Cause::UnknownField { entry, .. } => Some(entry),
            _ => None,
        })
    }

    pub(crate) fn parses(&self) -> bool {
        self.documents.iter().all(Result::is_ok)
    }

    /// Whether kubectl would silently drop text after the end of a document's root.
    pub(crate) fn drops_text(&self) -> bool {
        let mut documents = self.documents.iter().flatten();
        documents.any(|document| document.dropped().is_some())
    }

    /// Whether the schema has every field, and a place for every list and map.
    pub(crate) fn has_expected_structure(&self) -> bool {
        self.errors().all(|error| match error.cause {
            Cause::WrongType { node, .. } => is_scalar(node),
            Cause::UnknownField { .. } => false,
            _ => true,
        })
    }

    /// Whether the server can read the text into its types, whatever its rules then say.
    pub(crate) fn decodes(&self) -> bool {
        let stops_decoding =
            |error: &Finding| matches!(error.cause, Cause::UnknownField { .. } | Cause::WrongType { .. });
        self.parses() && !self.errors().any(stops_decoding) && self.count_duplicate_keys() == 0
    }

    pub(crate) fn count_missing_fields(&self) -> usize {
        self.errors()
            .filter(|error| matches!(error.cause, Cause::MissingField { .. }))
            .count()
    }

    pub(crate) fn count_fields_of_other_releases(&self) -> usize {
        self.findings
            .iter()
            .filter(|finding| matches!(finding.cause, Cause::FieldOfOtherRelease { .. }))
            .count()
    }

    pub(crate) fn count_duplicate_keys(&self) -> usize {
        let documents = self.documents.iter().flatten();
        documents.map(|document| document.overwritten().count()).sum()
    }
}

pub(crate) fn is_scalar(node: Node) -> bool {
    !matches!(node.value(), Value::Map | Value::List)
}
