//! A list in which each value is held once.

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) struct Interner<T> {
    values: Vec<T>,
    indexes: HashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub(crate) fn new() -> Self {
        Self {
            values: Vec::new(),
            indexes: HashMap::new(),
        }
    }

    /// The index of `value`, which is added if it is new.
    pub(crate) fn intern(&mut self, value: T) -> usize {
        *self.indexes.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }

    pub(crate) fn get(&self, index: usize) -> &T {
        &self.values[index]
    }

    pub(crate) fn into_values(self) -> Vec<T> {
        self.values
    }
}
