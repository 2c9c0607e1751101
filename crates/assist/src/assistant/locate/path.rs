//! Follows the server's field paths through a sketch.

use manifix_schema::{Schema, Type};
use manifix_yaml::Value;

use crate::assistant::sketch::{Label, Spot};

/// How far a path leads.
#[derive(Clone, Copy)]
pub(super) struct Reached<'a, 'p> {
    pub(super) spot: Spot<'a>,
    /// What the text has nothing for.
    pub(super) rest: &'p str,
}

/// Every end of `path` below `start`. There are several where it names no index of a list, or no key of a map.
pub(super) fn follow<'a, 'p>(schema: &Schema, start: Spot<'a>, path: &'p str) -> Vec<Reached<'a, 'p>> {
    let (mut ends, mut pending) = (Vec::new(), vec![(start, path)]);
    while let Some((spot, rest)) = pending.pop() {
        let rest = rest.trim_start_matches('.');
        let is_map = spot.ty().is_some_and(|ty| matches!(schema[ty], Type::Map(_)));
        // The longest match, since a key may hold dots.
        let matches = spot
            .children()
            .rev()
            .filter_map(|child| Some((child, after(child, rest)?)));
        match matches.min_by_key(|(_, rest)| rest.len()) {
            Some(next) => pending.push(next),
            // Go names an embedded struct, of which JSON shows nothing.
            None if rest.starts_with(char::is_uppercase) && rest.contains('.') && !is_map => {
                pending.extend(rest.split_once('.').map(|(_, rest)| (spot, rest)));
            }
            None => {
                ends.push(Reached { spot, rest });
                if (is_map || spot.value() == Value::List) && !rest.is_empty() && !rest.starts_with('[') {
                    pending.extend(spot.children().rev().map(|child| (child, rest)));
                }
            }
        }
    }
    ends
}

/// The rest of `path`, if it starts with the step to `child`.
fn after<'p>(child: Spot, path: &'p str) -> Option<&'p str> {
    let bracketed = path.strip_prefix('[').and_then(|path| path.split_once(']'));
    match (child.label(), bracketed) {
        (Label::Item(_), Some((inside, rest))) if inside.contains('=') => has_keys(child, inside).then_some(rest),
        (Label::Item(index), Some((inside, rest))) => (inside.parse() == Ok(index)).then_some(rest),
        (_, Some((inside, rest))) => (child.key()? == inside).then_some(rest),
        (_, None) => {
            let key = child.key().filter(|key| !key.is_empty())?;
            path.strip_prefix(key)
                .filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        }
    }
}

/// Server-side apply names an item by its keys, as in `containerPort=80,protocol="TCP"`. One may be a default.
fn has_keys(item: Spot, keys: &str) -> bool {
    let pairs = keys.split(',').filter_map(|pair| pair.split_once('='));
    let mut written = pairs
        .filter_map(|(key, value)| Some((item.get(key)?.scalar(), value.trim_matches('"'))))
        .peekable();
    written.peek().is_some() && written.all(|(own, wanted)| own == wanted)
}

/// The server validates its own form of an object, in which a few fields are elsewhere than in the manifest.
pub(super) fn as_written(path: &str) -> String {
    const MOVED: [(&str, &str); 7] = [
        ("spec.validation.", "spec.versions.schema."),
        ("spec.subresources", "spec.versions.subresources"),
        (
            "spec.additionalPrinterColumns",
            "spec.versions.additionalPrinterColumns",
        ),
        ("spec.securityContext.host", "spec.host"),
        ("template.labels", "template.metadata.labels"),
        ("template.annotations", "template.metadata.annotations"),
        ("spec.persistentvolumesource.", "spec."),
    ];
    MOVED.iter().fold(path.to_owned(), |path, (internal, written)| {
        path.replacen(internal, written, 1)
    })
}
