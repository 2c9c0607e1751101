//! A document's tree as far as its layout shows it. Unlike a parse, a sketch never fails.

mod block;
mod flow;
mod spot;

use manifix_diagnostic::Span;
use manifix_schema::{Kind, Schema, Type, TypeId};
use manifix_yaml::outline::Form;
use manifix_yaml::{MAX_DEPTH, Value, split_documents};

pub(super) use spot::Spot;

use super::kinds;

pub(super) struct Sketch<'a> {
    text: &'a str,
    /// In the order of the text, from the root.
    nodes: Vec<Node<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Root,
    Key,
    /// What may become a key, but has no colon yet.
    Word,
    Item(usize),
}

struct Node<'a> {
    label: Label,
    /// The key without its quotes, or the dash.
    head: Span,
    /// Where the key or dash starts on its line. Absent inside brackets, where it means nothing.
    column: Option<usize>,
    value: Span,
    form: Form,
    parent: Option<usize>,
    depth: usize,
    children: Vec<usize>,
    ty: Option<TypeId>,
    /// Whether it should name a kind, and the kind if the schema has it.
    resource: Option<Option<&'a Kind>>,
}

impl Node<'_> {
    fn new(label: Label, head: Span, column: Option<usize>) -> Self {
        let (value, form) = (Span::empty_at(head.end), Form::Absent);
        Self {
            label,
            head,
            column,
            value,
            form,
            parent: None,
            depth: 0,
            children: Vec::new(),
            ty: None,
            resource: None,
        }
    }
}

impl<'a> Sketch<'a> {
    pub(super) fn new(schema: &'a Schema, text: &'a str, document: Span) -> Self {
        let mut sketch = Self {
            text,
            nodes: vec![Node::new(Label::Root, Span::empty_at(document.start), None)],
        };
        sketch.read_block(document);
        for id in 0..sketch.nodes.len() {
            sketch.assign_type(schema, id);
        }
        sketch
    }

    /// The document that holds `offset`.
    pub(super) fn around(schema: &'a Schema, text: &'a str, offset: usize) -> Option<Self> {
        let holds = |span: &Span| span.contains(Span::empty_at(offset));
        let document = split_documents(text)
            .into_iter()
            .rfind(holds)
            .filter(|_| text.is_char_boundary(offset))?;
        Some(Self::new(schema, text, document))
    }

    pub(super) fn spots(&self) -> impl DoubleEndedIterator<Item = Spot<'_>> {
        (0..self.nodes.len()).map(|id| Spot::new(self, id))
    }

    /// The key or one-line scalar that touches `offset`.
    pub(super) fn word_at(&self, offset: usize) -> Option<(Spot<'_>, Span)> {
        self.spots().rev().find_map(|spot| {
            let words = [spot.key().map(|_| spot.head()), spot.word()];
            Some((
                spot,
                words
                    .into_iter()
                    .flatten()
                    .find(|word| word.contains(Span::empty_at(offset)))?,
            ))
        })
    }

    /// The entry on the line of `offset`; on a line without one, the entry that the cursor's column is within.
    pub(super) fn enclosing(&self, offset: usize) -> Spot<'_> {
        let line_start = self.text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let rest = &self.text[offset..];
        let reach = offset + rest.len() - rest.trim_start_matches([' ', '\t', '"', '\'']).len();
        let last = self
            .spots()
            .rfind(|spot| spot.head().start <= reach)
            .unwrap_or(Spot::new(self, 0));
        let holds = |spot: &Spot| {
            let is_open = spot.word().is_none() && spot.column().is_some_and(|column| column < offset - line_start);
            spot.value_span().end >= line_start || is_open
        };
        last.lineage().find(holds).unwrap_or(Spot::new(self, 0))
    }

    /// Nothing is added past the parser's limit of depth, so that the way to the root is always short.
    fn add(&mut self, parent: usize, mut node: Node<'a>) -> Option<usize> {
        let id = self.nodes.len();
        (node.parent, node.depth) = (Some(parent), self.nodes[parent].depth + 1);
        if node.depth > MAX_DEPTH {
            return None;
        }
        if let Label::Item(index) = &mut node.label {
            *index = self.nodes[parent].children.len();
        }
        self.nodes[parent].children.push(id);
        self.nodes.push(node);
        Some(id)
    }

    fn assign_type(&mut self, schema: &'a Schema, id: usize) {
        let spot = Spot::new(self, id);
        let declared = spot
            .parent()
            .and_then(|parent| match (&schema[parent.ty()?], spot.key()) {
                (Type::Object(object), Some(key)) => object.field(key).map(|field| field.ty),
                (Type::Map(inner), Some(_)) | (Type::List(inner), None) => Some(*inner),
                _ => None,
            });
        if spot.label() != Label::Root && !declared.is_some_and(|ty| schema[ty] == Type::Resource) {
            let fits = |other: &Type| spot.value() != Value::Null && manifix_check::fits(spot.value(), other);
            self.nodes[id].ty = declared.map(|ty| schema.narrow(ty, fits));
            return;
        }
        let (api_version, name) = (spot.text_of("apiVersion"), spot.text_of("kind"));
        // A namesake in a group of somebody else's, such as Knative's Service, is another kind.
        let is_ours = || !api_version.contains('/') || schema.kinds.iter().any(|kind| kind.api_version == api_version);
        let group = api_version.split('/').next().unwrap_or_default();
        let kind = kinds::named(schema, api_version, name).filter(|kind| kind.group() == group || is_ours());
        let generic = if name == "List" {
            schema.list_kind
        } else {
            schema.any_kind
        };
        self.nodes[id].ty = kind.and_then(|kind| kind.root).or(Some(generic));
        self.nodes[id].resource = Some(kind);
    }
}
