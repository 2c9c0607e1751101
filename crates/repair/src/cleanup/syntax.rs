//! Quick tests of what a line or a text is, for use before anything can be parsed.

use manifix_yaml::outline::{Line, Shape};

/// The keys that every object has at its top level.
pub(super) const OBJECT_KEYS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// Whether the text is between braces, so that its lines and columns mean nothing.
pub(crate) fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

pub(super) fn looks_like_yaml(line: &Line) -> bool {
    leading_key(line).is_some() || line.content.starts_with(['"', '{', '}']) || line.content.starts_with("- ")
}

/// The key that the line starts with. One with a space does not count, because a shell command may hold a colon too.
pub(super) fn leading_key<'a>(line: &Line<'a>) -> Option<&'a str> {
    let shape = Shape::read(line.content);
    let key = shape.key?.of(line.content);
    (shape.dashes.is_empty() && !key.contains(' ')).then_some(key)
}
