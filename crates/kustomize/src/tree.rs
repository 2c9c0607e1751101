//! An immutable YAML tree in which every node knows where it was written. A changed tree shares the rest with the old.

use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan};
use manifix_yaml::MAX_DEPTH;
use rustc_hash::FxHashMap;

use crate::limits::{Limit, MAX_OBJECT_BYTES};
use crate::scalar::{Scalar, Spelling, Tag};

/// What a node adds to a tree's size besides its text: about its indentation and punctuation.
const NODE_OVERHEAD_BYTES: usize = 16;

/// A clone is cheap.
#[derive(Clone, Debug)]
pub struct Node {
    /// Where it was written, or the field of the kustomization that made it.
    pub origin: FileSpan,
    pub(crate) value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Scalar(Scalar),
    List(Arc<Collection<Node>>),
    /// In the order written. A key may be there twice: the first counts, and printing the map fails.
    Map(Arc<Collection<Entry>>),
}

#[derive(Debug)]
pub(crate) struct Collection<T> {
    /// Not a `Vec`, whose spare room would be kept in every cached build.
    children: Box<[T]>,
    size: usize,
    depth: usize,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

/// The sort of value that is there, or that should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Null,
    Bool,
    Number,
    String,
    List,
    Map,
}

/// The new node, or `None` if it stays as it is, so that what does not change stays shared.
pub(crate) type Change<E> = Result<Option<Node>, E>;

impl Entry {
    /// A new entry, whose key is put down to whatever made its value.
    pub(crate) fn new(key: &str, value: Node) -> Self {
        let key = Node::string(key, value.origin);
        Self { key, value }
    }

    pub fn name(&self) -> &str {
        self.key.text()
    }
}

impl Node {
    pub(crate) fn scalar(scalar: Scalar, origin: FileSpan) -> Self {
        let value = Value::Scalar(scalar);
        Self { origin, value }
    }

    pub(crate) fn string(text: &str, origin: FileSpan) -> Self {
        Self::scalar(Scalar::new(text, Some(Tag::Str)), origin)
    }

    /// A scalar whose type is guessed from its text when it is printed.
    pub(crate) fn untagged(text: &str, origin: FileSpan) -> Self {
        Self::scalar(Scalar::new(text, None), origin)
    }

    pub(crate) fn null(origin: FileSpan) -> Self {
        Self::scalar(Scalar::new("null", Some(Tag::Null)), origin)
    }

    pub(crate) fn list(children: Vec<Node>, origin: FileSpan) -> Self {
        let (size, depth) = measure(children.iter());
        let children = children.into_boxed_slice();
        let value = Value::List(Arc::new(Collection { children, size, depth }));
        Self { origin, value }
    }

    pub(crate) fn map(children: Vec<Entry>, origin: FileSpan) -> Self {
        let (size, depth) = measure(children.iter().flat_map(|entry| [&entry.key, &entry.value]));
        let children = children.into_boxed_slice();
        let value = Value::Map(Arc::new(Collection { children, size, depth }));
        Self { origin, value }
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        match &self.value {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// The text of a scalar of any type. That of a collection is empty.
    pub fn text(&self) -> &str {
        self.as_scalar().map_or("", Scalar::text)
    }

    /// The items of a list. Any other node has none.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(list) => &list.children,
            _ => &[],
        }
    }

    /// The entries of a map. Any other node has none.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(map) => &map.children,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.name() == key)
    }

    /// The value under a key, even if it is null.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The text under `keys`, which is empty if the value is absent or null.
    pub fn text_at(&self, keys: &[&str]) -> &str {
        self.at(keys).filter(|node| !node.is_null()).map_or("", Node::text)
    }

    pub fn shape(&self) -> Shape {
        match &self.value {
            Value::List(_) => Shape::List,
            Value::Map(_) => Shape::Map,
            Value::Scalar(scalar) => match scalar.tag {
                Some(Tag::Null) => Shape::Null,
                Some(Tag::Bool) => Shape::Bool,
                Some(Tag::Int | Tag::Float) => Shape::Number,
                Some(Tag::Str | Tag::Timestamp) | None => Shape::String,
            },
        }
    }

    pub fn is_null(&self) -> bool {
        self.shape() == Shape::Null
    }

    pub fn is_map(&self) -> bool {
        self.shape() == Shape::Map
    }

    pub fn is_list(&self) -> bool {
        self.shape() == Shape::List
    }

    /// Whether it is null, or a collection with nothing in it.
    pub(crate) fn is_empty(&self) -> bool {
        match &self.value {
            Value::Scalar(_) => self.is_null(),
            _ => self.items().is_empty() && self.entries().is_empty(),
        }
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Node) -> bool {
        match (&self.value, &other.value) {
            (Value::List(a), Value::List(b)) => Arc::ptr_eq(a, b),
            (Value::Map(a), Value::Map(b)) => Arc::ptr_eq(a, b),
            (Value::Scalar(a), Value::Scalar(b)) => {
                Arc::ptr_eq(&a.text, &b.text) && (a.tag, a.is_quoted) == (b.tag, b.is_quoted)
            }
            _ => false,
        }
    }

    /// About how long its YAML is, with what it shares written out.
    pub(crate) fn size(&self) -> usize {
        match &self.value {
            Value::Scalar(scalar) => scalar.text.len() + NODE_OVERHEAD_BYTES,
            Value::List(list) => list.size,
            Value::Map(map) => map.size,
        }
    }

    fn depth(&self) -> usize {
        match &self.value {
            Value::Scalar(_) => 0,
            Value::List(list) => list.depth,
            Value::Map(map) => map.depth,
        }
    }

    /// Whether it and all that it holds were written in `file`.
    pub fn is_all_from(&self, file: FileId) -> bool {
        let is_entry_from_file = |entry: &Entry| entry.key.origin.file == file && entry.value.is_all_from(file);
        self.origin.file == file
            && self.items().iter().all(|item| item.is_all_from(file))
            && self.entries().iter().all(is_entry_from_file)
    }

    pub(crate) fn check_limits(&self) -> Result<(), Limit> {
        if self.depth() > MAX_DEPTH {
            Err(Limit::ObjectDepth)
        } else if self.size() > MAX_OBJECT_BYTES {
            Err(Limit::ObjectBytes)
        } else {
            Ok(())
        }
    }

    /// This map with `value` under `key`. A key that is there keeps its origin.
    pub(crate) fn with(&self, key: &str, value: Node) -> Node {
        let mut entries = self.entries().to_vec();
        match entries.iter_mut().find(|entry| entry.name() == key) {
            Some(entry) => entry.value = value,
            None => entries.push(Entry::new(key, value)),
        }
        Node::map(entries, self.origin)
    }

    /// This map with each of `new` in place of the entry with the same key.
    pub(crate) fn with_entries(&self, new: &[Entry]) -> Node {
        let mut entries = self.entries().to_vec();
        let mut positions = FxHashMap::from_iter(self.entries().iter().map(Entry::name).zip(0..entries.len()).rev());
        for entry in new {
            match positions.remove(entry.name()) {
                Some(position) => entries[position] = entry.clone(),
                None => entries.push(entry.clone()),
            }
        }
        Node::map(entries, self.origin)
    }

    pub(crate) fn without(&self, key: &str) -> Node {
        let others = self.entries().iter().filter(|entry| entry.name() != key);
        Node::map(others.cloned().collect(), self.origin)
    }

    pub(crate) fn with_item(&self, index: usize, item: Node) -> Node {
        let mut items = self.items().to_vec();
        items[index] = item;
        Node::list(items, self.origin)
    }

    /// Changes the items of a list or the values of a map. `change` is also given the key, which an item lacks.
    pub(crate) fn change_children<'a, E>(
        &'a self,
        mut change: impl FnMut(Option<&'a str>, &'a Node) -> Change<E>,
    ) -> Change<E> {
        let mut items = None;
        for (index, item) in self.items().iter().enumerate() {
            if let Some(changed) = change(None, item)? {
                items.get_or_insert_with(|| self.items().to_vec())[index] = changed;
            }
        }
        let mut entries = None;
        for (index, entry) in self.entries().iter().enumerate() {
            if let Some(changed) = change(Some(entry.name()), &entry.value)? {
                entries.get_or_insert_with(|| self.entries().to_vec())[index].value = changed;
            }
        }
        let list = items.map(|items| Node::list(items, self.origin));
        Ok(list.or_else(|| entries.map(|entries| Node::map(entries, self.origin))))
    }

    /// Changes every scalar that is not a key.
    pub(crate) fn change_scalars(&self, change: &impl Fn(&Scalar) -> Option<Scalar>) -> Option<Node> {
        if let Some(scalar) = self.as_scalar() {
            return Some(Node::scalar(change(scalar)?, self.origin));
        }
        let Ok(changed) = self.change_children::<std::convert::Infallible>(|_, child| Ok(child.change_scalars(change)));
        changed
    }

    /// This node as it is when it takes the place of `old`, whose style it inherits.
    pub(crate) fn styled_as(mut self, old: &Node) -> Node {
        if let Value::Scalar(scalar) = &mut self.value {
            scalar.is_quoted = old.as_scalar().is_some_and(|old| old.is_quoted);
            scalar.is_folded = old.as_scalar().is_some_and(|old| old.is_folded);
        }
        self
    }

    /// This key as Kustomize sets it in a map, which is without its quotes.
    pub(crate) fn as_new_key(&self) -> Node {
        let mut key = self.clone();
        if let Value::Scalar(scalar) = &mut key.value {
            scalar.tag = None;
            scalar.is_quoted = false;
        }
        key
    }

    /// Its text as a string, whatever its type. Kustomize does this to labels and annotations.
    pub(crate) fn stringified(&self) -> Node {
        let scalar = Scalar {
            text: self.as_scalar().map_or_else(|| "".into(), |scalar| scalar.text.clone()),
            tag: Some(Tag::Str),
            is_quoted: !matches!(manifix_yaml::resolve_plain(self.text()), manifix_yaml::Value::Str(_)),
            is_folded: false,
            spelling: self.as_scalar().map_or(Spelling::Other, |scalar| scalar.spelling),
        };
        Node::scalar(scalar, self.origin)
    }
}

/// The size and the depth of a collection.
fn measure<'a>(children: impl Iterator<Item = &'a Node>) -> (usize, usize) {
    let mut size = NODE_OVERHEAD_BYTES;
    let mut depth = 0;
    for child in children {
        size = size.saturating_add(child.size());
        depth = depth.max(child.depth());
    }
    (size, depth + 1)
}
