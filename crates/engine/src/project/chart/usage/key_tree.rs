//! The keys of the values that a chart reads or has a default for.

use manifix_helm::template::{Data, Value};

use super::{KeyPath, Step};

/// How deep keys are told apart. Whatever lies deeper counts as read.
pub(super) const MAX_DEPTH: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeyTree {
    /// Sorted by name.
    keys: Vec<(String, KeyTree)>,
    /// What holds for every item of a list, or for every entry of a map that is gone through.
    each: Option<Box<KeyTree>>,
    /// What may hold for any of `keys`, since a template computes which one it means.
    computed: Option<Box<KeyTree>>,
    /// Whether a template or Helm looks at it, or at something in it.
    pub(crate) is_read: bool,
    /// Whether it switches a dependency on and off.
    pub(crate) is_condition: bool,
    pub(crate) default: Option<Shape>,
    pub(crate) reach: Reach,
}

/// Which keys below a value may have an effect, from the fewest to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// Only those that the tree holds.
    #[default]
    Named,
    /// Also those that a helper of a missing library reads.
    MissingHelper,
    /// Also those that a subchart reads which is missing or switched off.
    AbsentSubchart,
    /// All of them, as under `toYaml`.
    Whole,
}

/// What sort of value a default is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A null or an empty string, which often stands in for a value of any sort.
    Unset,
    Switch,
    Scalar,
    List,
    Map,
}

impl KeyTree {
    pub(crate) fn key(&self, key: &str) -> Option<&Self> {
        let index = self.search(key.as_bytes()).ok()?;
        Some(&self.keys[index].1)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.keys.iter().map(|(key, tree)| (key.as_str(), tree))
    }

    pub(crate) fn each(&self) -> Option<&Self> {
        self.each.as_deref()
    }

    /// Whether it is known to be a map.
    pub(crate) fn has_keys(&self) -> bool {
        self.default == Some(Shape::Map) || !self.keys.is_empty()
    }

    /// The trees that speak of the value under `key`.
    pub(crate) fn matching(&self, key: &str) -> impl Iterator<Item = &Self> + use<'_> {
        let named = self.key(key);
        let computed = named.and(self.computed.as_deref());
        named.into_iter().chain(computed).chain(self.each())
    }

    pub(crate) fn at(&self, path: &KeyPath) -> Option<&Self> {
        path.0.iter().try_fold(self, |tree, step| match step {
            Step::Key(key) => tree.key(key),
            Step::Each => tree.each(),
            Step::Computed => tree.computed.as_deref(),
        })
    }

    /// Gives the tree at `path`.
    pub(super) fn add_read(&mut self, path: &KeyPath, reach: Reach) -> &mut Self {
        let mut tree = self;
        for step in path.0.iter().take(MAX_DEPTH) {
            tree = tree.child_mut(step);
            tree.is_read = true;
        }
        let reach = if path.0.len() > MAX_DEPTH { Reach::Whole } else { reach };
        // That says nothing of any one key, and the renderings show which it is.
        if path.0.last() != Some(&Step::Computed) {
            tree.reach = tree.reach.max(reach);
        }
        tree
    }

    /// As [`Self::add_read`], for keys as a rendering has them. `None` stands for any item or entry.
    pub(super) fn add_actual_read(&mut self, path: &[Option<&[u8]>], reach: Reach) {
        let mut tree = self;
        for key in path.iter().take(MAX_DEPTH) {
            tree = match key {
                Some(key) => tree.key_mut(key),
                None => tree.child_mut(&Step::Each),
            };
            tree.is_read = true;
        }
        let reach = if path.len() > MAX_DEPTH { Reach::Whole } else { reach };
        tree.reach = tree.reach.max(reach);
    }

    pub(super) fn at_mut(&mut self, path: &KeyPath) -> &mut Self {
        path.0.iter().fold(self, Self::child_mut)
    }

    pub(super) fn add_defaults(&mut self, value: &Value, depth: usize) {
        self.default = Some(match &value.data {
            Data::Map(_) => Shape::Map,
            Data::List(_) => Shape::List,
            Data::Bool(_) => Shape::Switch,
            Data::Nil => Shape::Unset,
            Data::Str(text) if text.is_empty() => Shape::Unset,
            _ => Shape::Scalar,
        });
        if depth == MAX_DEPTH {
            self.reach = Reach::Whole;
        } else if let Some(map) = value.as_map() {
            for entry in map.entries().iter() {
                self.key_mut(entry.key.bytes()).add_defaults(&entry.value, depth + 1);
            }
        } else if let Some(list) = value.as_list() {
            for item in list.items() {
                self.child_mut(&Step::Each).add_defaults(item, depth + 1);
            }
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.is_read |= other.is_read;
        self.is_condition |= other.is_condition;
        self.default = self.default.or(other.default);
        self.reach = self.reach.max(other.reach);
        for (key, tree) in &other.keys {
            self.key_mut(key.as_bytes()).merge(tree);
        }
        if let Some(each) = &other.each {
            self.child_mut(&Step::Each).merge(each);
        }
    }

    fn search(&self, key: &[u8]) -> Result<usize, usize> {
        self.keys.binary_search_by(|(name, _)| name.as_bytes().cmp(key))
    }

    fn key_mut(&mut self, key: &[u8]) -> &mut Self {
        let index = self.search(key).unwrap_or_else(|_| {
            // Bytes that are not UTF-8 have another name here.
            let name = String::from_utf8_lossy(key).into_owned();
            self.search(name.as_bytes()).unwrap_or_else(|index| {
                self.keys.insert(index, (name, Self::default()));
                index
            })
        });
        &mut self.keys[index].1
    }

    fn child_mut(&mut self, step: &Step) -> &mut Self {
        match step {
            Step::Key(key) => self.key_mut(key.as_bytes()),
            Step::Each => self.each.get_or_insert_default(),
            Step::Computed => self.computed.get_or_insert_default(),
        }
    }
}
