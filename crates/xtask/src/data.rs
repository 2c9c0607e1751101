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
            let mut data = root.to_json();
            remove_descriptions(&mut data);
            println!("{data:#}");
        }
    }
    Ok(())
}

fn remove_descriptions(data: &mut Json) {
    match data {
        Json::Object(entries) => {
            // A property that is named `description` has a schema as its value, and stays.
            entries.retain(|key, value| key != "description" || !value.is_string());
            entries.values_mut().for_each(remove_descriptions);
        }
        Json::Array(items) => items.iter_mut().for_each(remove_descriptions),
        _ => {}
    }
}
