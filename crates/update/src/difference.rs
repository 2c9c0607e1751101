//! Where two versions of a value differ.

use std::collections::{BTreeSet, HashMap};

use manifix_diagnostic::wording::backticked;
use serde_json::Value as Json;

use crate::path::{Path, Step};

/// Bounds the differences that are collected, of which only the first few are shown or tried. Others are left out.
const MAX_DIFFERENCES: usize = 64;

/// A longer value is not quoted in a message, where two that start alike would read the same.
const MAX_QUOTED_BYTES: usize = 48;

/// A value that is added, removed or changed. Null stands for one that is absent.
#[derive(Clone, Debug)]
pub(crate) struct Difference {
    pub(crate) path: Path,
    pub(crate) old: Json,
    pub(crate) new: Json,
}

/// The smallest differences between what `old` and `new` have at `path`.
pub(crate) fn differences(old: &Json, new: &Json, path: &Path) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(path.get(old), path.get(new), path, &mut found);
    found
}

fn compare(old: &Json, new: &Json, path: &Path, found: &mut Vec<Difference>) {
    if old == new || found.len() >= MAX_DIFFERENCES {
        return;
    }
    match (old, new) {
        (Json::Object(old_fields), Json::Object(new_fields)) => {
            let keys: BTreeSet<&String> = old_fields.keys().chain(new_fields.keys()).collect();
            for key in keys {
                compare(&old[key], &new[key], &path.key(key), found);
            }
        }
        (Json::Array(old_items), Json::Array(new_items)) if !is_reordering(old_items, new_items) => {
            compare_lists(old_items, new_items, path, found);
        }
        _ => found.push(Difference {
            path: path.clone(),
            old: old.clone(),
            new: new.clone(),
        }),
    }
}

fn compare_lists(old: &[Json], new: &[Json], path: &Path, found: &mut Vec<Difference>) {
    if let (Some(old_by_name), Some(new_by_name)) = (by_name(old), by_name(new)) {
        for (index, item) in new.iter().enumerate() {
            let old_item = old_by_name.get(&item["name"]).copied();
            compare(old_item.unwrap_or(&Json::Null), item, &path.item(index, item), found);
        }
        for (index, item) in old.iter().enumerate() {
            if !new_by_name.contains_key(&item["name"]) {
                compare(item, &Json::Null, &path.item(index, item), found);
            }
        }
        return;
    }
    if old.len() == new.len() {
        for (index, (old_item, new_item)) in old.iter().zip(new).enumerate() {
            compare(old_item, new_item, &path.item(index, new_item), found);
        }
        return;
    }
    // What follows an added or a removed item has only moved.
    let index = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    if new.len() > old.len() {
        compare(&Json::Null, &new[index], &path.item(index, &new[index]), found);
    } else {
        compare(&old[index], &Json::Null, &path.item(index, &old[index]), found);
    }
}

/// `None` unless each item has a name of its own.
fn by_name(items: &[Json]) -> Option<HashMap<&Json, &Json>> {
    let named = items.iter().filter(|item| item["name"].is_string());
    let by_name: HashMap<_, _> = named.map(|item| (&item["name"], item)).collect();
    (by_name.len() == items.len()).then_some(by_name)
}

fn is_reordering(old: &[Json], new: &[Json]) -> bool {
    let sorted = |items: &[Json]| {
        let mut texts: Vec<String> = items.iter().map(Json::to_string).collect();
        texts.sort_unstable();
        texts
    };
    old.len() == new.len() && sorted(old) == sorted(new)
}

impl Difference {
    /// `object`, which has the new value, with the old one in its place.
    pub(crate) fn undone(&self, object: &Json) -> Json {
        let mut object = object.clone();
        self.undo(&mut object);
        object
    }

    fn undo(&self, object: &mut Json) -> Option<()> {
        let (last, to_parent) = self.path.0.split_last()?;
        let mut parent = object;
        for step in to_parent {
            parent = match step {
                Step::Key(key) => parent.get_mut(key)?,
                Step::Item { index, .. } => parent.get_mut(index)?,
            };
        }
        let old = self.old.clone();
        match (last, parent) {
            (Step::Key(key), Json::Object(fields)) if old.is_null() => _ = fields.remove(key),
            (Step::Key(key), Json::Object(fields)) => _ = fields.insert(key.clone(), old),
            (&Step::Item { index, .. }, Json::Array(items)) => {
                let index = index.min(items.len());
                let end = (index + usize::from(!self.new.is_null())).min(items.len());
                items.splice(index..end, Some(old).filter(|old| !old.is_null()));
            }
            _ => {}
        }
        Some(())
    }

    /// Whether one side is a placeholder or is encrypted, so that the two may be the same after all.
    pub(crate) fn is_uncertain(&self) -> bool {
        let is_opaque = |text: &str| text.contains("${") || text.contains("{{") || text.starts_with("ENC[");
        let (Some(old), Some(new)) = (self.old.as_str(), self.new.as_str()) else {
            return false;
        };
        // A script has such signs on both sides, and has changed all the same.
        is_opaque(old) != is_opaque(new) || new.starts_with("ENC[")
    }

    /// What happens to the value, such as "is added" or "goes from `1` to `2`".
    pub(crate) fn predicate(&self) -> String {
        match (&self.old, &self.new) {
            (Json::Null, _) => "is added".into(),
            (_, Json::Null) => "is removed".into(),
            (Json::Array(old), Json::Array(new)) if is_reordering(old, new) => "has another order".into(),
            (old, new) => match (quoted(old), quoted(new)) {
                (Some(old), Some(new)) => format!("goes from {old} to {new}"),
                _ => "has another value".into(),
            },
        }
    }
}

/// A short scalar, between backticks.
pub(crate) fn quoted(value: &Json) -> Option<String> {
    match value {
        Json::String(text) if text.len() <= MAX_QUOTED_BYTES && !text.contains('\n') => Some(backticked(text)),
        Json::Number(_) | Json::Bool(_) => Some(backticked(&value.to_string())),
        _ => None,
    }
}
