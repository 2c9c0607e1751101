//! Follows paths such as `.spec.color` or `.labels['a.b']` through a schema.

use std::fmt;

use manifix_diagnostic::wording::backticked;
use manifix_yaml::Node;

/// Why a path leads nowhere. It is displayed as the rest of a sentence that starts with "it".
#[derive(Hash)]
pub(super) enum PathError<'p> {
    Malformed,
    UnknownField { name: &'p str },
}

impl fmt::Display for PathError<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed => formatter.write_str("must be made of steps such as `.name`"),
            Self::UnknownField { name } => write!(formatter, "names {}, which is not in the schema", backticked(name)),
        }
    }
}

/// The schema at `path` below `schema`.
pub(super) fn follow<'a, 'p>(mut schema: Node<'a>, mut path: &'p str) -> Result<Node<'a>, PathError<'p>> {
    while !path.is_empty() {
        let (name, rest) = split_first_step(path).ok_or(PathError::Malformed)?;
        schema = field_schema(schema, name).ok_or(PathError::UnknownField { name })?;
        path = rest;
    }
    Ok(schema)
}

/// The name in the leading `.name` or `['name']`, and the rest of the path.
fn split_first_step(path: &str) -> Option<(&str, &str)> {
    if let Some(after_dot) = path.strip_prefix('.') {
        let name_end = after_dot.find(['.', '[']).unwrap_or(after_dot.len());
        return Some(after_dot.split_at(name_end));
    }
    path.strip_prefix("['")?.split_once("']")
}

fn field_schema<'a>(schema: Node<'a>, name: &str) -> Option<Node<'a>> {
    match schema.get("properties") {
        Some(properties) => properties.entry(name).map(|field| field.value),
        None => schema.get("additionalProperties"),
    }
}
