//! The blocks that are open at a line: a stack of the keys and list items that the next line could go under.
//!
//! The stack is a persistent linked list, so that the states of the search can share their outer blocks.

use std::rc::Rc;

use manifix_schema::TypeId;

use super::lines::Column;

/// At this many keys a map forgets them and starts again, so that a huge map is no slower to search than a small one.
/// The search then misses duplicates of the earlier keys, which the checker still finds.
const MAX_REMEMBERED_KEYS: usize = 128;

/// The value of one key or list item, as far as it has been read.
#[derive(Clone)]
pub(super) struct Block<'a> {
    pub(super) parent: Option<Rc<Block<'a>>>,
    pub(super) opener: Opener<'a>,
    /// The type that the schema expects here.
    pub(super) ty: TypeId,
    pub(super) content: Content,
    /// 0 for the root.
    pub(super) depth: usize,
    last_key: Option<Rc<Key<'a>>>,
    /// A hash that is equal for stacks under which the rest of the document would cost the same.
    pub(super) signature: u64,
}

/// The key or dash that opened a block.
#[derive(Clone, Copy)]
pub(super) struct Opener<'a> {
    /// For an item, the key of its list. It is empty for the root.
    pub(super) name: &'a str,
    pub(super) is_item: bool,
    pub(super) line: usize,
    /// The column that the layout gives it, which may not be the one that it is written in.
    pub(super) column: Column,
}

/// What a block holds so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    /// Entries, whose keys are in this column.
    Map(Column),
    /// Items, whose dashes are in this column.
    List(Column),
    /// A plain scalar, which may continue on deeper lines.
    PlainScalar,
    /// A `|` or `>` with no line under it yet.
    BlockScalarHeader,
    BlockScalar {
        /// The column of its least indented lines.
        margin: Column,
        /// By how much its first line was shifted.
        shift: Column,
    },
    /// A value that no further line can be part of.
    Complete,
}

/// A key of a map, linked to those before it.
pub(super) struct Key<'a> {
    pub(super) name: &'a str,
    previous: Option<Rc<Key<'a>>>,
    /// How many keys there are, up to and including this one.
    pub(super) count: usize,
    /// Whether those are in alphabetical order.
    pub(super) is_sorted: bool,
}

/// Adds `value` to a running hash. This runs several times for every step of the search, so it has to be cheap.
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'a> Block<'a> {
    pub(super) fn root(ty: TypeId) -> Self {
        let opener = Opener {
            name: "",
            is_item: false,
            line: 0,
            column: -1,
        };
        Self {
            parent: None,
            opener,
            ty,
            content: Content::Empty,
            depth: 0,
            last_key: None,
            signature: 1,
        }
    }

    pub(super) fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    /// Adds an entry to this block, and returns the empty block of its value. `field` is the key that the entry counts
    /// as, which differs from the opener's name if that is a typo.
    pub(super) fn open_entry(self, opener: Opener<'a>, field: &'a str, ty: TypeId) -> Self {
        self.with_content(Content::Map(opener.column))
            .with_key(field)
            .open(opener, ty)
    }

    /// Adds an item whose dash is in `column` of `line`, and returns the empty block of that item.
    pub(super) fn open_item(self, line: usize, column: Column, ty: TypeId) -> Self {
        let opener = Opener {
            name: self.opener.name,
            is_item: true,
            line,
            column,
        };
        self.with_content(Content::List(column)).open(opener, ty)
    }

    fn open(self, opener: Opener<'a>, ty: TypeId) -> Self {
        Self {
            opener,
            ty,
            content: Content::Empty,
            depth: self.depth + 1,
            last_key: None,
            signature: mix(mix(self.signature, opener.column as u64), ty.index() as u64),
            parent: Some(Rc::new(self)),
        }
    }

    pub(super) fn with_content(mut self, content: Content) -> Self {
        if content == self.content {
            return self;
        }
        let (variant, columns) = match content {
            Content::Empty => (1, 0),
            Content::Map(column) => (2, column),
            Content::List(column) => (3, column),
            Content::PlainScalar => (4, 0),
            Content::BlockScalarHeader => (5, 0),
            Content::BlockScalar { margin, shift } => (6, margin * 1000 + shift),
            Content::Complete => (7, 0),
        };
        self.content = content;
        self.signature = mix(mix(self.signature, variant), columns as u64);
        self
    }

    fn with_key(mut self, name: &'a str) -> Self {
        let mut key = Key {
            name,
            previous: None,
            count: 1,
            is_sorted: true,
        };
        if let Some(last) = self.last_key.take()
            && last.count < MAX_REMEMBERED_KEYS
        {
            key.count = last.count + 1;
            key.is_sorted = last.is_sorted && last.name <= name;
            key.previous = Some(last);
        }
        self.last_key = Some(Rc::new(key));
        for byte in name.bytes() {
            self.signature = mix(self.signature, byte.into());
        }
        self
    }

    pub(super) fn has_key(&self, name: &str) -> bool {
        let mut next = self.last_key();
        while let Some(key) = next {
            if key.name == name {
                return true;
            }
            next = key.previous.as_deref();
        }
        false
    }

    pub(super) fn last_key(&self) -> Option<&Key<'a>> {
        self.last_key.as_deref()
    }

    pub(super) fn self_and_ancestors(&self) -> impl Iterator<Item = &Block<'a>> {
        std::iter::successors(Some(self), |block| block.parent.as_deref())
    }
}
