//! Finds the files that have a name in them, which each overlay may ask about the whole workspace.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use manifix_diagnostic::FileId;
use rustc_hash::FxHashMap;

use crate::Workspace;

/// Making the index costs about as much as searching all files this many times.
const SEARCHES_WITHOUT_INDEX: usize = 16;

#[derive(Default)]
pub(crate) struct WordIndex {
    searches: AtomicUsize,
    files_by_word: OnceLock<FxHashMap<Box<str>, Vec<FileId>>>,
}

impl Workspace {
    /// Whether a file that `counts` has `name`, and not just as a part of a longer word.
    pub(crate) fn has_file_with(&self, name: &str, counts: impl Fn(FileId) -> bool) -> bool {
        let has_name = |file: FileId| counts(file) && has_whole(&self.file(file).text, name);
        match self.files_with_rarest_word(name) {
            Some(files) => files.iter().copied().any(has_name),
            None => self.file_ids().any(has_name),
        }
    }

    /// `None` if all files have to be searched.
    fn files_with_rarest_word(&self, name: &str) -> Option<&[FileId]> {
        let index = &self.cache.of_inputs.words;
        if index.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_WITHOUT_INDEX {
            return None;
        }
        let files_by_word = index.files_by_word.get_or_init(|| self.index_words());
        let files_of = |word: &str| files_by_word.get(word).map_or(&[][..], Vec::as_slice);
        words(name).map(files_of).min_by_key(|files| files.len())
    }

    fn index_words(&self) -> FxHashMap<Box<str>, Vec<FileId>> {
        let mut files_by_word: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for entry in self.entries() {
            for word in words(&entry.file.text) {
                let files = files_by_word.entry(word).or_default();
                if files.last() != Some(&entry.id) {
                    files.push(entry.id);
                }
            }
        }
        let owned = files_by_word.into_iter().map(|(word, files)| (word.into(), files));
        owned.collect()
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.')
}

/// A slash parts words too, so that the path of a JSON patch shows the key that it adds.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn has_whole(text: &str, name: &str) -> bool {
    let is_whole =
        |start: usize| !text[..start].ends_with(is_in_word) && !text[start + name.len()..].starts_with(is_in_word);
    // The first test is several times as quick, and most texts fail it.
    text.contains(name) && text.match_indices(name).any(|(start, _)| is_whole(start))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{File, Version};

    #[test]
    fn the_answers_are_the_same_before_and_after_the_index_is_made() {
        let mut workspace = Workspace::bundled(Version::NEWEST);
        let own = workspace.add(File::new("own.yaml", "name: till\n"));
        workspace.add(File::new("other.yaml", "shop.example/tier: web-1\n"));
        for _ in 0..SEARCHES_WITHOUT_INDEX {
            let names = ["shop.example/tier", "web-1", "web", "tier/web-1", "till"];
            let found = names.map(|name| workspace.has_file_with(name, |file| file != own));
            assert_eq!(found, [true, true, false, false, false]);
        }
    }
}
