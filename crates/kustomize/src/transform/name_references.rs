//! Makes references follow the objects that were renamed or moved to another namespace.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::NameReferences;
use crate::resource::Resource;
use crate::tree::Change;
use crate::{Fault, FaultKind, Gvk, Node, Shape};

/// Returns the faults. An object with one keeps the references that were changed before it.
pub(crate) fn update(resources: &mut [Resource], config: &[NameReferences]) -> Vec<Fault> {
    let before = resources.to_vec();
    let index = Index::of(&before);
    let mut specs_by_kind = FxHashMap::default();
    let mut faults = Vec::new();
    for (resource, referrer) in resources.iter_mut().zip(&before) {
        let gvk = &referrer.original_id().gvk;
        let specs = specs_by_kind.entry(gvk).or_insert_with(|| {
            let all = config
                .iter()
                .flat_map(|references| references.referrers.iter().map(|spec| (&references.target, spec)));
            Vec::from_iter(all.filter(|(_, spec)| gvk.matches(&spec.gvk)))
        });
        let namespaces = reachable_namespaces(referrer);
        for (target, spec) in specs {
            let is_role_ref = spec.keys.ends_with(&["roleRef".into(), "name".into()]);
            let resolver = Resolver {
                index: &index,
                referrer,
                namespaces: namespaces.as_deref(),
                target,
                role: is_role_ref.then(|| role_kind(referrer.tree())).flatten(),
            };
            match spec.apply(resource.tree(), None, &mut |field| resolver.update(field)) {
                Ok(changed) => resource.update(changed),
                Err(fault) => faults.push(fault),
            }
        }
    }
    faults
}

/// The objects that have had another id, so that a reference costs only as much as the objects that it could mean.
#[derive(Default)]
struct Index<'a> {
    /// By a previous name.
    by_name: FxHashMap<&'a str, Vec<&'a Resource>>,
    /// By a previous name and the present namespace, which is `None` for a kind that has none.
    by_name_and_namespace: FxHashMap<(&'a str, Option<&'a str>), Vec<&'a Resource>>,
    /// Of all objects: for each first namespace, the present ones.
    moves: FxHashMap<&'a str, FxHashSet<&'a str>>,
}

impl<'a> Index<'a> {
    fn of(resources: &'a [Resource]) -> Self {
        let mut index = Self::default();
        for resource in resources {
            let namespace = Some(resource.id().effective_namespace()).filter(|_| !resource.id().is_cluster_scoped);
            index
                .moves
                .entry(resource.original_id().effective_namespace())
                .or_default()
                .extend(namespace);
            for name in FxHashSet::from_iter(resource.history.previous_ids.iter().map(|id| &*id.name)) {
                index.by_name.entry(name).or_default().push(resource);
                index
                    .by_name_and_namespace
                    .entry((name, namespace))
                    .or_default()
                    .push(resource);
            }
        }
        index
    }
}

/// Its own, and for a RoleBinding those of its ServiceAccounts. `None` if it can refer to any.
fn reachable_namespaces(referrer: &Resource) -> Option<Vec<&str>> {
    if referrer.id().is_cluster_scoped {
        return None;
    }
    let mut namespaces = vec![referrer.id().effective_namespace()];
    if let Some(subjects) = referrer
        .tree()
        .get("subjects")
        .filter(|_| referrer.id().gvk.kind == "RoleBinding")
    {
        let accounts = subjects
            .items()
            .iter()
            .filter(|subject| subject.text_at(&["kind"]) == "ServiceAccount");
        namespaces.extend(accounts.map(|account| account.text_at(&["namespace"])));
    }
    namespaces.sort_unstable();
    namespaces.dedup();
    Some(namespaces)
}

fn role_kind(binding: &Node) -> Option<Gvk> {
    Some(Gvk {
        group: binding.at(&["roleRef", "apiGroup"])?.text().to_owned(),
        version: String::new(),
        kind: binding.at(&["roleRef", "kind"])?.text().to_owned(),
    })
}

/// Resolves the references in one field of one object to objects of one kind.
struct Resolver<'a> {
    index: &'a Index<'a>,
    referrer: &'a Resource,
    namespaces: Option<&'a [&'a str]>,
    target: &'a Gvk,
    role: Option<Gvk>,
}

impl<'a> Resolver<'a> {
    fn update(&self, field: &'a Node) -> Change<Fault> {
        match field.shape() {
            Shape::Null => Ok(None),
            Shape::List => field.change_children(|_, item| self.update(item)),
            Shape::Map => self.update_map(field),
            _ => {
                let found = self.choose(field, self.candidates(field.text()), |a, b| a.id().name == b.id().name)?;
                Ok(found.and_then(|found| renamed(field, found)))
            }
        }
    }

    /// A map with a `name` and maybe a `namespace`, such as a subject.
    fn update_map(&self, reference: &'a Node) -> Change<Fault> {
        let name = reference
            .get("name")
            .ok_or_else(|| FaultKind::MissingField { fields: &["name"] }.at(reference.origin))?;
        let mut candidates = self.candidates(name.text());
        if let Some(namespace) = reference.get("namespace").map(Node::text) {
            let is_first_namespace = self.index.moves.get(namespace).is_some_and(|present| {
                self.namespaces
                    .is_none_or(|reachable| reachable.iter().any(|namespace| present.contains(namespace)))
            });
            candidates.retain(|candidate| {
                let id = if is_first_namespace {
                    candidate.original_id()
                } else {
                    candidate.id()
                };
                id.effective_namespace() == namespace
            });
        }
        let is_alike = |a: &Resource, b: &Resource| a.id().name == b.id().name && a.id().namespace == b.id().namespace;
        let Some(found) = self.choose(name, candidates, is_alike)? else {
            return Ok(None);
        };
        let mut changed = renamed(name, found).map(|name| reference.with("name", name));
        if let Some(namespace) = found.tree().at(&["metadata", "namespace"])
            && !found.id().namespace.is_empty()
            && reference.text_at(&["namespace"]) != namespace.text()
        {
            changed = Some(
                changed
                    .as_ref()
                    .unwrap_or(reference)
                    .with("namespace", namespace.clone()),
            );
        }
        Ok(changed)
    }

    fn candidates(&self, name: &'a str) -> Vec<&'a Resource> {
        let mut candidates = match self.namespaces {
            None => self.index.by_name.get(name).cloned().unwrap_or_default(),
            Some(namespaces) => {
                let keys = namespaces
                    .iter()
                    .copied()
                    .map(Some)
                    .chain([None])
                    .map(|namespace| (name, namespace));
                keys.filter_map(|key| self.index.by_name_and_namespace.get(&key))
                    .flatten()
                    .copied()
                    .collect()
            }
        };
        candidates.retain(|candidate| {
            let was = |gvk| candidate.history.previous_ids.iter().any(|id| id.gvk.matches(gvk));
            let (id, own) = (candidate.id(), self.referrer.id());
            let is_in_reach = own.is_cluster_scoped
                || id.is_cluster_scoped
                || id.gvk.kind == "ServiceAccount"
                || id.effective_namespace() == own.effective_namespace();
            is_in_reach && was(self.target) && self.role.as_ref().is_none_or(was)
        });
        candidates
    }

    /// Of several, the one that went through the same prefixes and suffixes as the referrer.
    fn choose(
        &self,
        name: &Node,
        mut candidates: Vec<&'a Resource>,
        is_alike: impl Fn(&Resource, &Resource) -> bool,
    ) -> Result<Option<&'a Resource>, Fault> {
        let own = &self.referrer.history;
        for none_matches_any in [true, false] {
            let agree = |a: &[_], b: &[_]| match (a.is_empty(), b.is_empty()) {
                (false, false) => a.ends_with(b) || b.ends_with(a),
                (a_has_none, b_has_none) => none_matches_any || a_has_none == b_has_none,
            };
            if candidates.len() > 1 {
                candidates.retain(|other| {
                    agree(&other.history.prefixes, &own.prefixes) && agree(&other.history.suffixes, &own.suffixes)
                });
            }
        }
        let Some(&first) = candidates.first() else {
            return Ok(None);
        };
        match candidates.iter().find(|other| !is_alike(first, other)) {
            None => Ok(Some(first)),
            Some(other) => {
                let (first, second) = (first.id().clone(), other.id().clone());
                Err(FaultKind::AmbiguousReference {
                    name: name.text().to_owned(),
                    first,
                    second,
                }
                .at(name.origin))
            }
        }
    }
}

/// The reference keeps its origin, since that is where to point it elsewhere.
fn renamed(name: &Node, target: &Resource) -> Option<Node> {
    (name.text() != &*target.id().name).then(|| Node::untagged(&target.id().name, name.origin).styled_as(name))
}
