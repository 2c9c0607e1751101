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
}
