//! Merges a patch into an object as Kustomize does, which is not quite as kubectl does.
//!
//! It goes over the whole object, even where the patch says nothing. On the way it drops keys that have no value, and
//! folds the items of a merged list that have the same key into one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits::{Limit, MAX_MERGED_ITEMS};
use crate::merge_schema::{Field, MergeSchema};
use crate::{AddedItem, Entry, Fault, FaultKind, Node, ObjectId, Shape};

const DIRECTIVE_KEY: &str = "$patch";

/// `None` if the node is deleted.
type Merged = Result<Option<Node>, Fault>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Directive {
    Merge,
    Replace,
    Delete,
}

/// That of a map.
pub(crate) fn directive(patch: &Node) -> Result<Directive, Fault> {
    let Some(value) = patch.get(DIRECTIVE_KEY) else {
        return Ok(Directive::Merge);
    };
    match value.text() {
        "merge" => Ok(Directive::Merge),
        "replace" => Ok(Directive::Replace),
        "delete" => Ok(Directive::Delete),
        other => Err(FaultKind::UnknownDirective {
            directive: other.to_owned(),
        }
        .at(value.origin)),
    }
}

pub(crate) struct Merger<'a> {
    pub(crate) schema: &'a MergeSchema,
    pub(crate) object: &'a ObjectId,
    pub(crate) added_items: &'a mut Vec<AddedItem>,
}

/// Where in the object the merge is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position<'a> {
    key: &'a str,
    field: Option<&'a Field>,
}

impl Merger<'_> {
    pub(crate) fn merge(&mut self, old: Option<&Node>, patch: Option<&Node>, at: Position) -> Merged {
        let Some(patch) = patch else {
            return match old {
                Some(old) if old.is_map() => self.merge_maps(Some(old), None, at),
                Some(old) if old.is_list() => self.merge_lists(Some(old), None, at),
                _ => Ok(old.filter(|old| !(old.is_null() && old.text().is_empty())).cloned()),
            };
        };
        let old = old.filter(|old| !old.is_null());
        match (old, patch.shape()) {
            (_, Shape::Null) => Ok(None),
            (Some(old), _) if (old.is_map(), old.is_list()) != (patch.is_map(), patch.is_list()) => {
                Err(Fault::wrong_shape(at.key, old.shape(), patch))
            }
            (_, Shape::Map) => self.merge_maps(old, Some(patch), at),
            (_, Shape::List) => self.merge_lists(old, Some(patch), at),
            (Some(old), _) => Ok(Some(patch.clone().styled_as(old))),
            (None, _) => Ok(Some(patch.clone())),
        }
    }

    fn merge_maps(&mut self, old: Option<&Node>, patch: Option<&Node>, at: Position) -> Merged {
        let schema = self.schema;
        let field = at
            .field
            .or_else(|| old.into_iter().chain(patch).find_map(|map| schema.of_object(map)));
        let position = |key| Position {
            key,
            field: field.and_then(|field| schema.field(field, key)),
        };
        let old = match patch.map(directive).transpose()? {
            Some(Directive::Delete) => return Ok(None),
            Some(Directive::Replace) => None,
            _ => old,
        };
        let patch_entries = patch.map_or(&[][..], Node::entries);
        let mut unmerged = FxHashMap::from_iter(patch_entries.iter().rev().map(|entry| (entry.name(), entry)));
        unmerged.remove(DIRECTIVE_KEY);

        let old_entries = old.map_or(&[][..], Node::entries);
        let mut entries = Vec::with_capacity(old_entries.len());
        let mut is_changed = patch.is_some();
        for entry in old_entries {
            let patched = unmerged.remove(entry.name());
            let value = self.merge(
                Some(&entry.value),
                patched.map(|entry| &entry.value),
                position(entry.name()),
            )?;
            is_changed |= !value.as_ref().is_some_and(|value| value.is_same(&entry.value));
            // A key stands with its value: in the patch, if that has taken the place of the old one.
            let is_replaced =
                |patched: &&Entry| value.as_ref().is_some_and(|value| value.origin == patched.value.origin);
            let key = patched.filter(is_replaced).unwrap_or(entry).key.clone();
            entries.extend(value.map(|value| Entry { key, value }));
        }
        for entry in patch_entries {
            // A key that is twice in a new map stays so, and fails when it is printed.
            if unmerged.remove(entry.name()).is_some() || (old.is_none() && entry.name() != DIRECTIVE_KEY) {
                let value = self.merge(None, Some(&entry.value), position(entry.name()))?;
                entries.extend(value.map(|value| Entry {
                    key: entry.key.clone(),
                    value,
                }));
            }
        }
        Ok(old.or(patch).map(|map| {
            if is_changed {
                Node::map(entries, map.origin)
            } else {
                map.clone()
            }
        }))
    }

    fn merge_lists(&mut self, old: Option<&Node>, patch: Option<&Node>, at: Position) -> Merged {
        let (Some(keys), Some(list)) = (at.field.and_then(|field| field.merge_keys.as_ref()), old.or(patch)) else {
            return Ok(patch.or(old).cloned());
        };
        let keys = Vec::from_iter(keys.iter().map(String::as_str));
        if patch.is_none() && has_distinct_keys(list.items(), &keys) {
            let changed = list.change_children(|_, item| {
                let merged = self.merge(Some(item), None, at)?;
                Ok(merged.filter(|merged| !merged.is_same(item)))
            })?;
            return Ok(Some(changed.unwrap_or_else(|| list.clone())));
        }
        let mut old_items = old.map(Node::items);
        let mut patch_items = patch.map_or(&[][..], Node::items).to_vec();
        let directive_index = patch_items.iter().position(|item| item.get(DIRECTIVE_KEY).is_some());
        if let Some(index) = directive_index.filter(|&index| old.is_some() && patch_items[index].entries().len() == 1) {
            match directive(&patch_items.remove(index))? {
                Directive::Delete => return Ok(None),
                Directive::Replace => old_items = None,
                Directive::Merge => {}
            }
        }
        if list.items().len() + patch_items.len() > MAX_MERGED_ITEMS {
            return Err(FaultKind::Limit(Limit::MergedItems).at(patch.unwrap_or(list).origin));
        }
        let items = if keys.is_empty() {
            let mut seen = FxHashSet::default();
            let all = patch_items.iter().chain(old_items.unwrap_or_default());
            all.filter(|item| !item.is_null() && seen.insert(item.text()))
                .cloned()
                .collect()
        } else {
            self.merge_items(old_items, &patch_items, &keys, at)?
        };
        Ok(Some(Node::list(items, list.origin)))
    }

    /// The patch's items come first. Then each old item is put over the one with its keys, or at the end.
    fn merge_items(
        &mut self,
        old: Option<&[Node]>,
        patch: &[Node],
        all_keys: &[&str],
        at: Position,
    ) -> Result<Vec<Node>, Fault> {
        let identities = identities(patch.iter().chain(old.unwrap_or_default()), all_keys);
        let is_used = |key: &&str| {
            identities
                .iter()
                .flatten()
                .any(|(used, value)| used == key && !value.is_empty())
        };
        let used_keys = Vec::from_iter(all_keys.iter().copied().filter(is_used));
        let keys = if used_keys.is_empty() { all_keys } else { &used_keys };

        let mut remaining = old.unwrap_or(patch).to_vec();
        let mut merged_items = Vec::new();
        for mut identity in identities.iter().cloned() {
            identity.retain(|(key, _)| keys.contains(key));
            let index = remaining.iter().position(|item| has_identity(item, &identity));
            let old_item = index.filter(|_| old.is_some()).map(|index| &remaining[index]);
            let patch_item = patch.iter().find(|item| has_identity(item, &identity));
            let Some(mut item) = self.merge(old_item, patch_item, at)?.filter(|item| !item.is_empty()) else {
                put_item(&mut remaining, &identity, None);
                continue;
            };
            let is_replacement = patch_item.map(directive).transpose()? == Some(Directive::Replace);
            match (old_item, patch_item, old) {
                (Some(old_item), Some(_), _) => item = with_keys_of(item, old_item, keys),
                (None, Some(added), Some(old)) => self.note_added(added, old, patch, keys[0], at),
                _ => {}
            }
            // An item with `$patch: replace` is not written back, so the old one wins in the end.
            if let Some(index) = index.filter(|_| old.is_none() || !is_replacement) {
                remaining[index] = item.clone();
            }
            put_item(&mut merged_items, &identity, Some(item));
        }
        for item in &remaining {
            if !item.is_map() && !item.is_null() {
                return Err(Fault::wrong_shape(at.key, Shape::Map, item));
            }
            let identity = Vec::from_iter(keys.iter().filter_map(|&key| Some((key, item.get(key)?.text()))));
            if identity.is_empty() {
                merged_items.clear();
            } else if keys.len() > 1 {
                put_item(&mut merged_items, &identity, None);
            }
            put_item(
                &mut merged_items,
                &identity,
                Some(item.clone()).filter(|item| !item.is_null()),
            );
        }
        Ok(merged_items)
    }

    fn note_added(&mut self, item: &Node, old: &[Node], patch: &[Node], key: &str, at: Position) {
        if old.is_empty() {
            return;
        }
        let named = FxHashSet::from_iter(patch.iter().map(|item| item.text_at(&[key])));
        let existing = old
            .iter()
            .filter_map(|item| item.get(key))
            .filter(|name| !named.contains(name.text()));
        self.added_items.push(AddedItem {
            object: self.object.clone(),
            list: at.key.to_owned(),
            merge_key: key.to_owned(),
            item: item.clone(),
            existing: existing.take(crate::limits::MAX_CANDIDATES).cloned().collect(),
        });
    }
}

/// Merge keys with their values, of which one that is absent is empty.
type Identity<'a> = Vec<(&'a str, &'a str)>;

/// The distinct identities of `items`. One that lacks a value, such as a port's protocol, borrows it from its like.
fn identities<'a>(items: impl Iterator<Item = &'a Node>, keys: &[&'a str]) -> Vec<Identity<'a>> {
    let mut seen = FxHashSet::default();
    let all = items.map(|item| Identity::from_iter(keys.iter().map(|&key| (key, item.text_at(&[key])))));
    let mut identities = Vec::from_iter(all.filter(|identity| seen.insert(identity.clone())));
    for first in (0..identities.len()).filter(|_| keys.len() > 1) {
        for second in 0..identities.len() {
            let pairs = || identities[first].iter().zip(&identities[second]);
            let are_alike =
                pairs().any(|(a, b)| a == b) && pairs().all(|(a, b)| a == b || a.1.is_empty() || b.1.is_empty());
            if are_alike {
                let fuller = Identity::from_iter(pairs().map(|(a, b)| *a.max(b)));
                identities[first].clone_from(&fuller);
                identities[second] = fuller;
            }
        }
    }
    identities
}

fn has_identity(item: &Node, identity: &Identity) -> bool {
    let is_blank = identity.iter().all(|(_, value)| value.is_empty());
    let mut given = identity.iter().filter(|(_, value)| is_blank || !value.is_empty());
    given.all(|(key, value)| item.get(key).is_some_and(|found| found.text() == *value))
}

/// Whether a list that no patch touches keeps its items as they are.
fn has_distinct_keys(items: &[Node], keys: &[&str]) -> bool {
    let mut seen = FxHashSet::default();
    items.iter().all(|item| {
        let value = keys.first().map_or(item.text(), |key| item.text_at(&[key]));
        !value.is_empty() && seen.insert(value)
    })
}

/// Puts `item` in place of each one that has `identity`, or else at the end. An empty value matches any.
fn put_item(items: &mut Vec<Node>, identity: &Identity, item: Option<Node>) {
    let matches = |old: &Node| {
        let has = |(key, value): &(&str, &str)| {
            old.get(key)
                .is_some_and(|found| value.is_empty() || found.text() == *value)
        };
        identity.iter().all(has)
    };
    items.retain(|old| !old.is_empty() && (item.is_some() || !matches(old)));
    let Some(item) = item else { return };
    if !items.iter().any(matches) {
        return items.push(item);
    }
    for old in items.iter_mut().filter(|old| matches(old)) {
        *old = item.clone();
    }
}

/// A patch only repeats an item's name, so that is still put down to where it was first written.
fn with_keys_of(item: Node, old_item: &Node, keys: &[&str]) -> Node {
    let is_repeated = |entry: &&Entry| {
        let merged = item.get(entry.name());
        merged.is_some_and(|merged| merged.text() == entry.value.text() && merged.shape() == entry.value.shape())
    };
    let repeated = Vec::from_iter(
        keys.iter()
            .filter_map(|key| old_item.entry(key))
            .filter(is_repeated)
            .cloned(),
    );
    item.with_entries(&repeated)
}
