//! What the rules of a kind work with: the stored object, the updated one, and the refusals so far.

use manifix_schema::Version;
use serde_json::Value as Json;

use crate::difference::{Difference, differences};
use crate::path::Path;

/// How the server limits the changes of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Immutable,
    /// It may be set if it was absent.
    OnceSet,
    /// The object has `immutable: true`.
    MarkedImmutable,
    CannotBeRemoved,
    /// The server stores no empty map, and then takes one in a patch for a change.
    CannotBeEmpty,
    CannotGrow,
    CannotShrink,
    OnlyAdditions,
    OnlyRemovals,
    /// An indexed Job's `completions` may follow its `parallelism`.
    OnlyWithParallelism,
    /// A claim is not bound to a volume.
    UntilBound,
    /// A claim has no storage class.
    OnlyWithClass,
    /// A Service without an address cannot be reached from outside.
    Headless,
    /// Whether the change is allowed depends on something that only a live object tells.
    Unknown(Doubt),
}

/// What decides on a change, and is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// The value that the cluster has chosen.
    AssignedValue,
    /// Whether a claim is bound, and its class allows expansion.
    Expansion,
    /// Whether a claim's class of attributes has taken effect.
    AppliedToVolume,
    /// What a placeholder or an encrypted value stands for.
    HiddenValue,
}

/// A field that has changed beyond its limit.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) field: Path,
    pub(crate) limit: Limit,
    /// At or below `field`. There is at least one.
    pub(crate) differences: Vec<Difference>,
}

pub(crate) struct Transition<'a> {
    stored: Json,
    updated: Json,
    /// The new manifest, as it is written.
    pub(crate) manifest: &'a Json,
    /// Whether the stored object is known in full, with its status and what the cluster has assigned.
    pub(crate) is_live: bool,
    version: Version,
    refusals: Vec<Refusal>,
}

impl<'a> Transition<'a> {
    pub(crate) fn new(stored: &Json, updated: &Json, manifest: &'a Json, is_live: bool, version: Version) -> Self {
        Self {
            stored: stored.clone(),
            updated: updated.clone(),
            manifest,
            is_live,
            version,
            refusals: Vec::new(),
        }
    }

    pub(crate) fn into_refusals(self) -> Vec<Refusal> {
        self.refusals
    }

    /// Whether the chosen version is 1.`minor` or later.
    pub(crate) fn since(&self, minor: u8) -> bool {
        self.version.minor() >= minor
    }

    /// The stored value under keys joined by dots, or null.
    pub(crate) fn before(&self, keys: &str) -> &Json {
        Path::of(keys).get(&self.stored)
    }

    /// The updated value under keys joined by dots, or null.
    pub(crate) fn after(&self, keys: &str) -> &Json {
        Path::of(keys).get(&self.updated)
    }

    /// Refuses every change of each of `fields`, which are separated by spaces.
    pub(crate) fn freeze(&mut self, fields: &str) {
        for field in fields.split(' ') {
            self.refuse(field, Limit::Immutable);
        }
    }

    /// Refuses every change of a field that had a value.
    pub(crate) fn freeze_once_set(&mut self, field: &str) {
        if !self.before(field).is_null() {
            self.refuse(field, Limit::OnceSet);
        }
    }

    /// Refuses the changes of a field, if it has any.
    pub(crate) fn refuse(&mut self, field: &str, limit: Limit) {
        self.refuse_at(Path::of(field), limit);
    }

    pub(crate) fn refuse_at(&mut self, field: Path, limit: Limit) {
        let differences = self.differences_at(&field);
        self.refuse_these(field, limit, differences);
    }

    pub(crate) fn differences_at(&self, field: &Path) -> Vec<Difference> {
        differences(&self.stored, &self.updated, field)
    }

    pub(crate) fn refuse_these(&mut self, field: Path, mut limit: Limit, mut differences: Vec<Difference>) {
        if differences.is_empty() {
            return;
        }
        if differences.iter().all(Difference::is_uncertain) {
            limit = Limit::Unknown(Doubt::HiddenValue);
        } else {
            differences.retain(|difference| !difference.is_uncertain());
        }
        self.refusals.push(Refusal {
            field,
            limit,
            differences,
        });
    }

    /// Takes each of `fields` under `parent` out of both objects, so that later comparisons pass over it. The fields are
    /// separated by spaces, and a `*` stands for each item of a list.
    pub(crate) fn allow(&mut self, parent: &str, fields: &str) {
        for field in fields.split(' ') {
            let keys: Vec<&str> = parent.split('.').chain(field.split('.')).collect();
            remove_all(&mut self.stored, &keys);
            remove_all(&mut self.updated, &keys);
        }
    }
}

/// Also removes each map on the way that is then empty.
fn remove_all(value: &mut Json, keys: &[&str]) {
    match (value, keys) {
        (Json::Object(fields), [key]) => _ = fields.remove(*key),
        (Json::Object(fields), [key, rest @ ..]) => {
            let Some(child) = fields.get_mut(*key) else { return };
            remove_all(child, rest);
            if child.as_object().is_some_and(|inner| inner.is_empty()) {
                fields.remove(*key);
            }
        }
        (Json::Array(items), ["*", rest @ ..]) => {
            for item in items {
                remove_all(item, rest);
            }
        }
        _ => {}
    }
}

/// The items of a list. Any other value has none.
pub(crate) fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}
