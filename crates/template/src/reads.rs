//! Records which parts of the tracked data the templates looked at.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use manifix_diagnostic::FileSpan;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::origin::ReadId;
use crate::tracked::{PathId, PathLink, Paths};
use crate::{Changes, Map, Site, Tracked};

/// The way from the root of the tracked data to a value. It displays as `a.b[0].c`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValuePath(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Key(String),
    Index(usize),
}

/// One look at the tracked data from one place in a template.
#[derive(Clone, Copy)]
pub struct Read<'a> {
    pub kind: ReadKind,
    /// The field or the command that looked. `None` in an archive.
    pub span: Option<FileSpan>,
    record: &'a Record,
    reads: &'a Reads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReadKind {
    /// The key was looked up, and is there. For a map, that says nothing of the keys in it.
    Found,
    /// The key was looked up, and is not there.
    Absent,
    /// The map was gone through, as by `range`, so any key in it has an effect.
    Keys,
    /// The map was printed or merged with all that is in it.
    Whole,
}

/// Every [`Read`] of one evaluator, each once.
#[derive(Debug, Default)]
pub(crate) struct Reads {
    paths: Arc<Paths>,
    records: Vec<Record>,
    /// The keys of all records, one after another.
    keys: Vec<u8>,
}

#[derive(Debug)]
struct Record {
    map: PathId,
    /// Where it is in [`Reads::keys`].
    key: Range<usize>,
    kind: ReadKind,
    /// `None` if the output depends on the look, but it says nothing of which keys have an effect.
    site: Option<Site>,
    /// The number of the last template that looked.
    reader: usize,
}

/// Records reads, and which template made them.
#[derive(Default)]
pub(crate) struct Recorder {
    pub(crate) reads: Reads,
    known: FxHashMap<RecordKey, ReadId>,
    /// The number of the template that is running, and its reads.
    reader: usize,
    own: Vec<ReadId>,
}

#[derive(PartialEq, Eq, Hash)]
struct RecordKey {
    map: PathId,
    key_hash: u64,
    kind: ReadKind,
    site: Option<Site>,
}

impl Recorder {
    pub(crate) fn track(&mut self, data: &Tracked) {
        self.reads.paths = data.paths.clone();
    }

    /// Records a look at `map`, or at one key of it. `None` if the map is not tracked.
    pub(crate) fn record(&mut self, map: &Map, key: &[u8], kind: ReadKind, site: Option<Site>) -> Option<ReadId> {
        let map = map.path()?;
        let record_key = RecordKey {
            map,
            key_hash: FxBuildHasher.hash_one(key),
            kind,
            site,
        };
        let Reads { records, keys, .. } = &mut self.reads;
        let id = *self.known.entry(record_key).or_insert_with(|| {
            keys.extend_from_slice(key);
            records.push(Record {
                map,
                key: keys.len() - key.len()..keys.len(),
                kind,
                site,
                reader: usize::MAX,
            });
            ReadId(records.len() as u32 - 1)
        });
        let record = &mut records[id.0 as usize];
        if record.reader != self.reader {
            record.reader = self.reader;
            self.own.push(id);
        }
        Some(id)
    }

    /// The reads of the template that has just run, in the order in which it first made them.
    pub(crate) fn end_template(&mut self) -> Vec<ReadId> {
        self.reader += 1;
        std::mem::take(&mut self.own)
    }
}

impl Reads {
    /// `None` for a look that is only a dependency.
    pub(crate) fn get(&self, id: ReadId) -> Option<Read<'_>> {
        let record = &self.records[id.0 as usize];
        Some(Read {
            kind: record.kind,
            span: record.site?.span(),
            record,
            reads: self,
        })
    }

    pub(crate) fn are_affected(&self, ids: &[ReadId], changes: &Changes) -> bool {
        let is_affected = |record: &Record| changes.affect(record.map, &self.keys[record.key.clone()], record.kind);
        !changes.start_from(&self.paths) || ids.iter().map(|id| &self.records[id.0 as usize]).any(is_affected)
    }

    /// Whether `ids` here and `other_ids` in `other` look at the same things, wherever they do so from.
    pub(crate) fn are_same(&self, ids: &[ReadId], other: &Self, other_ids: &[ReadId]) -> bool {
        let own = ids.iter().map(|&id| self.target(id));
        Arc::ptr_eq(&self.paths, &other.paths) && own.eq(other_ids.iter().map(|&id| other.target(id)))
    }

    fn target(&self, id: ReadId) -> (PathId, &[u8], ReadKind, bool) {
        let record = &self.records[id.0 as usize];
        (
            record.map,
            &self.keys[record.key.clone()],
            record.kind,
            record.site.is_some(),
        )
    }

    pub(crate) fn is_within(&self, inner: PathId, outer: PathId) -> bool {
        self.paths.is_within(inner, outer)
    }
}

impl<'a> Read<'a> {
    pub fn path(self) -> ValuePath {
        let mut segments = self.reads.paths.segments(self.record.map);
        segments.extend(self.key().map(|key| Segment::Key(String::from_utf8_lossy(key).into())));
        ValuePath(segments)
    }

    /// Puts the keys of [`Self::path`] into `keys`, with `None` for an index. That copies no key.
    pub fn write_keys(self, keys: &mut Vec<Option<&'a [u8]>>) {
        keys.clear();
        keys.extend(self.key().map(Some));
        let mut id = self.record.map;
        loop {
            let (parent, key) = match self.reads.paths.link(id) {
                PathLink::Root => break,
                PathLink::Key(parent, key) => (parent, Some(key.bytes())),
                PathLink::Index(parent, _) => (parent, None),
            };
            keys.push(key);
            id = *parent;
        }
        keys.reverse();
    }

    fn key(self) -> Option<&'a [u8]> {
        let is_lookup = matches!(self.kind, ReadKind::Found | ReadKind::Absent);
        is_lookup.then(|| &self.reads.keys[self.record.key.clone()])
    }
}

impl ValuePath {
    pub fn of_keys<'a>(keys: impl IntoIterator<Item = &'a str>) -> Self {
        Self(keys.into_iter().map(|key| Segment::Key(key.into())).collect())
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }
}

impl fmt::Display for ValuePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Key(key) if position == 0 => write!(formatter, "{key}")?,
                Segment::Key(key) => write!(formatter, ".{key}")?,
                Segment::Index(index) => write!(formatter, "[{index}]")?,
            }
        }
        Ok(())
    }
}
