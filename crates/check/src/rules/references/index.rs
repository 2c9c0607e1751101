//! Finds objects by name, label or class, within a scope around the object that asks.

use rustc_hash::FxHashMap;

use super::source::{Placed, Scope, Surroundings};
use super::summary::{Address, Class, Link, is_literal};

/// Bounds the objects that one reference is compared with, because that runs on every keystroke.
/// A reference that would need more is not checked.
const MAX_CANDIDATES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'s> {
    Class(Class),
    Name(Class, &'s str),
    Label(Class, &'s str, &'s str),
}

pub(super) struct Index<'s> {
    /// Each list is in the order of the sources, so the objects of a scope are side by side in it.
    objects: FxHashMap<Key<'s>, Vec<&'s Placed<'s>>>,
    surroundings: &'s dyn Surroundings,
}

pub(super) enum Resolution<'s> {
    Found(Matches<'s>),
    /// It leads to no object of the workspace.
    Missing,
    /// It has a placeholder, or there is too much to compare it with.
    Unknown,
}

/// What a link leads to in the nearest scope in which it leads to anything.
pub(super) struct Matches<'s> {
    pub(super) scope: Scope,
    pub(super) objects: Vec<&'s Placed<'s>>,
}

impl<'s> Index<'s> {
    pub(super) fn new(all: &'s [Placed<'s>], surroundings: &'s dyn Surroundings) -> Self {
        let mut objects: FxHashMap<Key, Vec<&Placed>> = FxHashMap::default();
        for object in all {
            let mut add = |key| objects.entry(key).or_default().push(object);
            add(Key::Class(object.class));
            add(Key::Name(object.class, &object.name.text));
            for label in &object.labels {
                add(Key::Label(object.class, &label.key.text, &label.value.text));
            }
        }
        Self { objects, surroundings }
    }

    /// All objects with `key` that share `scope` with `from`, however many they are.
    pub(super) fn find_all(&self, key: Key<'s>, from: &Placed, scope: Scope) -> &[&'s Placed<'s>] {
        let all = self.objects.get(&key).map_or(&[][..], Vec::as_slice);
        let number = from.number_of(scope);
        let start = all.partition_point(|object| object.number_of(scope) < number);
        let end = all.partition_point(|object| object.number_of(scope) <= number);
        &all[start..end]
    }

    /// As [`Self::find_all`]. `None` if they are too many to go through.
    pub(super) fn find(&self, key: Key<'s>, from: &Placed, scope: Scope) -> Option<&[&'s Placed<'s>]> {
        let found = self.find_all(key, from, scope);
        (found.len() <= MAX_CANDIDATES).then_some(found)
    }

    /// The objects in `scope` that `link` may lead to. `None` if that is not known.
    pub(super) fn matches(&self, from: &Placed, link: &'s Link, scope: Scope) -> Option<Vec<&'s Placed<'s>>> {
        let key = match &link.address {
            Address::Name(name) if is_literal(&name.name.text) => Key::Name(link.class, &name.name.text),
            Address::Labels(selector) if selector.iter().all(|label| label.is_literal()) => selector
                .iter()
                .map(|label| Key::Label(link.class, &label.key.text, &label.value.text))
                .min_by_key(|&key| self.find_all(key, from, scope).len())?,
            _ => return None,
        };
        let mut matches = self.find(key, from, scope)?.to_vec();
        matches.retain(|object| link.describes(object) && link.may_reach(object));
        Some(matches)
    }

    /// Follows `link`, and notes in the objects that it leads to that `from` refers to them.
    pub(super) fn resolve(&self, from: &Placed, link: &'s Link) -> Resolution<'s> {
        for scope in Scope::FOR_EVIDENCE.into_iter().chain([Scope::Workspace]) {
            let Some(objects) = self.matches(from, link, scope) else {
                return Resolution::Unknown;
            };
            if objects.is_empty() {
                continue;
            }
            // A match in another environment is enough for silence, but is not in use by `from`.
            if scope != Scope::Workspace {
                for object in &objects {
                    object.add_referrer(from.class);
                    if scope == Scope::Folder {
                        object.is_used_in_folder.set(true);
                    }
                }
            }
            return Resolution::Found(Matches { scope, objects });
        }
        Resolution::Missing
    }

    /// Whether a custom resource in the folder of `from` may make something of this name, as a HelmRelease does.
    pub(super) fn may_be_made_by_controller(&self, from: &Placed, name: &str) -> bool {
        let resources = self.find(Key::Class(Class::Custom), from, Scope::Folder);
        resources.is_none_or(|resources| resources.iter().any(|resource| name.contains(&resource.name.text)))
    }

    /// Whether a kustomization, a patch or a template may give `object` something named `text`.
    pub(super) fn may_be_supplied(&self, object: &Placed, text: &str) -> bool {
        let file = object.source.file;
        self.surroundings.has_replacements(file) || self.surroundings.mentions(file, text)
    }

    pub(super) fn surroundings(&self) -> &dyn Surroundings {
        self.surroundings
    }
}
