//! A keystroke changes one document, so what is known of the others is kept.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// Remembers a result for each of the texts that it was last asked about, and forgets all others.
pub(crate) struct Memo<T>(Mutex<FxHashMap<Box<str>, Arc<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    /// The result for each of `texts`. `work` runs only on those that the last call did not have.
    pub(crate) fn get_all<'a>(&self, texts: impl Iterator<Item = &'a str>, work: impl Fn(&str) -> T) -> Vec<Arc<T>> {
        let mut current = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut previous = std::mem::take(&mut *current);
        let mut results = Vec::new();
        for text in texts {
            if let Some(result) = current.get(text) {
                results.push(result.clone());
                continue;
            }
            let (text, result) = match previous.remove_entry(text) {
                Some(known) => known,
                None => (text.into(), Arc::new(work(text))),
            };
            results.push(result.clone());
            current.insert(text, result);
        }
        results
    }
}

/// Remembers a result for each text, for as long as someone else holds that result.
#[cfg(feature = "full")]
pub(crate) struct SharedMemo<T>(Mutex<SharedResults<T>>);

#[cfg(feature = "full")]
struct SharedResults<T> {
    by_text: FxHashMap<Box<str>, std::sync::Weak<T>>,
    /// How many bytes of text may be added before the texts of dropped results are cleared out.
    room: usize,
}

#[cfg(feature = "full")]
impl<T> Default for SharedMemo<T> {
    fn default() -> Self {
        Self(Mutex::new(SharedResults {
            by_text: FxHashMap::default(),
            room: 0,
        }))
    }
}

#[cfg(feature = "full")]
impl<T> SharedMemo<T> {
    /// The result for `text`. Other threads go on while `work` runs.
    pub(crate) fn get(&self, text: &str, work: impl FnOnce(&str) -> T) -> Arc<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().find(text) {
            return known;
        }
        let result = Arc::new(work(text));
        let mut results = lock();
        // Callers compare results by address, so the first one stands.
        if let Some(known) = results.find(text) {
            return known;
        }
        results.insert(text, &result);
        result
    }
}

#[cfg(feature = "full")]
impl<T> SharedResults<T> {
    fn find(&self, text: &str) -> Option<Arc<T>> {
        self.by_text.get(text)?.upgrade()
    }

    fn insert(&mut self, text: &str, result: &Arc<T>) {
        if text.len() > self.room {
            self.by_text.retain(|_, result| result.strong_count() > 0);
            self.room = self.by_text.keys().map(|text| text.len()).sum();
        }
        self.room = self.room.saturating_sub(text.len());
        self.by_text.insert(text.into(), Arc::downgrade(result));
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn works_only_on_what_the_last_call_lacked() {
        let (memo, worked) = (Memo::default(), RefCell::new(String::new()));
        for texts in ["a b a", "b c", "a c"] {
            let results = memo.get_all(texts.split(' '), |text| {
                worked.borrow_mut().push_str(text);
                text.to_owned()
            });
            assert!(results.iter().map(|result| result.as_str()).eq(texts.split(' ')));
        }
        assert_eq!(worked.into_inner(), "abca");
    }

    #[test]
    fn a_shared_result_lasts_while_it_is_held() {
        let memo = SharedMemo::default();
        let held = memo.get("a", |_| 1);
        assert_eq!(*memo.get("a", |_| 2), 1);
        drop(held);
        assert_eq!(*memo.get("a", |_| 3), 3);
    }
}
