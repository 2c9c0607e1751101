//! Has the worker take Secrets out of a snapshot before it is stored or shared.

use manifix_filetype::{Language, describes_its_folder};
use manifix_protocol::{File, Query, QueryResult};

use crate::WorkerClient;
use crate::checker::Failure;
use crate::json::to_json;
use crate::snapshot::{Document, Snapshot};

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
        let is_project = may_be_project(&snapshot.manifests.files);
        let project_had_secret = is_project && self.remove_secrets_of_project(snapshot).await?;
        // It belongs to a chart that is no longer there, so nothing tells which part of it is secret.
        if !is_project {
            snapshot.render.set.clear();
        }

        let mut previous = std::mem::take(&mut self.cache);
        for (language, text) in single_texts_of(snapshot, is_project) {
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
        Ok(project_had_secret || self.cache.iter().any(|redaction| redaction.redacted.is_some()))
    }

    async fn remove_secrets_of_project(&self, snapshot: &mut Snapshot) -> Result<bool, Failure> {
        let documents = &mut snapshot.manifests.files;
        let file_of = |document: &Document| File {
            name: document.name.clone(),
            text: document.text.clone(),
        };
        let files: Vec<File> = documents.iter().map(file_of).collect();
        let json = to_json(&(&files, &snapshot.render.set));
        let result = self.checker.run_without_context(Query::RedactProject, &json).await?;
        let QueryResult::RedactedProject(redacted, set) = result else {
            return Err(Failure::Crashed);
        };
        let had_secret = redacted != files || set != snapshot.render.set;
        for (document, file) in documents.iter_mut().zip(redacted) {
            document.text = file.text;
        }
        snapshot.render.set = set;
        Ok(had_secret)
    }
}

/// Whether a part of `files` may end up in a Secret, even if their `Chart.yaml` is closed or still to be opened.
fn may_be_project(files: &[Document]) -> bool {
    files.iter().any(|file| {
        let reads_values = files.len() > 1 && file.text.contains(".Values");
        let is_named_so = describes_its_folder(&file.name) || file.name.contains("values");
        reads_values || is_named_so || file.text.contains("ecretGenerator")
    })
}

/// Those that are searched each by itself.
fn single_texts_of(snapshot: &mut Snapshot, is_project: bool) -> Vec<(Language, &mut String)> {
    let manifests = snapshot.manifests.files.iter_mut().filter(|_| !is_project);
    let mut texts = Vec::new();
    for file in manifests.chain(&mut snapshot.sources.files) {
        let language = Language::of_name(&file.name).unwrap_or(Language::Yaml);
        texts.push((language, &mut file.text));
    }
    texts.push((Language::Yaml, &mut snapshot.resource));
    texts
}
