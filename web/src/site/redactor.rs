//! Has the engine take Secrets out of a snapshot before it is stored or shared.

use crate::Checker;
use crate::checker::Failure;
use crate::snapshot::{Snapshot, is_go};

pub(super) struct Screen {
    checker: Checker,
    /// The texts of the last snapshot. A keystroke changes only one of them.
    seen: Vec<Seen>,
}

struct Seen {
    text: String,
    is_go: bool,
    /// `None` if it holds no Secret.
    kept: Option<String>,
}

impl Screen {
    pub(super) fn new(checker: Checker) -> Self {
        Self {
            checker,
            seen: Vec::new(),
        }
    }

    /// Tells whether there was one. After a failure, `snapshot` may still hold some.
    pub(super) async fn remove_secrets(&mut self, snapshot: &mut Snapshot) -> Result<bool, Failure> {
        let mut before = std::mem::take(&mut self.seen);
        let files = snapshot.manifests.files.iter_mut().chain(&mut snapshot.sources.files);
        let texts = files
            .map(|file| (is_go(&file.name), &mut file.text))
            .chain([(false, &mut snapshot.resource)]);
        for (is_go, text) in texts {
            let seen = match before.iter().position(|seen| seen.is_go == is_go && seen.text == *text) {
                Some(index) => before.swap_remove(index),
                None => Seen {
                    kept: self.checker.without_secrets(text, is_go).await?,
                    text: text.clone(),
                    is_go,
                },
            };
            if let Some(kept) = &seen.kept {
                text.clone_from(kept);
            }
            self.seen.push(seen);
        }
        Ok(self.seen.iter().any(|seen| seen.kept.is_some()))
    }
}
