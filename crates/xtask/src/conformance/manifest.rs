//! Takes a file of manifests apart.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use manifix_diagnostic::Span;
use manifix_yaml::{Document, split_documents};
use serde_json::Value;

pub(super) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| path.display().to_string())
}

fn object(text: &str, span: Span) -> Option<Value> {
    Some(Document::parse(text, span).ok()?.root()?.to_json())
}

/// The documents that parse.
pub(super) fn objects(text: &str) -> Vec<Value> {
    split_documents(text)
        .into_iter()
        .filter_map(|span| object(text, span))
        .collect()
}

/// The documents of a file as they are written, in two groups. Either may be empty.
pub(super) struct Parts {
    pub(super) crds: String,
    pub(super) rest: String,
}

pub(super) fn separate_crds(text: &str) -> Parts {
    let mut crds = Vec::new();
    let mut rest = Vec::new();
    for span in split_documents(text) {
        match Document::parse(text, span).as_ref().map(Document::root) {
            Ok(None) => {}
            Ok(Some(root)) if root.to_json()["kind"] == "CustomResourceDefinition" => crds.push(span.of(text)),
            _ => rest.push(span.of(text)),
        }
    }
    Parts {
        crds: crds.join("\n---\n"),
        rest: rest.join("\n---\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crds_are_parted_from_other_documents_even_broken_ones() {
        let Parts { crds, rest } =
            separate_crds("# A comment\n---\nkind: [\n---\nkind: CustomResourceDefinition\n---\nkind: A");
        assert_eq!(crds, "kind: CustomResourceDefinition\n");
        assert_eq!(rest, "kind: [\n\n---\nkind: A");
    }
}
