//! The clusters of the small build, in which the catalogue is the only source of custom kinds.

use std::sync::{Arc, Mutex, PoisonError};

use super::Kinds;
use crate::Workspace;
use crate::cluster::Cluster;
use crate::workspace::Entry;

/// The cluster that was made last for each of the [`Kinds`]. A host of the small build has one file open at a time.
#[derive(Default)]
pub(crate) struct RecentClusters(Mutex<[Option<Arc<Cluster>>; 2]>);

impl Workspace {
    /// The cluster that the manifests of a file are judged by.
    pub(crate) fn cluster_for(&self, entry: &Entry) -> Arc<Cluster> {
        self.cluster_with(entry, Kinds::Mentioned)
    }

    /// As [`Self::cluster_for`], with the kinds that the file does not use yet.
    pub(crate) fn cluster_for_help(&self, entry: Option<&Entry>, _path: Option<&str>) -> Arc<Cluster> {
        match entry {
            Some(entry) => self.cluster_with(entry, Kinds::All),
            None => self.built_in.clone(),
        }
    }

    /// The same kinds give the very same cluster as last time, so results can be kept by it.
    fn cluster_with(&self, entry: &Entry, wanted: Kinds) -> Arc<Cluster> {
        let selection = self.select_for_mentions(entry.mentions(), wanted);
        if selection.is_empty() {
            return self.built_in.clone();
        }
        let mut clusters = self.clusters.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut clusters[wanted as usize] {
            Some(cluster) if cluster.catalogued == selection => cluster.clone(),
            outdated => {
                let cluster = self.built_in.with_catalogued(&self.catalogue, selection);
                outdated.insert(Arc::new(cluster)).clone()
            }
        }
    }
}
