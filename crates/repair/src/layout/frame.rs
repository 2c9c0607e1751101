//! The blocks that are open at a line. Frames are shared between the states of the search, and never changed.

use std::rc::Rc;

use manifix_schema::TypeId;

use super::sheet::Column;

/// At this many keys a map forgets them, so that a huge map costs no more than a small one.
const REMEMBERED_KEYS: usize = 128;

/// The key or dash that opened a block.
#[derive(Clone, Copy)]
pub(super) struct Owner<'a> {
    /// For an item, the key of its list. Empty at the top level.
    pub(super) name: &'a str,
    pub(super) is_item: bool,
    pub(super) line: usize,
    /// Where it belongs, which may not be where it is.
    pub(super) column: Column,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    Empty,
    Map(Column),
    List(Column),
    /// A plain scalar, which may run on over deeper lines.
    Plain,
    /// A block scalar with no line yet.
    Bar,
    /// A block scalar, and the shift that its first line took.
    Text {
        column: Column,
        shift: Column,
    },
    Closed,
}

#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub(super) parent: Option<Rc<Frame<'a>>>,
    pub(super) owner: Owner<'a>,
    pub(super) ty: TypeId,
    pub(super) body: Body,
    pub(super) depth: usize,
    last_key: Option<Rc<Key<'a>>>,
    /// Equal for frames in which the rest of the document would fare alike.
    pub(super) signature: u64,
}

/// A key of a map, and those before it.
pub(super) struct Key<'a> {
    pub(super) name: &'a str,
    before: Option<Rc<Key<'a>>>,
    pub(super) count: usize,
    /// Whether the keys up to this one are in alphabetical order.
    pub(super) is_in_order: bool,
}

pub(super) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'a> Frame<'a> {
    pub(super) fn root(ty: TypeId) -> Self {
        let owner = Owner {
            name: "",
            is_item: false,
            line: 0,
            column: -1,
        };
        Self {
            parent: None,
            owner,
            ty,
            body: Body::Empty,
            depth: 0,
            last_key: None,
            signature: 1,
        }
    }

    pub(super) fn open(self, owner: Owner<'a>, ty: TypeId) -> Self {
        let signature = mix(mix(self.signature, owner.column as u64), ty.index() as u64);
        Self {
            owner,
            ty,
            body: Body::Empty,
            depth: self.depth + 1,
            last_key: None,
            signature,
            parent: Some(self.into()),
        }
    }

    pub(super) fn with_body(mut self, body: Body) -> Self {
        if body != self.body {
            let (tag, column) = match body {
                Body::Empty => (1, 0),
                Body::Map(column) => (2, column),
                Body::List(column) => (3, column),
                Body::Plain => (4, 0),
                Body::Bar => (5, 0),
                Body::Text { column, shift } => (6, column * 1000 + shift),
                Body::Closed => (7, 0),
            };
            (self.body, self.signature) = (body, mix(mix(self.signature, tag), column as u64));
        }
        self
    }

    pub(super) fn with_key(mut self, key: &'a str) -> Self {
        let before = self.last_key.take().filter(|last| last.count < REMEMBERED_KEYS);
        let (count, is_in_order) = before
            .as_ref()
            .map_or((1, true), |last| (last.count + 1, last.is_in_order && last.name <= key));
        self.last_key = Some(Rc::new(Key {
            name: key,
            before,
            count,
            is_in_order,
        }));
        self.signature = key.bytes().fold(self.signature, |hash, byte| mix(hash, byte.into()));
        self
    }

    pub(super) fn has(&self, key: &str) -> bool {
        let mut next = self.last_key();
        while let Some(known) = next.filter(|known| known.name != key) {
            next = known.before.as_deref();
        }
        next.is_some()
    }

    pub(super) fn last_key(&self) -> Option<&Key<'a>> {
        self.last_key.as_deref()
    }

    /// This frame, then the ones around it.
    pub(super) fn outwards(&self) -> impl Iterator<Item = &Frame<'a>> {
        std::iter::successors(Some(self), |frame| frame.parent.as_deref())
    }
}
