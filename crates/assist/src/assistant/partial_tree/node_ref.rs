//! The handle through which a node of a partial tree is read.

use manifix_diagnostic::Span;
use manifix_schema::{Kind, Object, TypeId};
use manifix_yaml::outline::Form;
use manifix_yaml::{Value, resolve_plain};

use super::flow::inside_quotes;
use super::{Node, NodeId, PartialTree, Role};

/// An entry of a map, an item of a list, or the root.
#[derive(Clone, Copy)]
pub(crate) struct NodeRef<'a> {
    tree: &'a PartialTree<'a>,
    id: NodeId,
}

impl<'a> NodeRef<'a> {
    pub(super) fn new(tree: &'a PartialTree<'a>, id: NodeId) -> Self {
        Self { tree, id }
    }

    fn data(self) -> &'a Node<'a> {
        &self.tree.nodes[self.id]
    }

    pub(crate) fn role(self) -> Role {
        self.data().role
    }

    /// The key without its quotes, or the dash. Empty for the root, and for an item in brackets.
    pub(crate) fn key_or_dash(self) -> Span {
        self.data().key_or_dash
    }

    /// Where the key or dash starts on its line. `None` for the root, and inside brackets, where it means nothing.
    pub(crate) fn column(self) -> Option<usize> {
        self.data().column
    }

    pub(crate) fn key(self) -> Option<&'a str> {
        match self.role() {
            Role::Entry | Role::IncompleteKey => Some(self.key_or_dash().of(self.tree.text)),
            Role::Root | Role::Item(_) => None,
        }
    }

    /// Empty for a collection that is laid out by indentation.
    pub(crate) fn value_span(self) -> Span {
        self.data().value
    }

    /// The value without its quotes, if it is a scalar on one line.
    pub(crate) fn scalar_span(self) -> Option<Span> {
        let text = self.tree.text;
        let value = self.value_span();
        let scalar = match self.data().form {
            Form::Plain => value,
            Form::Quoted | Form::Broken if value.of(text).starts_with(['"', '\'']) => inside_quotes(text, value),
            _ => return None,
        };
        let is_one_line = !scalar.of(text).contains('\n');
        is_one_line.then_some(scalar)
    }

    /// The text of [`Self::scalar_span`], or `""` if there is none.
    pub(crate) fn scalar_text(self) -> &'a str {
        self.scalar_span().map_or("", |span| span.of(self.tree.text))
    }

    /// What a parser would make of the value. An alias counts as null, and a string over several lines may be `""`.
    pub(crate) fn value(self) -> Value<'a> {
        match self.data().form {
            Form::FlowList => Value::List,
            Form::FlowMap => Value::Map,
            Form::Alias => Value::Null,
            Form::Plain => resolve_plain(self.value_span().of(self.tree.text)),
            Form::Quoted | Form::BlockScalar | Form::Broken => Value::Str(self.scalar_text()),
            Form::Absent => match self.children().next().map(Self::role) {
                Some(Role::Item(_)) => Value::List,
                Some(Role::Entry) => Value::Map,
                // A word without a colon is a string on the line below.
                Some(Role::IncompleteKey | Role::Root) => Value::Str(""),
                None => Value::Null,
            },
        }
    }

    /// `None` where the schema has no such place.
    pub(crate) fn ty(self) -> Option<TypeId> {
        self.data().ty
    }

    /// The type of its parent, if that is an object with named fields and not a list or a map.
    pub(crate) fn owner(self) -> Option<&'a Object> {
        self.tree.schema.object(self.parent()?.ty()?)
    }

    /// Whether it is a whole object, which should name its kind: the root, or an item of a List.
    pub(crate) fn is_resource(self) -> bool {
        self.data().is_resource
    }

    /// The kind that it names, if it is a whole object and the schema has that kind.
    pub(crate) fn kind(self) -> Option<&'a Kind> {
        self.data().kind
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| Self::new(self.tree, id))
    }

    /// Itself, then its parent, and so on up to the root.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub(crate) fn children(self) -> impl DoubleEndedIterator<Item = Self> {
        self.data().children.iter().map(move |&id| Self::new(self.tree, id))
    }

    /// Itself, then everything within it, in the order of the text.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let later_nodes = (self.id + 1..self.tree.nodes.len()).map(move |id| Self::new(self.tree, id));
        let within = later_nodes.take_while(move |node| node.data().depth > self.data().depth);
        std::iter::once(self).chain(within)
    }

    /// The entry with this key. Of duplicates it is the last, which is the one that kubectl keeps.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.children()
            .rfind(|child| child.role() == Role::Entry && child.key() == Some(key))
    }

    /// The scalar under `key`, or `""` if there is none.
    pub(crate) fn text_under(self, key: &str) -> &'a str {
        self.get(key).map_or("", Self::scalar_text)
    }
}
