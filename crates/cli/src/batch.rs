//! Hands the input to the engine in the portions that it judges: each manifest by itself, and the Go files together.

use anyhow::Result;
use manifix_engine::{SourceFile, is_go};

use crate::args::Input;
use crate::source::{self, Source};

/// Each file with its result, manifests first. One that cannot be read does not stop the others.
pub(crate) fn judge<T>(
    input: &Input,
    manifest: impl Fn(&str) -> T,
    go: impl Fn(&[SourceFile]) -> Vec<T>,
    mut report: impl FnMut(Result<(Source, T)>) -> Result<()>,
) -> Result<()> {
    let mut go_sources = Vec::new();
    for source in source::read_all(&input.paths, source::MANIFESTS_AND_GO) {
        match source {
            Ok(source) if is_go(&source.file) => go_sources.push(source),
            Ok(source) => {
                let result = manifest(&source.file.text);
                report(Ok((source, result)))?;
            }
            Err(error) => report(Err(error))?,
        }
    }
    if go_sources.is_empty() {
        return Ok(());
    }
    let files: Vec<_> = go_sources.iter().map(|source| source.file.clone()).collect();
    go_sources.into_iter().zip(go(&files)).map(Ok).try_for_each(report)
}
