//! Guesses the type of an object from header lines that may be misspelt or out of place.

use std::ops::Range;

use manifix_check::list;
use manifix_check::spelling::typo_distance;
use manifix_schema::{Schema, TypeId};

use super::lines::{Column, Lines};

/// A name that is further than this from every kind is no typo, and the object is searched without a schema.
const MAX_KIND_TYPO: usize = 2;
/// A key that is further than this from `apiVersion` or `kind` is another key.
const MAX_HEADER_KEY_TYPO: usize = 1;

/// The type of the object that takes up the lines in `range`.
pub(super) fn guess_type(schema: &Schema, lines: &Lines, range: Range<usize>) -> TypeId {
    if let Some(document_type) = schema.document_type {
        return document_type;
    }
    // kubectl prints a List with `items` right after `apiVersion`, and its own `kind` only after those of the items.
    let data_lines = range.clone().filter(|&line| lines[line].has_data());
    if data_lines.take(2).any(|line| lines[line].content == "items:") {
        return schema.list_kind;
    }
    let Some(name) = header_value(lines, range.clone(), "kind") else {
        return schema.any_kind;
    };
    let api_version = header_value(lines, range, "apiVersion").unwrap_or_default();
    let guess = match schema.kind(api_version, name) {
        Some(kind) => kind
            .root
            .or_else(|| closest_kind(schema, api_version, name, Versions::Any)),
        None if list::is_list_kind(name) => Some(schema.list_kind),
        None => {
            // A custom resource may have the name of a built-in kind, and nothing else in common with it.
            let may_be_custom = api_version
                .split_once('/')
                .is_some_and(|(group, _)| group.contains('.'));
            let versions = if may_be_custom { Versions::Same } else { Versions::Any };
            closest_kind(schema, api_version, name, versions)
        }
    };
    guess.unwrap_or(schema.any_kind)
}

/// The API versions in which a kind is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Versions {
    Same,
    Any,
}

/// The type of the served kind whose name is closest to `name`. Of two that tie, one in the same version wins.
fn closest_kind(schema: &Schema, api_version: &str, name: &str, versions: Versions) -> Option<TypeId> {
    let ranked = schema.served_kinds().filter_map(|kind| {
        let is_other_version = kind.api_version != api_version;
        if is_other_version && versions == Versions::Same {
            return None;
        }
        Some((typo_distance(name, &kind.name)?, is_other_version, kind.root?))
    });
    let (distance, _, root) = ranked.min()?;
    (distance <= MAX_KIND_TYPO).then_some(root)
}

/// The value of the first such key at the object's top level or, if there is none, of the first at any level.
fn header_value<'l>(lines: &'l Lines, range: Range<usize>, key: &str) -> Option<&'l str> {
    let first_line = range.clone().find(|&line| lines[line].has_data())?;
    let dashes_width = lines
        .readings(first_line)
        .first()
        .map_or(0, |reading| reading.shape.body);
    let top_level = lines.column(first_line) + dashes_width as Column;

    let mut first_nested = None;
    for line in range {
        if !lines[line].has_data() || !starts_like(lines[line].content, key) {
            continue;
        }
        let Some(reading) = lines.readings(line).iter().find(|reading| reading.key().is_some()) else {
            continue;
        };
        let value = reading.value_text().trim_matches(['"', '\'']);
        if value.is_empty() {
            continue;
        }
        let key_column = lines.column(line) + reading.shape.body as Column;
        if key_column <= top_level {
            return Some(value);
        }
        first_nested = first_nested.or(Some(value));
    }
    first_nested
}

/// Whether the first word after any dashes is `key`, or a typo of it.
fn starts_like(content: &str, key: &str) -> bool {
    let mut words = content
        .trim_start_matches(['-', ' '])
        .split(|c: char| !c.is_alphabetic());
    let first_word = words.next().unwrap_or_default();
    typo_distance(first_word, key).is_some_and(|distance| distance <= MAX_HEADER_KEY_TYPO)
}
