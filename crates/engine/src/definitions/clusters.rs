//! Compiles each set of CRDs once, however many files are judged by it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use manifix_catalogue::Catalogue;

use super::json_schema::Schemas;
use super::{Crd, read};
use crate::catalogue::Selection;
use crate::cluster::Cluster;
use crate::{Role, Workspace};

/// The clusters of a workspace. They last until a context file changes.
pub(crate) struct Clusters {
    /// With the CRDs of the context files. Every other cluster adds to it.
    base: Arc<Cluster>,
    /// The group and the kind of each of those CRDs.
    given: HashSet<(String, String)>,
    pub(super) schemas: Schemas,
    compiled: Mutex<Compiled>,
}

#[derive(Default)]
struct Compiled {
    /// By their kinds of the catalogue and the addresses of their CRDs. A cluster lives for as long as the results of
    /// some file rest on it.
    by_crds: HashMap<(Selection, Vec<usize>), Shared>,
    /// The one that was asked for last, in case no file's results keep it alive.
    latest: Option<Arc<Cluster>>,
    /// The one that help used last. It has more kinds than the one for checking, which is asked for in between.
    for_help: Option<Arc<Cluster>>,
}

struct Shared {
    cluster: Weak<Cluster>,
    /// Held so that no other CRD can get one of their addresses.
    _crds: Vec<Arc<Crd>>,
}

impl Workspace {
    pub(crate) fn clusters(&self) -> &Clusters {
        self.cache.clusters.get_or_init(|| {
            let mut crds = Vec::new();
            let mut schemas = Schemas::default();
            for entry in self.entries().filter(|entry| entry.file.role == Role::Context) {
                if !schemas.add(entry) {
                    crds.extend_from_slice(entry.definitions.given.get_or_init(|| read::all(&entry.file.text)));
                }
            }
            let base = if crds.is_empty() {
                self.built_in.clone()
            } else {
                Arc::new(self.built_in.with_crds(&self.catalogue, Selection::new(), &crds))
            };
            let kinds = base.checker.schema().kinds.iter().filter(|kind| kind.custom);
            let given = kinds.map(|kind| (kind.group().to_owned(), kind.name.clone())).collect();
            Clusters {
                base,
                given,
                schemas,
                compiled: Mutex::default(),
            }
        })
    }
}

impl Clusters {
    /// Whether a CRD in a context file defines this kind.
    pub(crate) fn has_given(&self, group: &str, kind: &str) -> bool {
        self.given.contains(&(group.to_owned(), kind.to_owned()))
    }

    pub(super) fn keep_for_help(&self, cluster: &Arc<Cluster>) {
        self.compiled.lock().unwrap_or_else(PoisonError::into_inner).for_help = Some(cluster.clone());
    }

    /// The base cluster with these added. The same CRDs give the very same cluster, so results can be kept by it.
    pub(super) fn with(&self, catalogue: &Catalogue, catalogued: Selection, crds: Vec<Arc<Crd>>) -> Arc<Cluster> {
        if catalogued.is_empty() && crds.is_empty() {
            return self.base.clone();
        }
        let addresses = crds.iter().map(|crd| Arc::as_ptr(crd).addr());
        let key = (catalogued.clone(), addresses.collect());
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let known = compiled.by_crds.get(&key).and_then(|shared| shared.cluster.upgrade());
        let cluster = known.unwrap_or_else(|| {
            let cluster = Arc::new(self.base.with_crds(catalogue, catalogued, &crds));
            compiled.by_crds.retain(|_, shared| shared.cluster.strong_count() > 0);
            compiled.by_crds.insert(
                key,
                Shared {
                    cluster: Arc::downgrade(&cluster),
                    _crds: crds,
                },
            );
            cluster
        });
        compiled.latest = Some(cluster.clone());
        cluster
    }
}
