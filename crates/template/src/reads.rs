//! Records which parts of the tracked data the templates looked at.

use std::fmt;
use std::hash::BuildHasher;

use manifix_diagnostic::FileSpan;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::origin::ReadId;
use crate::{Data, Map, Site, Text, Value};

/// The way from the root of the tracked data to a value. It displays as `a.b[0].c`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValuePath(pub Vec<Segment>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    Key(String),
    Index(usize),
}

/// One look at the tracked data from one place in a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Read {
    pub path: ValuePath,
    pub kind: ReadKind,
    /// The field or the command that looked. `None` in an archive.
    pub span: Option<FileSpan>,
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
pub struct Reads {
    paths: Vec<PathLink>,
    records: Vec<Record>,
    known: FxHashMap<RecordKey, ReadId>,
}

/// An index into [`Reads::paths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PathId(pub(crate) u32);

#[derive(Debug)]
enum PathLink {
    Root,
    Key(PathId, Text),
    Index(PathId, usize),
}

#[derive(Debug)]
struct Record {
    map: PathId,
    key: Option<Box<[u8]>>,
    kind: ReadKind,
    site: Site,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct RecordKey {
    map: PathId,
    key_hash: u64,
    kind: ReadKind,
    site: Site,
}

impl Reads {
    /// In the order in which they first happened.
    pub fn iter(&self) -> impl Iterator<Item = Read> {
        self.records.iter().map(|record| Read {
            path: self.path_of_record(record),
            kind: record.kind,
            span: record.site.span(),
        })
    }

    /// Gives each map in `root` its path.
    pub(crate) fn track(&mut self, root: &Map) {
        self.track_map(root, PathLink::Root);
    }

    fn track_map(&mut self, map: &Map, link: PathLink) {
        // A map that is in two places goes by the first.
        if map.path().is_some() {
            return;
        }
        let path = self.add_path(link);
        map.set_path(path);
        map.mark_shared();
        for entry in map.entries().iter().filter(|entry| entry.value.is_collection()) {
            self.track_value(&entry.value, PathLink::Key(path, entry.key.clone()));
        }
    }

    fn track_value(&mut self, value: &Value, link: PathLink) {
        match &value.data {
            Data::Map(map) => self.track_map(map, link),
            Data::List(list) => {
                let path = self.add_path(link);
                for (index, item) in list.items().iter().enumerate() {
                    self.track_value(item, PathLink::Index(path, index));
                }
            }
            _ => {}
        }
    }

    fn add_path(&mut self, link: PathLink) -> PathId {
        self.paths.push(link);
        PathId(self.paths.len() as u32 - 1)
    }

    /// Records a look at `map`, or at one key of it. `None` if the map is not tracked.
    pub(crate) fn record(&mut self, map: &Map, key: Option<&[u8]>, kind: ReadKind, site: Site) -> Option<ReadId> {
        let map = map.path()?;
        let record_key = RecordKey {
            map,
            key_hash: FxBuildHasher.hash_one(key),
            kind,
            site,
        };
        let id = self.known.entry(record_key).or_insert_with(|| {
            let key = key.map(Box::from);
            self.records.push(Record { map, key, kind, site });
            ReadId(self.records.len() as u32 - 1)
        });
        Some(*id)
    }

    /// Whether `inner` has its place somewhere in `outer`.
    pub(crate) fn is_within(&self, inner: PathId, outer: PathId) -> bool {
        let parent = |id: &PathId| match self.paths[id.0 as usize] {
            PathLink::Root => None,
            PathLink::Key(parent, _) | PathLink::Index(parent, _) => Some(parent),
        };
        std::iter::successors(Some(inner), parent).any(|id| id == outer)
    }

    pub(crate) fn path_of(&self, read: ReadId) -> ValuePath {
        self.path_of_record(&self.records[read.0 as usize])
    }

    fn path_of_record(&self, record: &Record) -> ValuePath {
        let last_key = record.key.as_deref().map(String::from_utf8_lossy);
        let mut segments = Vec::from_iter(last_key.map(|key| Segment::Key(key.into())));
        let mut id = record.map;
        loop {
            let (parent, segment) = match &self.paths[id.0 as usize] {
                PathLink::Root => break,
                PathLink::Key(parent, key) => (parent, Segment::Key(key.to_string())),
                PathLink::Index(parent, index) => (parent, Segment::Index(*index)),
            };
            segments.push(segment);
            id = *parent;
        }
        segments.reverse();
        ValuePath(segments)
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
