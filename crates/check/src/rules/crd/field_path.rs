//! Paths such as `.spec.color` or `.labels['a.b']`, followed through a schema.

use manifix_diagnostic::wording::backticked;
use manifix_yaml::Node;

/// The schema at `path` below `schema`. The error goes on from "it".
pub(super) fn follow<'a>(mut schema: Node<'a>, mut path: &str) -> Result<Node<'a>, String> {
    while !path.is_empty() {
        let (name, rest) = first_step(path).ok_or("must be made of steps such as `.name`")?;
        let below = match schema.get("properties") {
            Some(properties) => properties.entry(name).map(|entry| entry.value),
            None => schema.get("additionalProperties"),
        };
        (schema, path) = (
            below.ok_or_else(|| format!("names {}, which is not in the schema", backticked(name)))?,
            rest,
        );
    }
    Ok(schema)
}

fn first_step(path: &str) -> Option<(&str, &str)> {
    match path.strip_prefix('.') {
        Some(rest) => Some(rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()))),
        None => path.strip_prefix("['")?.split_once("']"),
    }
}
