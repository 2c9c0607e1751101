//! The data whose reads are recorded, and how two versions of it differ.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Data, Entry, Map, ReadKind, Segment, Text, Value};

/// Data in which each map knows its path, so that a look at it can be recorded.
pub struct Tracked {
    root: Map,
    pub(crate) paths: Arc<Paths>,
}

/// The path of each map and list, as a link to that of its parent.
#[derive(Debug, Default)]
pub(crate) struct Paths(Vec<PathLink>);

/// An index into [`Paths`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PathId(pub(crate) u32);

#[derive(Debug)]
pub(crate) enum PathLink {
    Root,
    Key(PathId, Text),
    Index(PathId, usize),
}

impl Tracked {
    /// `root` must not be tracked yet, nor be nested deeper than a value may be.
    pub fn new(root: Map) -> Self {
        let mut paths = Paths::default();
        paths.add_map(&root, PathLink::Root);
        let paths = Arc::new(paths);
        Self { root, paths }
    }

    pub fn root(&self) -> &Map {
        &self.root
    }

    /// `None` if a template may tell them apart without any read. No template may be running on either.
    pub fn changes_to(&self, later: &Self) -> Option<Changes> {
        if self.root.is_empty() != later.root.is_empty() {
            return None;
        }
        let mut comparison = Comparison {
            earlier: &self.paths,
            later: &later.paths,
            changes: Changes {
                earlier_paths: self.paths.clone(),
                maps: FxHashMap::default(),
            },
        };
        comparison.maps(&self.root, &later.root, false);
        Some(comparison.changes)
    }
}

impl Paths {
    fn add_map(&mut self, map: &Map, link: PathLink) {
        // A map that is in two places goes by the first.
        if map.path().is_some() {
            return;
        }
        let path = self.add(link);
        map.set_path(path);
        map.mark_shared();
        for entry in map.entries().iter().filter(|entry| entry.value.is_collection()) {
            self.add_value(&entry.value, PathLink::Key(path, entry.key.clone()));
        }
    }

    fn add_value(&mut self, value: &Value, link: PathLink) {
        match &value.data {
            Data::Map(map) => self.add_map(map, link),
            Data::List(list) => {
                let path = self.add(link);
                for (index, item) in list.items().iter().enumerate() {
                    self.add_value(item, PathLink::Index(path, index));
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, link: PathLink) -> PathId {
        self.0.push(link);
        PathId(self.0.len() as u32 - 1)
    }

    pub(crate) fn link(&self, id: PathId) -> &PathLink {
        &self.0[id.0 as usize]
    }

    /// Whether `inner` has its place somewhere in `outer`.
    pub(crate) fn is_within(&self, inner: PathId, outer: PathId) -> bool {
        let parent = |&id: &PathId| match *self.link(id) {
            PathLink::Root => None,
            PathLink::Key(parent, _) | PathLink::Index(parent, _) => Some(parent),
        };
        std::iter::successors(Some(inner), parent).any(|id| id == outer)
    }

    /// From the root inwards.
    pub(crate) fn segments(&self, mut id: PathId) -> Vec<Segment> {
        let mut segments = Vec::new();
        loop {
            let (parent, segment) = match self.link(id) {
                PathLink::Root => break,
                PathLink::Key(parent, key) => (parent, Segment::Key(key.to_string())),
                PathLink::Index(parent, index) => (parent, Segment::Index(*index)),
            };
            segments.push(segment);
            id = *parent;
        }
        segments.reverse();
        segments
    }
}

/// Where one version of the tracked data differs from an earlier one, be it only in where a value is written.
pub struct Changes {
    earlier_paths: Arc<Paths>,
    /// Each earlier map that differs in any way, at any depth.
    maps: FxHashMap<PathId, MapChange>,
}

#[derive(Default)]
struct MapChange {
    /// The keys whose lookup gives something else, sorted. A map that only differs inside is still the same map.
    keys: Vec<Text>,
    /// Whether going through the entries shows a difference.
    has_other_entries: bool,
}

impl Changes {
    pub(crate) fn start_from(&self, paths: &Arc<Paths>) -> bool {
        Arc::ptr_eq(&self.earlier_paths, paths)
    }

    /// Whether a read of the earlier data would now see something else.
    pub(crate) fn affect(&self, map: PathId, key: &[u8], kind: ReadKind) -> bool {
        self.maps.get(&map).is_some_and(|change| match kind {
            ReadKind::Found | ReadKind::Absent => change.keys.binary_search_by(|it| it.bytes().cmp(key)).is_ok(),
            ReadKind::Keys => change.has_other_entries,
            ReadKind::Whole => true,
        })
    }
}

/// How two values in the same place differ, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Difference {
    None,
    /// They are maps, and only a look into them shows it.
    Inside,
    Evident,
}

struct Comparison<'a> {
    earlier: &'a Paths,
    later: &'a Paths,
    changes: Changes,
}

impl Comparison<'_> {
    /// Notes how two maps differ, and returns whether they do.
    fn maps(&mut self, old: &Map, new: &Map, has_other_origin: bool) -> bool {
        let mut change = MapChange::default();
        let mut differs_inside = false;
        let (old_entries, new_entries) = (old.entries(), new.entries());
        let mut unpaired = new_entries.iter().peekable();
        for entry in old_entries.iter() {
            while let Some(added) = unpaired.next_if(|other| other.key.bytes() < entry.key.bytes()) {
                change.keys.push(added.key.clone());
            }
            let Some(other) = unpaired.next_if(|other| other.key == entry.key) else {
                change.keys.push(entry.key.clone());
                continue;
            };
            change.has_other_entries |= !is_written_alike(entry, other);
            match self.values(&entry.value, &other.value, self.is_home(old, entry)) {
                Difference::None => {}
                Difference::Inside => differs_inside = true,
                Difference::Evident => change.keys.push(entry.key.clone()),
            }
        }
        change.keys.extend(unpaired.map(|added| added.key.clone()));
        change.has_other_entries |= !change.keys.is_empty();

        let differs = change.has_other_entries || differs_inside || has_other_origin;
        if differs && let Some(path) = old.path() {
            let known = self.changes.maps.entry(path).or_default();
            known.has_other_entries |= change.has_other_entries;
            known.keys.append(&mut change.keys);
            known.keys.sort_by(|a, b| a.bytes().cmp(b.bytes()));
        }
        differs
    }

    /// Reads of a map are recorded under one path. So only at its home is a difference left for those to meet.
    fn values(&mut self, old: &Value, new: &Value, is_home: bool) -> Difference {
        let has_other_origin = old.origin != new.origin;
        let is_same = match (&old.data, &new.data) {
            (Data::Map(old), Data::Map(new)) => {
                let differs = self.maps(old, new, has_other_origin);
                let is_same_map = self.have_same_path(old.path(), new.path()) && old.is_empty() == new.is_empty();
                if is_same_map && differs && is_home {
                    return Difference::Inside;
                }
                is_same_map && !differs
            }
            (Data::List(old), Data::List(new)) => {
                let mut pairs = old.items().iter().zip(new.items());
                old.items().len() == new.items().len()
                    && pairs.all(|(old, new)| self.values(old, new, false) == Difference::None)
            }
            (Data::Str(old), Data::Str(new)) => old.is_identical(new),
            (Data::Nil, Data::Nil) => true,
            (Data::Bool(old), Data::Bool(new)) => old == new,
            (Data::Float(old), Data::Float(new)) => old.to_bits() == new.to_bits(),
            (Data::Int(old, old_type), Data::Int(new, new_type)) => (old, old_type) == (new, new_type),
            _ => false,
        };
        if is_same && !has_other_origin {
            Difference::None
        } else {
            Difference::Evident
        }
    }

    /// Whether `entry` of the earlier `parent` holds a map that goes by the path of that entry.
    fn is_home(&self, parent: &Map, entry: &Entry) -> bool {
        let path = entry.value.as_map().and_then(Map::path);
        match path.map(|path| self.earlier.link(path)) {
            Some(PathLink::Key(above, key)) => Some(*above) == parent.path() && *key == entry.key,
            _ => false,
        }
    }

    fn have_same_path(&self, old: Option<PathId>, new: Option<PathId>) -> bool {
        let Some((old, new)) = old.zip(new) else { return false };
        match (self.earlier.link(old), self.later.link(new)) {
            (PathLink::Root, PathLink::Root) => true,
            (PathLink::Key(old, old_key), PathLink::Key(new, new_key)) => {
                old_key == new_key && self.have_same_path(Some(*old), Some(*new))
            }
            (PathLink::Index(old, old_index), PathLink::Index(new, new_index)) => {
                old_index == new_index && self.have_same_path(Some(*old), Some(*new))
            }
            _ => false,
        }
    }
}

fn is_written_alike(old: &Entry, new: &Entry) -> bool {
    old.key.is_identical(&new.key) && old.value.origin == new.value.origin
}
