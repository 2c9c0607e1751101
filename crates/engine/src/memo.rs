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
    pub(crate) fn all<'a>(&self, texts: impl Iterator<Item = &'a str>, work: impl Fn(&str) -> T) -> Vec<Arc<T>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut before = std::mem::take(&mut *known);
        let recall = |text: &str| {
            if let Some(result) = known.get(text) {
                return result.clone();
            }
            let (text, result) = before
                .remove_entry(text)
                .unwrap_or_else(|| (text.into(), Arc::new(work(text))));
            known.insert(text, result.clone());
            result
        };
        texts.map(recall).collect()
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
            let results = memo.all(texts.split(' '), |text| {
                worked.borrow_mut().push_str(text);
                text.to_owned()
            });
            assert!(results.iter().map(|result| result.as_str()).eq(texts.split(' ')));
        }
        assert_eq!(worked.into_inner(), "abca");
    }
}
