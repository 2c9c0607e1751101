//! Has the worker take Secrets out of a snapshot before it is stored or shared.

use manifix_filetype::Language;

use crate::WorkerClient;
use crate::checker::Failure;
use crate::snapshot::Snapshot;

pub(super) struct Redactor {
    checker: WorkerClient,
    /// The results for the texts of the last snapshot. A keystroke changes only one of them.
    cache: Vec<Redaction>,
}

struct Redaction {
    text: String,
    language: Language,
    /// `None` if `text` holds no Secret.
    redacted: Option<String>,
}

impl Redactor {
    pub(super) fn new(checker: WorkerClient) -> Self {
        Self {
            checker,
            cache: Vec::new(),
        }
    }

    /// Returns whether there was a Secret. After a failure, `snapshot` may still hold some.
    pub(super) async fn remove_secrets(&mut self, snapshot: &mut Snapshot) -> Result<bool, Failure> {
        let mut previous = std::mem::take(&mut self.cache);
        for (language, text) in texts_of(snapshot) {
            let cached = previous
                .iter()
                .position(|cached| cached.language == language && cached.text == *text);
            let redaction = match cached {
                Some(index) => previous.swap_remove(index),
                None => {
                    let redacted = self.checker.without_secrets(text, language).await?;
                    Redaction {
                        text: text.clone(),
                        language,
                        redacted,
                    }
                }
            };
            if let Some(redacted) = &redaction.redacted {
                text.clone_from(redacted);
            }
            self.cache.push(redaction);
        }
        Ok(self.cache.iter().any(|redaction| redaction.redacted.is_some()))
    }
}

fn texts_of(snapshot: &mut Snapshot) -> Vec<(Language, &mut String)> {
    let mut texts = Vec::new();
    for file in snapshot.manifests.files.iter_mut().chain(&mut snapshot.sources.files) {
        let language = Language::of_name(&file.name).unwrap_or(Language::Yaml);
        texts.push((language, &mut file.text));
    }
    texts.push((Language::Yaml, &mut snapshot.resource));
    texts
}
