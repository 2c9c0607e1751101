//! The handle through which a sketch is read.

use manifix_diagnostic::Span;
use manifix_schema::{Kind, TypeId};
use manifix_yaml::outline::Form;
use manifix_yaml::{Value, resolve_plain};

use super::flow::inside_quotes;
use super::{Label, Node, Sketch};

/// An entry of a map, an item of a list, or the root.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    sketch: &'a Sketch<'a>,
    id: usize,
}

impl<'a> Spot<'a> {
    pub(super) fn new(sketch: &'a Sketch<'a>, id: usize) -> Self {
        Self { sketch, id }
    }

    fn node(self) -> &'a Node<'a> {
        &self.sketch.nodes[self.id]
    }

    pub(crate) fn label(self) -> Label {
        self.node().label
    }

    /// The key without its quotes, or the dash.
    pub(crate) fn head(self) -> Span {
        self.node().head
    }

    /// Absent inside brackets.
    pub(crate) fn column(self) -> Option<usize> {
        self.node().column
    }

    pub(crate) fn key(self) -> Option<&'a str> {
        matches!(self.label(), Label::Key | Label::Word).then(|| self.head().of(self.sketch.text))
    }

    /// Empty for a collection that is laid out by indentation.
    pub(crate) fn value_span(self) -> Span {
        self.node().value
    }

    /// The value without its quotes, if it is a scalar on one line.
    pub(crate) fn word(self) -> Option<Span> {
        let (text, span) = (self.sketch.text, self.value_span());
        match self.node().form {
            Form::Plain => Some(span),
            Form::Quoted | Form::Broken if span.of(text).starts_with(['"', '\'']) => Some(inside_quotes(text, span)),
            _ => None,
        }
        .filter(|word| !word.of(text).contains('\n'))
    }

    /// Empty unless it has a [`word`](Self::word).
    pub(crate) fn scalar(self) -> &'a str {
        self.word().map_or("", |word| word.of(self.sketch.text))
    }

    pub(crate) fn value(self) -> Value<'a> {
        match (self.node().form, self.children().next().map(Self::label)) {
            (Form::FlowList, _) | (Form::Absent, Some(Label::Item(_))) => Value::List,
            (Form::FlowMap, _) | (Form::Absent, Some(Label::Key)) => Value::Map,
            (Form::Absent, Some(_)) => Value::Str(""),
            (Form::Absent | Form::Alias, _) => Value::Null,
            (Form::Plain, _) => resolve_plain(self.value_span().of(self.sketch.text)),
            (Form::Quoted | Form::Bar | Form::Broken, _) => Value::Str(self.scalar()),
        }
    }

    /// Absent where the schema has no such place.
    pub(crate) fn ty(self) -> Option<TypeId> {
        self.node().ty
    }

    /// Whether it is a whole object, which should name its kind.
    pub(crate) fn is_resource(self) -> bool {
        self.node().resource.is_some()
    }

    pub(crate) fn kind(self) -> Option<&'a Kind> {
        self.node().resource.flatten()
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.node().parent.map(|id| Self { id, ..self })
    }

    /// Itself, then its ancestors.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |spot| spot.parent())
    }

    pub(crate) fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.node().children.iter().map(move |&id| Self { id, ..self })
    }

    /// Itself, then everything within it.
    pub(crate) fn subtree(self) -> impl Iterator<Item = Self> {
        let later = (self.id + 1..self.sketch.nodes.len()).map(move |id| Self { id, ..self });
        std::iter::once(self).chain(later.take_while(move |spot| spot.node().depth > self.node().depth))
    }

    /// Of a doubled key, the last, which is the one that counts.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.children()
            .rfind(|child| child.label() == Label::Key && child.key() == Some(key))
    }

    pub(crate) fn text_of(self, key: &str) -> &'a str {
        self.get(key).map_or("", Self::scalar)
    }
}
