//! Keeps parsed files and built bases from one build to the next.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use manifix_diagnostic::FileId;
use rustc_hash::FxHashMap;

use crate::builder::Base;
use crate::parse::{Dialect, Parsed, parse};
use crate::{Kustomization, MappedText};

/// How many states of a file or a base are kept, so that a trial fix does not push out the real one.
const KEPT_VERSIONS: usize = 3;

/// Entries are checked against the files on each use, so it never needs to be told of a change. It must be used with
/// one [`ChartRenderer`](crate::ChartRenderer) only.
#[derive(Default)]
pub struct Cache {
    parsed: Versions<(FileId, Dialect), OfText<Parsed>>,
    kustomizations: Versions<FileId, OfText<Kustomization>>,
    bases: Versions<PathBuf, Base>,
}

struct OfText<T> {
    text: Arc<str>,
    value: Arc<T>,
}

/// For each key, the values that were used last, the latest first.
struct Versions<K, V>(Mutex<FxHashMap<K, Vec<Arc<V>>>>);

impl<K, V> Default for Versions<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Versions<K, V> {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<K, Vec<Arc<V>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `fits` runs outside the lock.
    fn find(&self, key: K, fits: impl Fn(&V) -> bool) -> Option<Arc<V>> {
        let versions = self.lock().get(&key)?.clone();
        let position = versions.iter().position(|version| fits(version))?;
        if position > 0 {
            self.put(key, &versions[position]);
        }
        Some(Arc::clone(&versions[position]))
    }

    fn put(&self, key: K, value: &Arc<V>) {
        let mut all = self.lock();
        let versions = all.entry(key).or_default();
        versions.retain(|version| !Arc::ptr_eq(version, value));
        versions.insert(0, Arc::clone(value));
        versions.truncate(KEPT_VERSIONS);
    }
}

impl<K: Copy + Eq + Hash, T> Versions<K, OfText<T>> {
    fn get_or_make(&self, key: K, text: &Arc<str>, make: impl FnOnce() -> T) -> Arc<T> {
        if let Some(found) = self.find(key, |version| Arc::ptr_eq(&version.text, text) || version.text == *text) {
            return Arc::clone(&found.value);
        }
        let value = Arc::new(make());
        let version = OfText {
            text: Arc::clone(text),
            value: Arc::clone(&value),
        };
        self.put(key, &Arc::new(version));
        value
    }
}

impl Cache {
    /// [`Kustomization::read`], which a build then need not do again.
    pub fn kustomization(&self, file: FileId, text: &Arc<str>) -> Arc<Kustomization> {
        self.kustomizations
            .get_or_make(file, text, || Kustomization::read(file, text))
    }

    pub(crate) fn parsed(&self, file: FileId, text: &Arc<str>, dialect: Dialect) -> Arc<Parsed> {
        self.parsed.get_or_make((file, dialect), text, || {
            parse(&MappedText::of_file(file, text), dialect)
        })
    }

    pub(crate) fn base(&self, folder: &Path, is_current: impl Fn(&Base) -> bool) -> Option<Arc<Base>> {
        self.bases.find(folder.to_owned(), is_current)
    }

    pub(crate) fn keep_base(&self, folder: &Path, base: &Arc<Base>) {
        self.bases.put(folder.to_owned(), base);
    }
}
