//! Lists, which never change, and maps, which all of their holders see change.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use manifix_diagnostic::FileSpan;

use super::{Data, Shape, Type, Value, types};
use crate::Text;
use crate::tracked::PathId;

#[derive(Clone)]
pub struct List {
    items: Arc<Items>,
    go_type: &'static Type,
    is_nil: bool,
}

struct Items(Vec<Value>);

/// A map with string keys, or a struct. A clone is the same map.
#[derive(Clone)]
pub struct Map {
    cell: Arc<Cell>,
    go_type: &'static Type,
    is_nil: bool,
}

struct Cell {
    /// Copied when it changes while another holder, such as a `range`, still reads it.
    entries: Mutex<Arc<Entries>>,
    /// A [`PathId`], or `UNTRACKED`.
    path: AtomicU32,
    /// Whether other templates see it too.
    is_shared: AtomicBool,
    /// Whether the evaluator has it on its list of maps to put back as they were, or to empty.
    is_noted: AtomicBool,
}

const UNTRACKED: u32 = u32::MAX;

/// The entries of a map, sorted by their keys.
#[derive(Clone, Default)]
pub struct Entries(Vec<Entry>);

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Text,
    pub value: Value,
}

impl Entry {
    pub fn new(key: impl Into<Text>, value: impl Into<Value>) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
        }
    }

    /// Where the key is written, if it is.
    pub fn key_span(&self) -> Option<FileSpan> {
        self.key.site_of(0..self.key.len()).span()
    }
}

impl List {
    pub fn new(go_type: &'static Type, items: Vec<Value>) -> Self {
        Self {
            items: Arc::new(Items(items)),
            go_type,
            is_nil: false,
        }
    }

    /// A nil slice if there are no `items`. It is `null` in JSON, and otherwise like an empty one.
    pub fn nil_if_empty(go_type: &'static Type, items: Vec<Value>) -> Self {
        let is_nil = items.is_empty();
        let list = Self::new(go_type, items);
        Self { is_nil, ..list }
    }

    pub fn items(&self) -> &[Value] {
        &self.items.0
    }

    pub fn go_type(&self) -> &'static Type {
        self.go_type
    }

    pub fn is_nil(&self) -> bool {
        self.is_nil
    }

    pub(crate) fn is_new(&self) -> bool {
        Arc::strong_count(&self.items) == 1
    }
}

impl Default for Map {
    fn default() -> Self {
        Self::of_sorted(&types::MAP, Arc::default())
    }
}

impl Map {
    /// Of entries with the same key, the last one is kept.
    pub fn new(go_type: &'static Type, mut entries: Vec<Entry>) -> Self {
        entries.reverse();
        entries.sort_by(|a, b| a.key.bytes().cmp(b.key.bytes()));
        entries.dedup_by(|a, b| a.key == b.key);
        Self::of_sorted(go_type, Arc::new(Entries(entries)))
    }

    /// A nil map, which is `null` in JSON and takes no entries.
    pub fn nil(go_type: &'static Type) -> Self {
        let map = Self::of_sorted(go_type, Arc::default());
        Self { is_nil: true, ..map }
    }

    fn of_sorted(go_type: &'static Type, entries: Arc<Entries>) -> Self {
        let cell = Cell {
            entries: Mutex::new(entries),
            path: AtomicU32::new(UNTRACKED),
            is_shared: AtomicBool::new(false),
            is_noted: AtomicBool::new(false),
        };
        Self {
            cell: Arc::new(cell),
            go_type,
            is_nil: false,
        }
    }

    /// Another map with the same values, and the same place in the tracked data.
    #[must_use]
    pub fn shallow_copy(&self) -> Self {
        self.with_entries(self.entries())
    }

    fn with_entries(&self, entries: Arc<Entries>) -> Self {
        let copy = Self::of_sorted(self.go_type, entries);
        copy.cell.path.store(self.cell.path.load(Relaxed), Relaxed);
        let is_nil = self.is_nil;
        Self { is_nil, ..copy }
    }

    /// The same map, seen as another type.
    #[must_use]
    pub fn with_type(&self, go_type: &'static Type) -> Self {
        let map = self.clone();
        Self { go_type, ..map }
    }

    pub fn go_type(&self) -> &'static Type {
        self.go_type
    }

    pub fn is_nil(&self) -> bool {
        self.is_nil
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.go_type.shape, Shape::Struct { .. })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cell, &other.cell)
    }

    /// The entries as they are at this moment, in the order of their keys.
    pub fn entries(&self) -> Arc<Entries> {
        self.lock().clone()
    }

    pub fn len(&self) -> usize {
        self.lock().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Value> {
        let entries = self.lock();
        let index = entries.search(key.as_ref()).ok()?;
        Some(entries[index].value.clone())
    }

    pub fn entry(&self, key: impl AsRef<[u8]>) -> Option<Entry> {
        let entries = self.lock();
        let index = entries.search(key.as_ref()).ok()?;
        Some(entries[index].clone())
    }

    /// Takes the place of an entry with the same key. A function uses [`Call::insert`](crate::Call::insert) instead.
    pub fn insert(&self, entry: Entry) {
        let mut shared = self.lock();
        let entries = Arc::make_mut(&mut shared);
        match entries.search(entry.key.bytes()) {
            Ok(index) => entries.0[index] = entry,
            Err(index) => entries.0.insert(index, entry),
        }
    }

    pub fn remove(&self, key: impl AsRef<[u8]>) -> Option<Entry> {
        let mut shared = self.lock();
        let index = shared.search(key.as_ref()).ok()?;
        Some(Arc::make_mut(&mut shared).0.remove(index))
    }

    /// Another map with the same keys and the same place in the tracked data, and what `copy` makes of each value.
    pub(crate) fn copy_with<E>(&self, mut copy: impl FnMut(&Value) -> Result<Value, E>) -> Result<Self, E> {
        let entries = self.entries();
        let mut copied = Vec::with_capacity(entries.len());
        for entry in entries.iter() {
            copied.push(Entry::new(entry.key.clone(), copy(&entry.value)?));
        }
        Ok(self.with_entries(Arc::new(Entries(copied))))
    }

    pub(crate) fn set_entries(&self, entries: Arc<Entries>) {
        *self.lock() = entries;
    }

    /// Makes a change to it count as one that other templates see.
    pub(crate) fn mark_shared(&self) {
        self.cell.is_shared.store(true, Relaxed);
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.cell.is_shared.load(Relaxed)
    }

    pub(crate) fn is_noted(&self) -> bool {
        self.cell.is_noted.load(Relaxed)
    }

    pub(crate) fn set_noted(&self, is_noted: bool) {
        self.cell.is_noted.store(is_noted, Relaxed);
    }

    pub(crate) fn is_new(&self) -> bool {
        Arc::strong_count(&self.cell) == 1
    }

    pub(crate) fn path(&self) -> Option<PathId> {
        let path = self.cell.path.load(Relaxed);
        (path != UNTRACKED).then_some(PathId(path))
    }

    pub(crate) fn set_path(&self, path: PathId) {
        self.cell.path.store(path.0, Relaxed);
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Entries>> {
        self.cell.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entries {
    fn search(&self, key: &[u8]) -> Result<usize, usize> {
        self.0.binary_search_by(|entry| entry.key.bytes().cmp(key))
    }

    fn take_collections(&mut self) -> impl Iterator<Item = Value> {
        self.0.drain(..).map(|entry| entry.value).filter(Value::is_collection)
    }
}

impl Items {
    fn take_collections(&mut self) -> impl Iterator<Item = Value> {
        self.0.drain(..).filter(Value::is_collection)
    }
}

impl Deref for Entries {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.0
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        if self.0.iter().any(|entry| entry.value.is_collection()) {
            drop_without_recursion(self.take_collections().collect());
        }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        if self.0.iter().any(Value::is_collection) {
            drop_without_recursion(self.take_collections().collect());
        }
    }
}

/// A loop in a template can nest collections deeper than the stack could follow.
fn drop_without_recursion(mut pending: Vec<Value>) {
    while let Some(value) = pending.pop() {
        match value.data {
            Data::List(list) => {
                if let Some(mut items) = Arc::into_inner(list.items) {
                    pending.extend(items.take_collections());
                }
            }
            Data::Map(map) => {
                let entries = Arc::into_inner(map.cell).and_then(|cell| cell.entries.into_inner().ok());
                if let Some(mut entries) = entries.and_then(Arc::into_inner) {
                    pending.extend(entries.take_collections());
                }
            }
            _ => {}
        }
    }
}

/// Shows only the keys, since a map may hold itself.
impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.entries();
        let keys = entries.iter().map(|entry| &entry.key);
        formatter.debug_set().entries(keys).finish()
    }
}

impl fmt::Debug for List {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "[{} items]", self.items().len())
    }
}
