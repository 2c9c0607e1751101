//! Says which earlier object each new one updates.
//!
//! A repository often has one name in several files, one for each environment. So objects are paired by their paths
//! too: first those whose paths end alike in the most parts, and an earlier object that is taken stays taken. What is
//! left over at the end has moved, or comes from a cluster.

use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::inventory::{Identity, Inventory, Object};

/// What a new object updates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Partner {
    Nothing,
    /// An index into the earlier [`Inventory::objects`].
    Object(usize),
    /// Several earlier objects fit equally well.
    Ambiguous,
}

/// An object, as far as pairing goes.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// Into its [`Inventory::objects`].
    index: usize,
    namespace: Option<&'a str>,
    path: &'a Path,
    is_rendered: bool,
}

/// The objects of both sides that have one identity, and that are not paired yet.
#[derive(Default)]
struct Namesakes<'a> {
    earlier: Vec<Candidate<'a>>,
    new: Vec<Candidate<'a>>,
}

/// The partner of each of the `new` objects.
pub(super) fn pair(earlier: &Inventory, new: &Inventory) -> Vec<Partner> {
    // The objects of a project that both sides have are paired only among themselves.
    let project_pairs = pair_projects(earlier, new);
    let earlier_scopes: FxHashMap<usize, usize> = project_pairs.iter().map(|(&new, &earlier)| (earlier, new)).collect();

    let mut groups: FxHashMap<(Option<usize>, &Identity), Namesakes> = FxHashMap::default();
    for (index, object) in new.objects.iter().enumerate() {
        let stream = new.documents[object.document].stream;
        let scope = project_pairs.contains_key(&stream).then_some(stream);
        let group = groups.entry((scope, &object.identity)).or_default();
        group.new.push(Candidate::of(new, index, object));
    }
    for (index, object) in earlier.objects.iter().enumerate() {
        let scope = earlier_scopes.get(&earlier.documents[object.document].stream).copied();
        if let Some(group) = groups.get_mut(&(scope, &object.identity)) {
            group.earlier.push(Candidate::of(earlier, index, object));
        }
    }

    let mut partners = vec![Partner::Nothing; new.objects.len()];
    for ((scope, _), mut group) in groups {
        // No project is compared with another one.
        if scope.is_none() && group.new.iter().any(|candidate| candidate.is_rendered) {
            group.earlier.retain(|candidate| !candidate.is_rendered);
        }
        group.pair_by_paths(&mut partners);
    }
    partners
}

/// For the stream of each new project, the stream of the earlier one that it stands for.
fn pair_projects(earlier: &Inventory, new: &Inventory) -> FxHashMap<usize, usize> {
    let mut projects = Namesakes {
        earlier: project_candidates(earlier),
        new: project_candidates(new),
    };
    // With one on each side, the user has said what to compare, whatever their folders are called.
    let fewest_parts = usize::from(projects.earlier.len() > 1 || projects.new.len() > 1);
    let mut partners = vec![Partner::Nothing; new.streams.len()];
    for parts in (fewest_parts..=projects.longest_path()).rev() {
        projects.pair_alike(parts, Namespaces::Same, &mut partners);
    }
    let mut pairs = FxHashMap::default();
    for (new_stream, partner) in partners.into_iter().enumerate() {
        if let Partner::Object(earlier_stream) = partner {
            pairs.insert(new_stream, earlier_stream);
        }
    }
    pairs
}

fn project_candidates(inventory: &Inventory) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::new();
    for (index, stream) in inventory.streams.iter().enumerate() {
        if let Some(output) = stream.output() {
            candidates.push(Candidate {
                index,
                // One folder may be both a chart and an overlay.
                namespace: Some(output.tool()),
                path: &stream.path,
                is_rendered: true,
            });
        }
    }
    candidates
}

impl<'a> Candidate<'a> {
    fn of(inventory: &'a Inventory, index: usize, object: &'a Object) -> Self {
        let stream = inventory.stream_of(object);
        Self {
            index,
            namespace: object.namespace.as_deref(),
            path: &stream.path,
            is_rendered: stream.output().is_some(),
        }
    }

    fn path_end(self, parts: usize) -> Vec<&'a OsStr> {
        self.path.iter().rev().take(parts).collect()
    }
}

/// Which namespaces go together.
#[derive(Clone, Copy)]
enum Namespaces {
    Same,
    /// One that is left out is `default`.
    Default,
    /// The new object leaves it out.
    AnyEarlier,
    /// The earlier object leaves it out.
    AnyNew,
}

impl Namespaces {
    /// What an earlier object with this namespace is looked up by. `None` if it takes no part.
    fn of_earlier(self, namespace: Option<&str>) -> Option<&str> {
        match self {
            Self::Same => Some(namespace.unwrap_or_default()),
            Self::Default => Some(namespace.unwrap_or("default")),
            Self::AnyEarlier => Some(""),
            Self::AnyNew => namespace.is_none().then_some(""),
        }
    }

    fn of_new(self, namespace: Option<&str>) -> Option<&str> {
        match self {
            Self::Same | Self::Default => self.of_earlier(namespace),
            Self::AnyEarlier => namespace.is_none().then_some(""),
            Self::AnyNew => Some(""),
        }
    }
}

impl Namesakes<'_> {
    fn longest_path(&self) -> usize {
        let lengths = self.new.iter().map(|candidate| candidate.path.iter().count());
        lengths.max().unwrap_or_default().max(1)
    }

    fn pair_by_paths(&mut self, partners: &mut [Partner]) {
        for parts in (0..=self.longest_path()).rev() {
            for namespaces in [
                Namespaces::Same,
                Namespaces::Default,
                Namespaces::AnyEarlier,
                Namespaces::AnyNew,
            ] {
                if self.new.is_empty() || self.earlier.is_empty() {
                    return;
                }
                self.pair_alike(parts, namespaces, partners);
            }
        }
    }

    /// Pairs those whose paths have the same last `parts`, and takes them out.
    fn pair_alike(&mut self, parts: usize, namespaces: Namespaces, partners: &mut [Partner]) {
        let mut groups: FxHashMap<_, Namesakes> = FxHashMap::default();
        for candidate in std::mem::take(&mut self.new) {
            match namespaces.of_new(candidate.namespace) {
                Some(key) => groups
                    .entry((key, candidate.path_end(parts)))
                    .or_default()
                    .new
                    .push(candidate),
                None => self.new.push(candidate),
            }
        }
        for candidate in std::mem::take(&mut self.earlier) {
            let key = namespaces.of_earlier(candidate.namespace);
            match key.and_then(|key| groups.get_mut(&(key, candidate.path_end(parts)))) {
                Some(group) => group.earlier.push(candidate),
                None => self.earlier.push(candidate),
            }
        }
        for mut group in groups.into_values() {
            if group.earlier.is_empty() {
                self.new.append(&mut group.new);
            } else {
                group.assign(partners);
            }
        }
    }

    fn assign(&mut self, partners: &mut [Partner]) {
        self.earlier.sort_by_key(|candidate| candidate.index);
        self.new.sort_by_key(|candidate| candidate.index);
        let first = self.earlier[0];
        let mut earlier = self.earlier.iter();
        // A file may hold one object several times, as a lesson does. Those are paired in their order.
        let is_sequence = self.earlier.len() == self.new.len()
            && earlier.all(|other| other.path == first.path && other.namespace == first.namespace);
        for (position, candidate) in self.new.iter().enumerate() {
            partners[candidate.index] = if is_sequence {
                Partner::Object(self.earlier[position].index)
            } else if self.earlier.len() == 1 {
                Partner::Object(first.index)
            } else {
                Partner::Ambiguous
            };
        }
    }
}
