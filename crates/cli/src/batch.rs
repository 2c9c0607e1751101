//! Hands the input to the engine in the portions that it judges: each manifest by itself, and the Go files together.

use anyhow::Result;
use manifix_engine::{Content, Engine, SourceFile, is_go};

use crate::args::Input;
use crate::source::{self, Source};
use crate::surroundings::Surroundings;

/// What became of one file.
pub(crate) enum Item<T> {
    Judged(Source, T),
    /// It was found in a folder, and is not meant for kubectl.
    Skipped(Source, Content),
    Unreadable(anyhow::Error),
}

/// Reports each file, manifests first. One that cannot be read does not stop the others.
pub(crate) fn judge<T>(
    engine: &Engine,
    input: &Input,
    manifest: impl Fn(&str, Option<Content>) -> T,
    go: impl Fn(&[SourceFile]) -> Vec<T>,
    mut report: impl FnMut(Item<T>) -> Result<()>,
) -> Result<()> {
    let mut go_sources = Vec::new();
    let mut surroundings = Surroundings::default();
    for path in &input.paths {
        let may_skip = input.skip_others || path.is_dir();
        for source in source::read_all(std::slice::from_ref(path), source::MANIFESTS_AND_GO) {
            match source {
                Err(error) => report(Item::Unreadable(error))?,
                Ok(source) if is_go(&source.file) => go_sources.push(source),
                Ok(source) => {
                    let (text, known) = (&source.file.text, surroundings.content_of(&source));
                    // Standard input is never skipped, or a failed `helm template` would pass.
                    let content =
                        (may_skip && source.path.is_some()).then(|| known.unwrap_or_else(|| engine.classify(text)));
                    match content.filter(|content| content.is_skipped_in_folders()) {
                        Some(content) => report(Item::Skipped(source, content))?,
                        None => {
                            let result = manifest(text, known);
                            report(Item::Judged(source, result))?;
                        }
                    }
                }
            }
        }
    }
    if go_sources.is_empty() {
        return Ok(());
    }
    let files: Vec<_> = go_sources.iter().map(|source| source.file.clone()).collect();
    go_sources
        .into_iter()
        .zip(go(&files))
        .try_for_each(|(source, result)| report(Item::Judged(source, result)))
}
