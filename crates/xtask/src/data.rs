//! YAML in one form, so that two generators' output can be compared as data.

use std::io;

use anyhow::{Result, anyhow};
use manifix_yaml::{Document, split_documents};
use serde_json::Value as Json;

/// Prints each document of standard input as JSON. Descriptions go, because those of imported types differ in wording.
pub(crate) fn run() -> Result<()> {
    let text = io::read_to_string(io::stdin())?;
    for span in split_documents(&text) {
        let document = Document::parse(&text, span).map_err(|error| anyhow!("{}", error.problem))?;
        if let Some(root) = document.root() {
            println!("{:#}", without_descriptions(root.to_json()));
        }
    }
    Ok(())
}

fn without_descriptions(data: Json) -> Json {
    match data {
        Json::Object(entries) => (entries.into_iter())
            .filter(|(key, value)| key != "description" || !value.is_string())
            .map(|(key, value)| (key, without_descriptions(value)))
            .collect(),
        Json::Array(items) => items.into_iter().map(without_descriptions).collect(),
        other => other,
    }
}
