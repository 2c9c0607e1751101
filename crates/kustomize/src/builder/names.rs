//! Finds the objects that have or had a name, so that a run of patches does not go over all objects for each.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::resource::Resource;

/// Making the index costs about as much as going over the objects this many times.
const SEARCHES_WITHOUT_INDEX: usize = 8;

/// Of one list of objects. It must be told of each renaming, and be replaced when an object comes or goes.
#[derive(Default)]
pub(super) struct NameIndex {
    searches: usize,
    positions: FxHashMap<Arc<str>, Vec<usize>>,
}

impl NameIndex {
    /// In order, the positions of the objects that have or had `name`, and maybe of others.
    pub(super) fn candidates(&mut self, name: Option<&str>, resources: &[Resource]) -> Vec<usize> {
        self.searches += 1;
        let Some(name) = name.filter(|_| self.is_in_use()) else {
            return (0..resources.len()).collect();
        };
        if self.positions.is_empty() {
            for (position, resource) in resources.iter().enumerate() {
                self.add(position, resource);
            }
        }
        self.positions.get(name).cloned().unwrap_or_default()
    }

    /// The object at `position` may have a new name.
    pub(super) fn note_change(&mut self, position: usize, resource: &Resource) {
        if !self.positions.is_empty() {
            self.add(position, resource);
        }
    }

    fn is_in_use(&self) -> bool {
        self.searches > SEARCHES_WITHOUT_INDEX
    }

    fn add(&mut self, position: usize, resource: &Resource) {
        for id in resource.ids() {
            let positions = self.positions.entry(Arc::clone(&id.name)).or_default();
            if let Err(place) = positions.binary_search(&position) {
                positions.insert(place, position);
            }
        }
    }
}
