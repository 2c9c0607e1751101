//! All that the conditions know about one text, before or after a patch: its documents, findings and tokens.

use manifix_check::spelling::is_within_distance;
use manifix_check::{Cause, Checker, Finding, list};
use manifix_diagnostic::Span;
use manifix_yaml::{Document, Entry, Node, SyntaxError, Value, split_documents};

use crate::tokens::{self, Token};

/// Holds every offset of any text.
const WHOLE: Span = Span {
    start: 0,
    end: usize::MAX,
};

type ParsedDocument<'a> = Result<Document<'a>, SyntaxError>;

pub(crate) struct Analysis<'a> {
    documents: &'a [ParsedDocument<'a>],
    findings: Vec<Finding<'a>>,
    /// Both keys of each pair, all in the order of the text.
    duplicate_keys: Vec<Span>,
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
        let mut duplicate_keys = Vec::new();
        for (lost, kept) in documents.iter().flatten().flat_map(Document::overwritten) {
            duplicate_keys.extend([lost.key.span(), kept.key.span()]);
        }
        duplicate_keys.sort();
        Self {
            documents,
            findings,
            duplicate_keys,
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

    /// The roots and, after each, its `items` at any depth.
    pub(crate) fn objects(&self) -> Vec<Node<'a>> {
        let mut objects = Vec::new();
        for root in self.roots() {
            add_with_items(root, &mut objects);
        }
        objects
    }

    /// The stretches of the text that are judged each by itself: one for each object of a List, or else just one.
    /// Together they cover the text.
    pub(crate) fn sections(&self) -> Vec<Span> {
        let mut sections = Vec::new();
        let mut start = 0;
        if let [Ok(document)] = self.documents
            && let Some(root) = document.root()
        {
            let mut objects = Vec::new();
            add_listed_objects(root, &mut objects);
            for [earlier, later] in objects.array_windows() {
                // The dash and the indentation before an object go with it.
                let gap = document.text().get(earlier.end..later.start).unwrap_or_default();
                let end = later.start - gap.rsplit('\n').next().unwrap_or_default().len();
                sections.push(Span::new(start, end));
                start = end;
            }
        }
        sections.push(Span::new(start, WHOLE.end));
        sections
    }

    /// The findings that start in `span`. They are in the order of the text.
    fn findings_in(&self, span: Span) -> &[Finding<'a>] {
        let count_before = |offset: usize| self.findings.partition_point(|finding| finding.span.start < offset);
        &self.findings[count_before(span.start)..count_before(span.end)]
    }

    pub(crate) fn errors_in(&self, span: Span) -> impl Iterator<Item = &Finding<'a>> {
        self.findings_in(span).iter().filter(|finding| finding.is_error())
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.errors_in(WHOLE)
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

    pub(crate) fn syntax_error(&self) -> Option<&SyntaxError> {
        self.documents.iter().find_map(|document| document.as_ref().err())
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

    /// Whether the server can read `section` into its types, whatever its rules then say.
    pub(crate) fn decodes(&self, section: Span) -> bool {
        let stops_decoding =
            |error: &Finding| matches!(error.cause, Cause::UnknownField { .. } | Cause::WrongType { .. });
        self.parses() && !self.errors_in(section).any(stops_decoding) && self.duplicate_keys_in(section).is_empty()
    }

    /// Each key in `section` that is lost to a later one, and each such later one.
    pub(crate) fn duplicate_keys_in(&self, section: Span) -> &[Span] {
        let count_before = |offset: usize| self.duplicate_keys.partition_point(|key| key.start < offset);
        &self.duplicate_keys[count_before(section.start)..count_before(section.end)]
    }

    /// A field that is there under a misspelt name is not missing.
    pub(crate) fn count_missing_fields(&self, section: Span) -> usize {
        let is_missing = |error: &&Finding| match &error.cause {
            Cause::MissingField { parent, path, .. } => !parent.entries().any(|entry| self.is_typo_of(entry, path)),
            _ => false,
        };
        self.errors_in(section).filter(is_missing).count()
    }

    fn is_typo_of(&self, entry: Entry, name: &str) -> bool {
        let mut errors = self.errors_in(entry.key.span());
        errors.any(|error| matches!(error.cause, Cause::UnknownField { .. }))
            && is_within_distance(entry.name(), name, 1)
    }

    pub(crate) fn count_fields_of_other_releases(&self, section: Span) -> usize {
        self.findings_in(section)
            .iter()
            .filter(|finding| matches!(finding.cause, Cause::FieldOfOtherRelease { .. }))
            .count()
    }
}

fn add_with_items<'a>(object: Node<'a>, objects: &mut Vec<Node<'a>>) {
    objects.push(object);
    for item in object.get("items").into_iter().flat_map(Node::items) {
        add_with_items(item, objects);
    }
}

/// Adds the spans in the order of the text. Items that an alias or a merge key brings in are written elsewhere.
fn add_listed_objects(object: Node, spans: &mut Vec<Span>) {
    match list::items_of(object).filter(|items| items.parent() == Some(object)) {
        Some(items) => items.written_values().for_each(|item| add_listed_objects(item, spans)),
        None => spans.push(object.span()),
    }
}

pub(crate) fn is_scalar(node: Node) -> bool {
    !matches!(node.value(), Value::Map | Value::List)
}
